"""`mallet prove`."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mallet.console import warn
from mallet.errors import MalletError

if TYPE_CHECKING:
    from mallet.api import Goal

EXIT_CODES = {"proved": 0, "conditional": 1, "failed": 1, "skipped": 1}
ERROR = 2
PLACE = re.compile(r"(?P<file>[^\n]+\.lean)(?::(?P<line>-?\d+)(?::(?P<column>-?\d+))?)?:?")


def _goal(given: str, imports: list[str]) -> tuple[Path, "Goal"]:
    """The goal, and a folder of its project."""
    from mallet.api import Position, Statement

    if not (place := PLACE.fullmatch(given)):
        return Path(), Statement(given, imports)
    if place["line"] is None:
        raise MalletError(f"Give the goal's line too, as in {place['file']}:12. For every `sorry`, use `mallet fill`.")
    if imports:
        raise MalletError("--import is for a statement. A file has its own imports.")
    if not (file := Path(place["file"]).resolve()).is_file():
        raise MalletError(f"There is no file {place['file']}. Check its path.")
    return file.parent, Position(file, int(place["line"]), int(place["column"] or 0))


def prove(
    goal: Annotated[
        str,
        typer.Argument(
            metavar="STATEMENT|FILE:LINE[:COLUMN]",
            help="A proposition; or the first tactic or `sorry` on a line, from a column on.",
        ),
    ],
    imports: Annotated[list[str] | None, typer.Option("--import", help="A module for a statement. Repeatable.")] = None,
    hints: Annotated[
        list[str] | None,
        typer.Option("--hint", help="A lemma, definition or proof term to use, or -NAME to avoid. Repeatable."),
    ] = None,
    timeout: Annotated[int, typer.Option(min=1, max=3600, help="Seconds for the search.")] = 10,
    conditional: Annotated[
        bool, typer.Option("--conditional", help="Accept proofs that rest on a `sorry`, an added axiom or native code.")
    ] = False,
    json: Annotated[bool, typer.Option("--json", help="Print the result as JSON, instead of the script.")] = False,
) -> None:
    """Hammer one goal, and print its script. Exits with 1 if it is not proved, and with 2 on an error."""
    from mallet.api import Project
    from mallet.api.answer import PrintedAnswer

    try:
        folder, target = _goal(goal, imports or [])
        with Project(folder) as project:
            answer = PrintedAnswer.of(project.prove(target, timeout, {"conditional": conditional}, hints=hints or []))
    except (MalletError, OSError) as error:
        answer = PrintedAnswer(status="error", message=str(error).encode(errors="replace").decode())
    # Lean's text is UTF-8, whatever the locale.
    if json:
        typer.echo(answer.model_dump_json(indent=1).encode())
    elif answer.status == "proved" and answer.script:
        typer.echo(answer.script.encode())
    else:
        warn(answer.message)
    raise typer.Exit(EXIT_CODES.get(answer.status, ERROR))
