"""Runs Lean to read compiled modules."""

import json
import os
import re
import shutil
import sysconfig
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE, STDOUT, Popen
from textwrap import shorten
from typing import Literal, TypeVar

from pydantic import BaseModel

from mallet.errors import MalletError
from mallet.lean.artifacts import with_artifacts
from mallet.lean.package import Package, find_package, find_tools
from mallet.lean.programs import check_version, find_program, lean_version, output_of

READER, TOOLS = Path(__file__).with_name("Read.lean"), Path(__file__).with_name("Tools.lean")
#: The jobs of `Mallet/Reader.lean`. The others are in `MalletTools/Reader.lean`.
ENGINE_JOBS = ("imports", "facts", "signatures", "exposed", "lacking")

#: As in `Mallet/Premise/Text.lean`.
Printing = Literal["plain", "naive"]
T = TypeVar("T")
NAME_COMPONENT = re.compile(r"«([^»]*)»|([^.]+)")


class ModuleHeader(BaseModel):
    module: str
    imports: list[str]
    denied: bool


def components_of(module: str) -> list[str]:
    return [quoted or plain for quoted, plain in NAME_COMPONENT.findall(module)]


@dataclass(frozen=True)
class Toolchain:
    lean: str
    search_path: tuple[str, ...]
    #: Environment variables that the reader gets in place of the user's.
    settings: tuple[tuple[str, str], ...] = ()

    @classmethod
    def from_environment(cls, variables: Mapping[str, str] = os.environ, project: Path | None = None) -> "Toolchain":
        """With the libraries on LEAN_PATH. `variables` are those that `lake env` sets."""
        check_version(lean_version(project), lean := find_program("lean"))
        prefix = Path(output_of(lean, "--print-prefix", folder=project))
        folders = [Path(folder) for folder in variables.get("LEAN_PATH", "").split(os.pathsep) if folder]
        search_path = [str(folder.absolute()) for folder in [*folders, prefix / "lib" / "lean"]]
        lake_cache = variables.get("LAKE_CACHE_DIR")
        artifacts = Path(lake_cache, "artifacts").absolute() if lake_cache else None
        return cls(str(prefix / "bin" / Path(lean).name), with_artifacts(search_path, artifacts))

    def headers(self, roots: Sequence[str]) -> list[ModuleHeader]:
        """`roots` and all that they import, each after its imports."""
        self.package()
        try:
            return [ModuleHeader.model_validate_json(line) for line in self.run("imports", modules=roots)]
        except MalletError as error:
            advice = "Give module names such as `Init.Data.List`, build them, and run this under `lake env`."
            named = shorten(", ".join(roots), 100)
            raise MalletError(f"Cannot read the imports of {named}. {advice}\n{error}") from error

    def indexable(self, roots: Sequence[str]) -> list[str]:
        """The modules of `headers` that premises may come from."""
        return [header.module for header in self.headers(roots) if not header.denied]

    def package(self) -> Package:
        return find_package(self.search_path, Path(self.lean).with_stem("lake"))

    def tools(self) -> Path:
        return find_tools(self.package(), Path(self.lean).with_stem("lake"))

    def reader(self, job: str = "facts") -> tuple[list[str], dict[str, str]]:
        """The command that runs the reader which has this job, and its environment."""
        package = self.package()
        search_path = os.pathsep.join([*self.search_path, str(package.modules)])
        engine = {"MALLET_ENGINE": own} if (own := shutil.which("mallet", path=sysconfig.get_path("scripts"))) else {}
        # A proof that `hammer` once found for a theorem must not vote in a trial of that theorem.
        environment = engine | dict(os.environ) | {"LEAN_PATH": search_path, "MALLET_LEARN": "0"}
        environment |= dict(self.settings)
        program = ["--run", str(READER)] if job in ENGINE_JOBS else [f"--plugin={self.tools()}", "--run", str(TOOLS)]
        return [self.lean, f"--plugin={package.plugin}", *program], environment

    def run(self, job: str, **fields: object) -> Iterator[bytes]:
        """The lines that a job of the reader prints."""
        command, environment = self.reader(job)
        with tempfile.TemporaryFile() as request:
            request.write(json.dumps({job: fields}, ensure_ascii=False).encode())
            request.seek(0)
            complaints = []
            with Popen(command, stdin=request, stdout=PIPE, stderr=STDOUT, env=environment) as lean:
                for line in lean.stdout or ():
                    if line.startswith(b"{"):
                        yield line
                    else:
                        complaints.append(line.decode(errors="replace"))
        if lean.returncode:
            reason = "".join(complaints).removeprefix("uncaught exception: ").strip()
            raise MalletError(f"Lean failed: {reason[-2000:] or lean.returncode}")


def read_each(
    read: Callable[[Sequence[str]], Iterator[tuple[str, T]]], modules: Sequence[str]
) -> Iterator[tuple[str, T | MalletError]]:
    """Reads many modules in one Lean. A module that cannot be read does not stop the others."""
    pending = list(modules)
    try:
        for module, value in read(modules) if modules else ():
            pending.remove(module)
            yield module, value
    except MalletError as error:
        # Two modules of one project may well be impossible to import together.
        if len(pending) == 1:
            yield pending[0], MalletError(f"Cannot read {pending[0]}. {error}")
        else:
            yield from read_each(read, pending[: len(pending) // 2])
            yield from read_each(read, pending[len(pending) // 2 :])
