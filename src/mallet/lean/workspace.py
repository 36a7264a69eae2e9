"""What Lake knows of a project: its libraries, and how each file is elaborated."""

import json
import os
import subprocess
import tempfile
import threading
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE
from typing import Any

from mallet.errors import MalletError
from mallet.lean.programs import check_pin, check_version, find_program, lean_version, output_of, version_in
from mallet.lean.sources import BOM
from mallet.lean.toolchain import Toolchain

LAKEFILES = ("lakefile.toml", "lakefile.lean")
NO_MODULE = "_stdin"
PLAIN_SETUP = {"name": NO_MODULE, "isModule": False, "importArts": {}, "dynlibs": [], "plugins": [], "options": {}}
OWN_LIBRARY = "mallet_Mallet"
DEPRECATION = "Lean.Linter.deprecatedAttr"
POLL_SECONDS = 0.1


class BrokenImports(MalletError):
    """Lake could not build what a file imports."""


@dataclass(frozen=True)
class Fault:
    #: The line and the column.
    place: tuple[int, int]
    text: str

    def __str__(self) -> str:
        return f"line {self.place[0]}: {self.text}"


@dataclass(frozen=True)
class Verdict:
    #: The errors in order, apart from the holes, which are errors too under `warningAsError`.
    errors: list[Fault]
    #: The line and column of each declaration that Lean says uses `sorry`.
    unfinished: list[tuple[int, int]]
    #: The same for each use of a deprecated name.
    deprecations: list[tuple[int, int]]


def root_of(path: Path) -> Path | None:
    """The nearest folder at or above `path` that has a lakefile."""
    return next((up for up in (path, *path.parents) if any((up / name).is_file() for name in LAKEFILES)), None)


def _outputs_of(process: subprocess.Popen[bytes], cancel: threading.Event | None) -> tuple[bytes, bytes]:
    try:
        while not (cancel and cancel.is_set()):
            with suppress(subprocess.TimeoutExpired):
                return process.communicate(timeout=POLL_SECONDS)
        raise CancelledError
    finally:
        process.kill()


class Workspace:
    """A folder outside any Lake project gets Lean's defaults, and the libraries on LEAN_PATH."""

    def __init__(self, folder: Path) -> None:
        self._root, self._building = root_of(folder), threading.Lock()
        self.folder, variables = self._root or folder, dict(os.environ)
        if self._root:
            if (pin := self._root / "lean-toolchain").exists():
                check_version(version_in(pin), pin)
                check_pin(pin, lean_version(self.folder))
            assignments = output_of(find_program("lake"), "env", folder=self.folder).splitlines()
            variables = dict(line.partition("=")[::2] for line in assignments)
        self.toolchain = Toolchain.from_environment(variables, self.folder)

    def write_setup(self, file: Path, text: str, folder: Path, in_reader: bool) -> tuple[str, Path]:
        """Builds what `text` imports, as the editor would. Returns the module's name, and a file for `lean --setup`."""
        setup: dict[str, Any] = dict(PLAIN_SETUP)
        if self._root:
            (copy := folder / "Header.lean").write_bytes(text.removeprefix(BOM).encode())
            (header,) = json.loads(output_of(self.toolchain.lean, "--deps-json", copy, folder=self.folder))["imports"]
            if header["errors"]:
                raise MalletError(f"The imports cannot be read: {header['errors'][0].removeprefix(f'{copy}:')}")
            imports = json.dumps(header["result"])
            try:
                with self._building:
                    built = output_of(find_program("lake"), "setup-file", file, imports, folder=self.folder)
            except MalletError as error:
                raise BrokenImports(f"What it imports does not build. Put that right first.\n{error}") from error
            setup = json.loads(built.splitlines()[-1])
        if in_reader:
            # The reader is Mallet's native code already, and a second copy would register every option again.
            for kind in ("dynlibs", "plugins"):
                setup[kind] = [library for library in setup[kind] if OWN_LIBRARY not in str(library)]
        elif "#guard_msgs" not in text:
            # A lakefile must not hide the holes from `check`, unless the file counts on that.
            setup["options"] = {name: value for name, value in setup["options"].items() if "warn.sorry" not in name}
        (path := folder / "setup.json").write_text(json.dumps(setup, ensure_ascii=False), encoding="utf-8")
        return setup["name"], path

    def check(self, file: Path, text: str, cancel: threading.Event | None = None) -> Verdict:
        """What Lean itself finds wrong, if `text` were the content of `file`."""
        with tempfile.TemporaryDirectory() as folder:
            _, setup = self.write_setup(file, text, Path(folder), in_reader=False)
            (source := Path(folder, "Source.lean")).write_bytes(text.encode())
            # The file's name is for `include_str`.
            command = [self.toolchain.lean, "--json", "--stdin", f"--setup={setup}", "-DmaxErrors=0", str(file)]
            variables = os.environ | {"LEAN_PATH": os.pathsep.join(self.toolchain.search_path)}
            with (
                source.open("rb") as given,
                subprocess.Popen(
                    command, stdin=given, stdout=PIPE, stderr=PIPE, cwd=self.folder, env=variables
                ) as lean,
            ):
                output, complaints = _outputs_of(lean, cancel)
        messages = [json.loads(line) for line in output.splitlines() if line.startswith(b'{"caption"')]
        placed = sorted((((m["pos"]["line"], m["pos"]["column"]), m) for m in messages), key=lambda pair: pair[0])
        failures = [(place, each) for place, each in placed if each["severity"] == "error"]
        errors = [Fault(place, each["data"]) for place, each in failures if each["kind"] != "hasSorry"]
        if lean.returncode not in (0, 1) or (lean.returncode and not failures):
            reason = complaints.decode(errors="replace").strip()
            errors.append(Fault((1, 0), f"Lean failed, with status {lean.returncode}: {reason}"))
        holes = [place for place, each in placed if each["kind"] == "hasSorry"]
        return Verdict(errors, holes, [place for place, each in placed if each["kind"] == DEPRECATION])
