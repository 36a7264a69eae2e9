"""Finds the Lean files among some paths, and edits them in the order of their imports."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing
from itertools import groupby
from pathlib import Path

from mallet.api import Project
from mallet.api.editing.editor import Editor, Progress
from mallet.api.editing.report import FileReport
from mallet.api.editing.run import Run
from mallet.errors import MalletError, reading
from mallet.lean.workspace import root_of

# A wrong guess costs only the best order.
IMPORT = re.compile(rb"\bimport\s+(?:all\s+)?(\S+)")


def _inside(folder: Path) -> list[Path]:
    """Hidden folders are passed over, and with them a project's dependencies."""
    files = [
        file
        for file in sorted(folder.rglob("*.lean"))
        if file.is_file() and file.name != "lakefile.lean"
        if not any(part.startswith(".") for part in file.relative_to(folder).parts)
    ]
    if not files:
        raise MalletError(f"There is no Lean file in {folder}. Give files, or a folder that has some.")
    return files


def _imports_of(file: Path) -> list[str]:
    try:
        return [name.decode(errors="replace") for name in IMPORT.findall(file.read_bytes())]
    except OSError:
        # Editing the file will report the error.
        return []


def lean_files(paths: Sequence[Path]) -> list[Path]:
    """Each file once, and after the files that it imports, whose lemmas are then proved."""
    files = {file.resolve(): file for path in paths for file in (_inside(path) if path.is_dir() else [path])}
    by_module: dict[str, list[Path]] = {}
    for file in files:
        with reading(file, "a path that Lean can read", "Rename it, or use a UTF-8 locale."):
            str(file).encode()
        parts = file.with_suffix("").parts
        for start in range(len(parts)):
            by_module.setdefault(".".join(parts[start:]), []).append(file)
    waiting = dict(files)

    def visit(file: Path) -> Iterator[Path]:
        if given := waiting.pop(file, None):
            for module in _imports_of(file):
                for imported in by_module.get(module, []):
                    yield from visit(imported)
            yield given

    return [given for file in files for given in visit(file)]


def edit_files(
    kind: type[Editor], paths: Sequence[Path], run: Run, showing: Callable[[Path], AbstractContextManager[Progress]]
) -> Iterator[FileReport]:
    for folder, own in groupby(lean_files(paths), lambda file: root_of(file.resolve().parent) or file.resolve().parent):
        try:
            project = Project(folder)
        except (MalletError, OSError) as error:
            yield from (FileReport(file=str(file), error=str(error)) for file in own)
            continue
        with project, closing(kind(project, run)) as editor:
            for file in own:
                with showing(file) as on_progress:
                    report = editor.edit(file, on_progress)
                yield report
