"""What Lake knows of a project: its libraries, and how each file is elaborated."""

import json
import os
import subprocess
import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mallet.errors import MalletError
from mallet.lean.programs import check_pin, check_version, find_program, lean_version, output_of, version_in
from mallet.lean.sources import BOM
from mallet.lean.toolchain import Toolchain

LAKEFILES = ("lakefile.toml", "lakefile.lean")
NO_MODULE = "_stdin"
PLAIN_SETUP = {"name": NO_MODULE, "isModule": False, "importArts": {}, "dynlibs": [], "plugins": [], "options": {}}
OWN_LIBRARY = "mallet_Mallet"


@dataclass(frozen=True)
class Verdict:
    #: The errors apart from the holes, which are errors too under `warningAsError`.
    errors: list[str]
    #: The line and column of each declaration that Lean says uses `sorry`.
    unfinished: list[tuple[int, int]]


def root_of(path: Path) -> Path | None:
    """The nearest folder at or above `path` that has a lakefile."""
    return next((up for up in (path, *path.parents) if any((up / name).is_file() for name in LAKEFILES)), None)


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
            with self._building:
                built = output_of(find_program("lake"), "setup-file", file, imports, folder=self.folder)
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

    def check(self, file: Path, text: str) -> Verdict:
        """What Lean itself finds wrong, if `text` were the content of `file`."""
        with tempfile.TemporaryDirectory() as folder:
            _, setup = self.write_setup(file, text, Path(folder), in_reader=False)
            done = subprocess.run(
                [self.toolchain.lean, "--json", "--stdin", f"--setup={setup}"],
                input=text.encode(),
                cwd=self.folder,
                env=os.environ | {"LEAN_PATH": os.pathsep.join(self.toolchain.search_path)},
                capture_output=True,
            )
        messages = [json.loads(line) for line in done.stdout.splitlines() if line.startswith(b'{"caption"')]
        holes = [each for each in messages if each["kind"] == "hasSorry"]
        failures = [each for each in messages if each["severity"] == "error"]
        errors = [f"line {each['pos']['line']}: {each['data']}" for each in failures if each["kind"] != "hasSorry"]
        if done.returncode not in (0, 1) or (done.returncode and not failures):
            errors.append(f"Lean failed, with status {done.returncode}: {done.stderr.decode(errors='replace').strip()}")
        return Verdict(errors, [(each["pos"]["line"], each["pos"]["column"]) for each in holes])
