"""The arguments that subcommands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from mallet.lean.sources import Sources

Modules = Annotated[list[str], typer.Argument(help="Modules on LEAN_PATH. What they import is included.")]
Within = Annotated[
    list[str] | None,
    typer.Option(help="Take proofs only from the modules under this prefix, such as Mathlib. Repeatable."),
]
SourceFolders = Annotated[
    list[Path] | None, typer.Option(help="A source folder that Lake does not know.", exists=True, file_okay=False)
]
LeanOptions = Annotated[list[str] | None, typer.Option("-D", help="A Lean option, as NAME=VALUE.")]
MoreImports = Annotated[list[str] | None, typer.Option("--import", help="Import this in every file. Repeatable.")]
ResultsFolder = Annotated[
    Path, typer.Option(help="The results' folder. A run that is there is resumed.", file_okay=False)
]
HammerJobs = Annotated[int, typer.Option(min=1, help="How many Leans run at once. Each `hammer` takes all cores.")]
Scheduler = Annotated[str | None, typer.Option(help="Run on the workers of the Dask scheduler at this address.")]


def sources(folders: list[Path] | None, options: list[str] | None) -> "Sources":
    from mallet.lean.sources import Sources

    if not all("=" in option for option in options or []):
        raise typer.BadParameter("write it as NAME=VALUE", param_hint="-D")
    return Sources(folders, [option.partition("=")[::2] for option in options or []])
