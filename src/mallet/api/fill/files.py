"""Fills files and folders, in the order of their imports."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path

from mallet.api import Declaration, Project
from mallet.api.fill.file import fill_file
from mallet.api.fill.report import FileReport
from mallet.console import progress_bar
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
        # Filling the file will report the error.
        return []


def _lean_files(paths: Sequence[Path]) -> list[Path]:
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


@contextmanager
def _showing_progress(file: Path) -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal, and lines in a log."""
    with progress_bar() as bar:
        task = bar.add_task(file.name.replace("[", r"\["), total=None)

        def on_progress(done: int, total: int) -> None:
            bar.update(task, completed=done, total=total)
            if bar.disable and total:
                print(f"{file}: tried {done} of {total}", file=sys.stderr)

        yield on_progress


def fill_files(paths: Sequence[Path], timeout: int, write: bool, conditional: bool) -> Iterator[FileReport]:
    for folder, own in groupby(
        _lean_files(paths), lambda file: root_of(file.resolve().parent) or file.resolve().parent
    ):
        try:
            project = Project(folder)
        except (MalletError, OSError) as error:
            yield from (FileReport(file=str(file), error=str(error)) for file in own)
            continue
        proved: set[Declaration] = set()
        with project:
            for file in own:
                with _showing_progress(file) as on_progress:
                    report = fill_file(project, file, timeout, write, on_progress, conditional, proved)
                yield report
