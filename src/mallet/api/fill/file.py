"""Fills one file, and has Lean check the whole of it before it is written."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

from mallet.api import Declaration, Outline, Position, Project, Result
from mallet.api.fill.edits import diff, splice
from mallet.api.fill.report import FileReport, Hole, TriedHoles
from mallet.api.fill.writing import rewrite
from mallet.errors import MalletError
from mallet.lean.sources import BOM, read_lean_file
from mallet.lean.workspace import NO_MODULE, Verdict

# Without these there is nothing to replace, and nothing that would keep Lean from warning of a hole.
HOLE_WORDS = re.compile("sorry|admit|#guard_msgs")
OTHER_HOLE = "There is a hole here that is neither `sorry` nor `admit`. Write `sorry` in its place."


def _filled(text: str, holes: Sequence[Hole]) -> str:
    scripts = {hole.place: hole.script for hole in holes if hole.is_proved and hole.script}
    # Lean refuses a byte order mark.
    return splice(text.removeprefix(BOM), scripts, {hole.place: hole.indent for hole in holes})


def _keep_what_compiles(check: Callable[[str], Verdict], text: str, tried: TriedHoles) -> Verdict:
    """Takes away the scripts that break the file. Any errors in the verdict are the file's own."""
    holes = tried.holes

    def errors_with(count: int) -> list[str]:
        return check(_filled(text, holes[:count])).errors

    while errors_with(len(holes)):
        if errors_with(0):
            return check(_filled(text, []))
        count = bisect_left(range(len(holes)), True, key=lambda count: bool(errors_with(count)))
        hole, error = holes[count - 1], errors_with(count)[0]
        tried.withdraw(hole, f"The file does not compile with the script that was found ({error}):\n{hole.script}")
    return check(_filled(text, holes))


def _other_holes(outline: Outline, verdict: Verdict, holes: Sequence[Hole]) -> list[Hole]:
    places = [(hole.line, hole.column) for hole in outline.other_holes]
    if not places and all(hole.is_proved for hole in holes):
        places = verdict.unfinished
    return [Hole(line=line, column=column, status="skipped", message=OTHER_HOLE) for line, column in places]


def fill_file(
    project: Project,
    file: Path,
    timeout: int,
    write: bool,
    on_progress: Callable[[int, int], None],
    conditional: bool = False,
    elsewhere: set[Declaration] | None = None,
) -> FileReport:
    """`elsewhere` holds the lemmas that earlier files' diffs prove, and gains this file's."""
    report, path, elsewhere = FileReport(file=str(file)), file.resolve(), set() if elsewhere is None else elsewhere

    def prove(place: Position) -> Result:
        try:
            return project.prove(place, timeout, {"conditional": conditional}, filled=elsewhere | tried.filled())
        except MalletError as error:
            return Result(place, "error", message=str(error))

    def check_unchanged() -> None:
        if read_lean_file(path) != text:
            raise MalletError("It changed meanwhile, and is left as it is. Run this again.")

    try:
        text = read_lean_file(path)
        outline = project.outline(path) if HOLE_WORDS.search(text) else Outline([], [], {})
        tried = TriedHoles(outline)
        report.holes = tried.holes
        on_progress(0, len(outline.sorries))
        for place in outline.sorries:
            tried.add(place, prove(place))
            on_progress(len(report.holes), len(outline.sorries))
        check_unchanged()
        verdict = _keep_what_compiles(cache(partial(project.workspace.check, path)), text, tried)
        filled = _filled(text, report.holes)
        report.diff = diff(str(file), text, filled)
        if verdict.errors:
            raise MalletError(f"It does not compile, and is left as it is. Put this right: {verdict.errors[0]}")
        report.holes = sorted(report.holes + _other_holes(outline, verdict, report.holes), key=lambda hole: hole.place)
        if write and filled != text:
            check_unchanged()
            rewrite(path, filled.encode())
            report.written = True
        # Nothing can import a file that is in no library, and all such files have one name.
        elsewhere |= {declaration for declaration in tried.filled() if declaration.module != NO_MODULE}
    except (MalletError, OSError) as error:
        report.error = str(error)
    return report
