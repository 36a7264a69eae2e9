"""Fills one file, and has Lean check the whole of it before it is written."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from mallet.api import Position, Project, Result
from mallet.api.project import read_source
from mallet.cache import write_atomically
from mallet.errors import MalletError
from mallet.fill.edits import diff, splice


class Hole(BaseModel):
    line: int
    column: int
    status: str
    goal: str
    script: str | None
    message: str


class FileReport(BaseModel):
    file: str
    holes: list[Hole] = []
    diff: str = ""
    written: bool = False
    error: str | None = None


class Report(BaseModel):
    format: Literal["mallet-fill"] = "mallet-fill"
    version: Literal[1] = 1
    files: list[FileReport]


def _filled(text: str, holes: Iterable[Hole]) -> str:
    return splice(text, {(hole.line, hole.column): hole.script for hole in holes if hole.script})


def _keep_what_compiles(errors_of: Callable[[str], list[str]], text: str, holes: list[Hole]) -> list[str]:
    """Takes away the scripts that break the file. Gives the errors that it has without any."""
    proved = [hole for hole in holes if hole.script]
    if not proved or not errors_of(_filled(text, proved)):
        return []
    if errors := errors_of(text):
        return errors
    for count, hole in enumerate(proved, 1):
        if errors := errors_of(_filled(text, proved[:count])):
            hole.message = f"The file does not compile with the script that was found ({errors[0]}):\n{hole.script}"
            hole.status, hole.script = "failed", None
    return []


def _hole_of(place: Position, result: Result) -> Hole:
    found = {"status": result.status, "goal": result.state, "script": result.script, "message": result.message}
    return Hole.model_validate(found | {"line": place.line, "column": place.column})


def fill_file(
    project: Project, file: Path, timeout: int, write: bool, on_progress: Callable[[int, int], None]
) -> FileReport:
    report, path = FileReport(file=str(file)), file.resolve()

    def check_unchanged() -> None:
        if read_source(path) != text:
            raise MalletError("It changed meanwhile, and is left as it is. Run this again.")

    try:
        text = read_source(path)
        places = project.sorries(path)
        on_progress(0, len(places))
        for place, result in zip(places, project.prove_all(places, timeout), strict=True):
            report.holes.append(_hole_of(place, result))
            on_progress(len(report.holes), len(places))
        check_unchanged()
        errors = _keep_what_compiles(lambda draft: project.workspace.errors(path, draft), text, report.holes)
        filled = _filled(text, report.holes)
        report.diff = diff(str(file), text, filled)
        if errors:
            raise MalletError(f"It does not compile, and is left as it is. Put this right: {errors[0]}")
        if write and filled != text:
            check_unchanged()
            write_atomically(path, filled.encode())
            report.written = True
    except (MalletError, OSError) as error:
        report.error = str(error)
    return report
