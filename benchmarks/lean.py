"""Runs Lean on a library's own files, as Lake would."""

import json
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarks.theorems import Theorem
from mallet.errors import MalletError
from mallet.lean.toolchain import Toolchain

TRIAL = Path(__file__).with_name("Trial.lean")


@dataclass(frozen=True)
class Trial:
    proved: bool
    millis: float
    #: Milliseconds for the selector that goes with the tactic: Mallet's or Lean's.
    selection: float


def _lean(toolchain: Toolchain, *arguments: str, source: str = "") -> str:
    done = subprocess.run(
        [toolchain.lean, *arguments], input=source, capture_output=True, encoding="utf-8", check=False
    )
    if done.returncode:
        raise MalletError(f"`lean {' '.join(arguments)}` failed:\n{done.stdout[:1000]}{done.stderr[:1000]}")
    return done.stdout


def run_trial(toolchain: Toolchain, theorem: Theorem, tactic: str) -> Trial:
    job = {
        "file": str(theorem.file),
        "module": theorem.module,
        "name": theorem.name,
        "firstLine": theorem.first_line,
        "lastLine": theorem.last_line,
        # Each registers its selector. Being imported last, Mallet's wins even where the file imports Lean's.
        "imports": ["Mallet" if tactic == "hammer" else "Lean.LibrarySuggestions.Default"],
        "tactic": tactic,
    }
    output = _lean(toolchain, f"--plugin={toolchain.package().plugin}", "--run", str(TRIAL), json.dumps(job))
    return Trial(**json.loads(output.splitlines()[-1]))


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
