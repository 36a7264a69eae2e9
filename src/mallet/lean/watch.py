"""Tells, without running Lake, whether what a worker has imported is out of date."""

import json
import os
import subprocess
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from mallet.lean.programs import find_program, output_of
from mallet.lean.toolchain import components_of
from mallet.lean.workspace import LAKEFILES, Workspace, root_of

#: When a file last changed in any way, its inode and its size.
Stamp = tuple[int, int, int]


def _stamp(file: Path) -> Stamp | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_ctime_ns, status.st_ino, status.st_size


class Watch:
    def __init__(self, files: Iterable[Path], since: int | None = None) -> None:
        """`since` is when the files were first read, on the clock of `st_ctime_ns`, if that was earlier."""
        self._stamps = {file: _stamp(file) for file in files}
        self._missed = since is not None and any(stamp and stamp[0] > since for stamp in self._stamps.values())

    def has_changed(self) -> bool:
        return self._missed or any(_stamp(file) != stamp for file, stamp in self._stamps.items())


def configuration_of(workspace: Workspace) -> list[Path]:
    """The manifest stands for the dependencies that Lake has fetched."""
    return [workspace.folder / name for name in (*LAKEFILES, "lake-manifest.json", "lean-toolchain")]


@lru_cache(maxsize=8)
def _source_folders(workspace: Workspace) -> list[Path]:
    """Those of the project, and of the packages that it requires by their path."""
    if root_of(workspace.folder) is None:
        return []
    assignments = output_of(find_program("lake"), "env", folder=workspace.folder).splitlines()
    variables = dict(line.partition("=")[::2] for line in assignments)
    folders = [workspace.folder / each for each in variables.get("LEAN_SRC_PATH", "").split(os.pathsep) if each]
    return [folder for folder in folders if not folder.is_relative_to(workspace.folder / ".lake")]


def _imports_of(workspace: Workspace, files: Iterable[Path]) -> set[str]:
    # A large project has more paths than a command line holds.
    command, paths = [workspace.toolchain.lean, "--deps-json", "--stdin"], b"\n".join(map(os.fsencode, files))
    headers = json.loads(subprocess.run(command, input=paths, capture_output=True, check=True).stdout)["imports"]
    return {each["module"] for header in headers if not header["errors"] for each in header["result"]["imports"]}


def sources_of(workspace: Workspace, modules: Iterable[str]) -> list[Path]:
    """The files that a user may edit, among `modules` and their imports. Lake leaves private imports off its lists."""
    fresh, met, sources = set(modules), set[str](), list[Path]()
    while fresh:
        met |= fresh
        names = (f"{'/'.join(components_of(module))}.lean" for module in fresh)
        files = [file for name in names for folder in _source_folders(workspace) if (file := folder / name).exists()]
        sources += files
        fresh = _imports_of(workspace, files) - met if files else set()
    return sources
