"""What the subcommands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mallet.cache import cache_folder

if TYPE_CHECKING:
    from rich.progress import Progress

    from mallet.select.library import Library
    from mallet.select.neural.embeddings import Embeddings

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
Scheduler = Annotated[str | None, typer.Option(help="Run on the workers of the Dask scheduler at this address.")]


def parse_options(options: list[str]) -> list[tuple[str, str]]:
    if not all("=" in option for option in options):
        raise typer.BadParameter("write it as NAME=VALUE", param_hint="-D")
    return [option.partition("=")[::2] for option in options]


def print_markdown(table: list[list[str]]) -> None:
    """It reads well in a terminal too."""
    rows = [[" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in table]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    for row in rows:
        print("|", " | ".join(map(str.ljust, row, widths)), "|")


def progress_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


def warn(message: object) -> None:
    typer.echo(f"mallet: {message}", err=True)


def load_library(modules: list[str]) -> "Library":
    from mallet.index.store import Store
    from mallet.lean.toolchain import Toolchain
    from mallet.select.library import Library

    with progress_bar() as bar:
        bar.add_task("Indexing", total=None)
        library = Library(Toolchain.from_environment(), Store(cache_folder()), modules)
    for failure in library.failures.values():
        warn(failure)
    return library


def embed_library(library: "Library", embeddings: "Embeddings", askers: list[str]) -> None:
    """Embeds what the theorems of `askers` can see."""
    from mallet.select.signatures import embed_modules

    spans = {module: (library.digests[module], library.modules[module]) for module in library.seen_by(askers)}
    work = embed_modules(embeddings, library.catalog, library.store, library.toolchain, spans)
    with progress_bar() as bar:
        for _ in bar.track(work, len(spans), description="Embedding"):
            pass
