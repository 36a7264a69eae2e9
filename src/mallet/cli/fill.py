"""`mallet fill`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mallet.cli.common import progress_bar, warn
from mallet.errors import MalletError

if TYPE_CHECKING:
    from mallet.api.fill.report import FileReport

SOME_LEFT, TROUBLE = 1, 2


@contextmanager
def showing_progress(file: Path) -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal, and lines in a log."""
    with progress_bar() as bar:
        task = bar.add_task(file.name.replace("[", r"\["), total=None)

        def on_progress(done: int, total: int) -> None:
            bar.update(task, completed=done, total=total)
            if bar.disable and total:
                typer.echo(f"{file}: tried {done} of {total}", err=True)

        yield on_progress


def fill_all(files: list[Path], timeout: int, write: bool, conditional: bool) -> "Iterator[FileReport]":
    from mallet.api import Declaration, Project
    from mallet.api.fill.file import fill_file
    from mallet.api.fill.report import FileReport
    from mallet.lean.workspace import root_of

    for folder, own in groupby(files, lambda file: root_of(file.resolve().parent) or file.resolve().parent):
        try:
            project = Project(folder)
        except (MalletError, OSError) as error:
            yield from (FileReport(file=str(file), error=str(error)) for file in own)
            continue
        proved: set[Declaration] = set()
        with project:
            for file in own:
                with showing_progress(file) as on_progress:
                    report = fill_file(project, file, timeout, write, on_progress, conditional, proved)
                yield report


def tell(report: "FileReport") -> None:
    # A patch must have the bytes of the file, whatever the locale.
    typer.echo(report.diff.encode(), nl=False)
    for hole in report.holes:
        if not hole.is_proved:
            warn(f"{report.file}:{hole.line}:{hole.column}: {hole.message}")
    if report.error:
        warn(f"{report.file}: {report.error}")


def fill(
    paths: Annotated[list[Path], typer.Argument(help="Lean files, or folders of them.", exists=True)],
    write: Annotated[bool, typer.Option("--write", help="Change each file that then compiles.")] = False,
    json: Annotated[bool, typer.Option("--json", help="Print a report as JSON, instead of a diff.")] = False,
    timeout: Annotated[int, typer.Option(min=1, max=3600, help="Seconds for each goal.")] = 10,
    conditional: Annotated[
        bool, typer.Option("--conditional", help="Accept proofs that rest on a `sorry`, an added axiom or native code.")
    ] = False,
) -> None:
    """Hammer every `sorry`, and print a diff. Exits with 1 if a hole is left, and with 2 on an error."""
    from mallet.api.fill.files import lean_files
    from mallet.api.fill.report import Report

    reports = []
    try:
        for report in fill_all(lean_files(paths), timeout, write, conditional):
            reports.append(report)
            if not json:
                tell(report)
    except (MalletError, OSError) as error:
        warn(error)
        raise typer.Exit(TROUBLE) from error
    if json:
        typer.echo(Report(files=reports).model_dump_json(indent=1).encode())
    holes = [hole for report in reports for hole in report.holes]
    proved, written = sum(hole.is_proved for hole in holes), sum(report.written for report in reports)
    has_diff = any(report.diff for report in reports) and not json
    ending = f" Files written: {written}." if write else " Give --write to apply the diff." * has_diff
    typer.echo(f"Proved {proved} of {len(holes)} sorries.{ending}", err=True)
    if any(report.error for report in reports) or any(hole.status == "error" for hole in holes):
        raise typer.Exit(TROUBLE)
    raise typer.Exit(SOME_LEFT if proved < len(holes) else 0)
