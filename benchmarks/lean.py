"""Runs Lean on a library's own files, as Lake would."""

import json
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.theorems import Theorem
from mallet.errors import MalletError
from mallet.lean.toolchain import Toolchain

TRIAL = Path(__file__).with_name("Trial.lean")


@dataclass(frozen=True)
class Trial:
    proved: bool
    millis: float


@dataclass(frozen=True)
class Selection:
    """The milliseconds of a warm call of each selector."""

    lean: float
    mallet: float


def _lean(toolchain: Toolchain, *arguments: str, source: str = "") -> str:
    done = subprocess.run(
        [toolchain.lean, *arguments], input=source, capture_output=True, encoding="utf-8", check=False
    )
    if done.returncode:
        raise MalletError(f"`lean {' '.join(arguments)}` failed:\n{done.stdout[:1000]}{done.stderr[:1000]}")
    return done.stdout


def _run(toolchain: Toolchain, theorems: Sequence[Theorem], tactic: str | None, imports: list[str]) -> list[Any]:
    """The theorems are of one file, in order."""
    targets = [{"name": each.name, "firstLine": each.first_line, "lastLine": each.last_line} for each in theorems]
    job = {"file": str(theorems[0].file), "module": theorems[0].module, "targets": targets}
    arguments = ["--run", str(TRIAL), json.dumps(job | {"imports": imports, "tactic": tactic})]
    output = _lean(toolchain, f"--plugin={toolchain.package().plugin}", *arguments)
    return [json.loads(line) for line in output.splitlines()[-len(theorems) :]]


def run_trial(toolchain: Toolchain, theorem: Theorem, tactic: str) -> Trial:
    # Each registers its selector. Being imported last, Mallet's wins even where the file imports Lean's.
    imports = ["Mallet" if tactic == "hammer" else "Lean.LibrarySuggestions.Default"]
    return Trial(**_run(toolchain, [theorem], tactic, imports)[0])


def time_selectors(toolchain: Toolchain, theorems: Sequence[Theorem]) -> list[Selection]:
    return [Selection(**times) for times in _run(toolchain, theorems, None, [])]


def compile_seconds(toolchain: Toolchain, file: Path, with_mallet: bool = False) -> float:
    """Nothing is written, so this is a little less than a build takes."""
    lines = file.read_text(encoding="utf-8-sig").splitlines()
    arguments = ["--stdin", "-DmaxSynthPendingDepth=3"]
    if with_mallet:
        imports = (
            i for i, line in enumerate(lines) if line.startswith(("import ", "public import ", "public meta import "))
        )
        lines.insert(next(imports, 0), "import Mallet")
        arguments.append(f"--plugin={toolchain.package().plugin}")
    start = time.perf_counter()
    _lean(toolchain, *arguments, source="\n".join(lines))
    return time.perf_counter() - start
