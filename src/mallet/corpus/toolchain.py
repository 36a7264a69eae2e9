"""Runs Lean to read compiled modules."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from mallet.corpus.facts import Fact, Facts
from mallet.errors import MalletError

CHECKOUT = Path(__file__).parents[3]
PROGRAM = Path(__file__).with_name("Index.lean")


class ModuleHeader(BaseModel):
    module: str
    imports: list[str]
    denied: bool


class _ModuleFacts(BaseModel):
    module: str
    facts: list[Fact]


@dataclass(frozen=True)
class Package:
    """Mallet's own compiled modules, and their native code."""

    modules: Path
    plugin: Path


@dataclass(frozen=True)
class Toolchain:
    lean: str
    search_path: tuple[str, ...]

    @classmethod
    def from_environment(cls) -> "Toolchain":
        """The Lean that this checkout installed, or else the one on PATH; and the libraries on LEAN_PATH."""
        lean = shutil.which("lean", path=CHECKOUT / ".toolchain" / "bin") or shutil.which("lean")
        if lean is None:
            raise MalletError("There is no `lean` on PATH. Run this under `lake env`, in your project.")
        asked = subprocess.run([lean, "--print-prefix"], capture_output=True, text=True, check=False)
        if asked.returncode:
            raise MalletError(f"`{lean} --print-prefix` failed: {asked.stderr.strip()}")
        prefix = Path(asked.stdout.strip())
        folders = [Path(folder) for folder in os.environ.get("LEAN_PATH", "").split(os.pathsep) if folder]
        search_path = tuple(str(folder.absolute()) for folder in [*folders, prefix / "lib" / "lean"])
        return cls(str(prefix / "bin" / Path(lean).name), search_path)

    def headers(self, roots: Sequence[str]) -> list[ModuleHeader]:
        """`roots` and all that they import, each after its imports."""
        return [ModuleHeader.model_validate_json(line) for line in self._run("imports", roots)]

    def read(self, modules: Sequence[str]) -> Iterator[tuple[str, Facts]]:
        for line in self._run("facts", modules):
            described = _ModuleFacts.model_validate_json(line)
            yield described.module, Facts.of(described.facts)

    def package(self) -> Package:
        for folder in [*map(Path, self.search_path), CHECKOUT / ".lake" / "build" / "lib" / "lean"]:
            if (folder / "Mallet.olean").exists():
                for library in folder.parent.glob("*mallet_Mallet.*"):
                    if library.suffix in (".so", ".dylib", ".dll"):
                        return Package(folder, library)
        raise MalletError("Mallet's Lean package is not built. Run `lake build Mallet`.")

    def _run(self, task: str, modules: Sequence[str]) -> Iterator[bytes]:
        package = self.package()
        command = [self.lean, f"--plugin={package.plugin}", "--run", str(PROGRAM), task]
        environment = os.environ | {"LEAN_PATH": os.pathsep.join([*self.search_path, str(package.modules)])}
        with tempfile.TemporaryFile() as names:
            names.write("\n".join(modules).encode())
            names.seek(0)
            complaints = []
            with subprocess.Popen(
                command, stdin=names, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, env=environment
            ) as lean:
                assert lean.stdout is not None
                for line in lean.stdout:
                    if line.startswith(b"{"):
                        yield line
                    else:
                        complaints.append(line.decode(errors="replace"))
        if lean.returncode:
            reason = "".join(complaints).removeprefix("uncaught exception: ").strip()
            raise MalletError(f"Lean could not read {json.dumps(modules[0])}: {reason or lean.returncode}")
