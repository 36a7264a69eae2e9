"""`mallet fill`."""

from pathlib import Path
from typing import Annotated

import typer

from mallet.console import warn
from mallet.errors import MalletError

HOLES_LEFT, ERROR = 1, 2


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
    from mallet.api.fill.files import fill_files
    from mallet.api.fill.report import Report

    reports = []
    try:
        for report in fill_files(paths, timeout, write, conditional):
            reports.append(report)
            if json:
                continue
            # A patch must have the bytes of the file, whatever the locale.
            typer.echo(report.diff.encode(), nl=False)
            for hole in report.holes:
                if not hole.is_proved:
                    warn(f"{report.file}:{hole.line}:{hole.column}: {hole.message}")
            if report.error:
                warn(f"{report.file}: {report.error}")
    except (MalletError, OSError) as error:
        warn(error)
        raise typer.Exit(ERROR) from error
    if json:
        typer.echo(Report(files=reports).model_dump_json(indent=1).encode())
    holes = [hole for report in reports for hole in report.holes]
    proved, written = sum(hole.is_proved for hole in holes), sum(report.written for report in reports)
    has_diff = any(report.diff for report in reports) and not json
    ending = f" Files written: {written}." if write else " Give --write to apply the diff." * has_diff
    typer.echo(f"Proved {proved} of {len(holes)} sorries.{ending}", err=True)
    if any(report.error for report in reports) or any(hole.status == "error" for hole in holes):
        raise typer.Exit(ERROR)
    raise typer.Exit(HOLES_LEFT if proved < len(holes) else 0)
