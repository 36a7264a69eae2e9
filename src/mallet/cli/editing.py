"""The arguments of `mallet fill` and `mallet repair`, and what both print."""

import json
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mallet.console import progress_bar, warn
from mallet.errors import MalletError

if TYPE_CHECKING:
    from mallet.api.editing.editor import Editor
    from mallet.api.editing.report import FileReport, Hole
    from mallet.api.editing.run import Run

HOLES_LEFT, ERROR = 1, 2
# A job in CI that stays silent may be taken for stuck.
QUIET_SECONDS = 60

Paths = Annotated[list[Path], typer.Argument(help="Lean files, or folders of them.", exists=True)]
AsJson = Annotated[bool, typer.Option("--json", help="Print a report as JSON, instead of a diff.")]
Only = Annotated[list[str] | None, typer.Option(metavar="NAME", help="Work only on this declaration. Repeatable.")]
Timeout = Annotated[int, typer.Option(min=1, max=3600, help="Seconds for each goal.")]
TotalTime = Annotated[int | None, typer.Option(min=1, help="Seconds after which nothing more is tried.")]
Conditional = Annotated[
    bool, typer.Option("--conditional", help="Accept proofs that rest on a `sorry`, an added axiom or native code.")
]
TacticOptions = Annotated[
    list[str] | None,
    typer.Option(
        "--option", "-o", metavar="NAME=VALUE", help="An option of `hammer`, as in provers=false. Repeatable."
    ),
]
Verbose = Annotated[bool, typer.Option("--verbose", "-v", help="Say all about each hole, not just one line.")]


def settings_of(timeout: int, conditional: bool, options: Sequence[str] | None) -> dict[str, Any]:
    """The fields of a `Run`. Lean checks the names and the values."""
    given: dict[str, Any] = {"conditional": conditional}
    for option in options or []:
        name, sign, value = option.replace(":=", "=", 1).partition("=")
        if not sign:
            raise typer.BadParameter("write it as NAME=VALUE, such as provers=false", param_hint="--option")
        try:
            given[name.strip()] = json.loads(value)
        except ValueError:
            given[name.strip()] = value.strip()
    return {"timeout": given.pop("timeout", timeout), "options": given}


@contextmanager
def _showing_progress(verbose: bool, file: Path) -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal, and lines in a log."""
    said = time.monotonic()
    with progress_bar() as bar:
        task = bar.add_task(file.name.replace("[", r"\["), total=None)

        def on_progress(done: int, total: int) -> None:
            nonlocal said
            bar.update(task, completed=done, total=total)
            if bar.disable and total and (verbose or time.monotonic() > said + QUIET_SECONDS):
                print(f"{file}: tried {done} of {total}", file=sys.stderr)
                said = time.monotonic()

        yield on_progress


def _describe(hole: "Hole", verbose: bool) -> str:
    success = "Renamed." if hole.status == "renamed" else "Mended." if hole.cause else "Proved."
    said = [success if hole.is_done else hole.message]
    # Where a search has failed, that says more than the error does.
    if hole.cause and (verbose or hole.status == "skipped"):
        said.append(f"Lean says: {hole.cause}")
    text = "\n".join(said) if verbose else " ".join(part.partition("\n")[0] for part in said)
    return f"{hole.name}: {text}" if hole.name else text


def _print(report: "FileReport", verbose: bool) -> None:
    from mallet.api.editing.editor import OUT_OF_TIME

    # A patch must have the bytes of the file, whatever the locale.
    typer.echo(report.diff.encode(), nl=False)
    for hole in report.holes:
        warn(f"{report.file}:{hole.line}:{hole.column}: {_describe(hole, verbose)}")
    if problem := report.error if report.tried else OUT_OF_TIME:
        warn(f"{report.file}: {problem}")


def edit(kind: type["Editor"], paths: Sequence[Path], run: "Run", as_json: bool, verbose: bool) -> None:
    from mallet.api.editing.editor import BadOptions
    from mallet.api.editing.files import edit_files
    from mallet.api.editing.report import Report

    reports = []
    try:
        for report in edit_files(kind, paths, run, partial(_showing_progress, verbose)):
            reports.append(report)
            if not as_json:
                _print(report, verbose)
        if as_json:
            typer.echo(Report(format=kind.FORMAT, files=reports).model_dump_json(indent=1).encode())
        has_diff = any(report.diff for report in reports) and not as_json
        written = sum(report.written for report in reports)
        ending = f" Files written: {written}." if run.write else " Give --write to apply the diff." * has_diff
        holes = [hole for report in reports for hole in report.holes]
        typer.echo(kind.summary(holes) + ending, err=True)
        run.check_names(reports)
    except (MalletError, BadOptions, OSError) as error:
        warn(error)
        raise typer.Exit(ERROR) from error
    if any(report.error for report in reports) or any(hole.status == "error" for hole in holes):
        raise typer.Exit(ERROR)
    is_complete = all(hole.is_done for hole in holes) and all(report.tried for report in reports)
    raise typer.Exit(0 if is_complete else HOLES_LEFT)
