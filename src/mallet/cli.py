"""The `mallet` command. Each subcommand imports what it needs, so that `engine start` is quick."""

import secrets
import sys
from pathlib import Path
from typing import Annotated

import typer

from mallet.cache import cache_folder
from mallet.engine import launch
from mallet.errors import MalletError

app = typer.Typer(
    help="A hammer for Lean 4.", no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)
engine = typer.Typer(help="The background process. `hammer` starts it when needed.", no_args_is_help=True)
app.add_typer(engine, name="engine")

Modules = Annotated[list[str], typer.Argument(help="Modules on LEAN_PATH. What they import is included.")]


@engine.command()
def start() -> None:
    """Start the engine, unless it is running."""
    launch.start(cache_folder())


@engine.command()
def stop() -> None:
    """Stop the engine."""
    print("Stopped." if launch.stop(cache_folder()) else "No engine was running.")


@engine.command()
def status() -> None:
    """Say whether the engine is running. Exits with 1 if it is not."""
    if (address := launch.find(cache_folder())) is None:
        print(f"No engine is running for {cache_folder()}.")
        raise typer.Exit(1)
    print(f"The engine for {cache_folder()} is process {address.pid}.")


@app.command()
def index(modules: Modules) -> None:
    """Index compiled modules, and return when that is done."""
    from rich.console import Console
    from rich.progress import Progress

    from mallet.corpus.toolchain import Toolchain

    toolchain = Toolchain.from_environment()
    wanted = [header.module for header in toolchain.headers(modules) if not header.denied]
    address = launch.start(cache_folder())
    description = {"lean": toolchain.lean, "searchPath": toolchain.search_path, "modules": wanted}
    request = {"library": secrets.randbits(52), "description": description, "patience": 250}
    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Indexing", total=len(wanted))
        while not (progress := address.call("index", request))["finished"]:
            bar.update(task, completed=progress["indexed"])
    print(f"{progress['indexed']} of {progress['total']} modules are indexed.")
    if progress["error"]:
        raise MalletError(progress["error"])


@app.command()
def train(
    modules: Modules,
    out: Annotated[
        Path, typer.Option(help="Where to write the model. MALLET_MODEL selects it.", dir_okay=False)
    ],
    seed: int = 0,
) -> None:
    """Fit the ranker to the proofs in a library's train bucket."""
    from rich.console import Console
    from rich.progress import Progress

    from mallet.corpus.store import Store
    from mallet.corpus.toolchain import Toolchain
    from mallet.train.library import Library
    from mallet.train.ranker import Settings, collect_examples, fit

    settings = Settings(seed=seed)
    out.parent.mkdir(parents=True, exist_ok=True)
    library = Library(Toolchain.from_environment(), Store(cache_folder()), modules)
    with Progress(console=Console(stderr=True)) as bar:
        examples = collect_examples(
            library, bar.track(library.modules, description="Reading proofs"), settings
        )
        fitting = bar.add_task("Fitting", total=settings.trees)
        fit(examples, settings, lambda: bar.advance(fitting)).save(out, modules)
    print(f"Wrote {out}.")


def main() -> None:
    try:
        app()
    except (MalletError, OSError) as error:
        sys.exit(f"mallet: {error}")
