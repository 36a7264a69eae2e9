"""`mallet engine` and `mallet index`."""

import typer

from mallet.cache import cache_folder
from mallet.cli.common import Modules
from mallet.service.engine import launch

app = typer.Typer(help="The background process. `hammer` starts it when needed.", no_args_is_help=True)


@app.command()
def start() -> None:
    """Start the engine, unless it is running."""
    launch.start(cache_folder())


@app.command()
def stop() -> None:
    """Stop the engine."""
    print("Stopped." if launch.stop(cache_folder()) else "No engine was running.")


@app.command()
def status() -> None:
    """Say whether the engine is running. Exits with 1 if it is not."""
    if (address := launch.find(cache_folder())) is None:
        print(f"No engine is running for {cache_folder()}.")
        raise typer.Exit(1)
    print(f"The engine for {cache_folder()} is process {address.pid}.")


def index(modules: Modules) -> None:
    """Index compiled modules, for the model that MALLET_MODEL names, and return when that is done."""
    from mallet.service.engine.indexing import index_modules

    index_modules(modules)
