"""The commands that look after an installation: `engine`, `index`, `cache` and `doctor`."""

from typing import Annotated

import typer

from mallet import pruning
from mallet.cache import cache_folder
from mallet.cli.common import Modules
from mallet.console import print_markdown
from mallet.errors import MalletError
from mallet.service.engine import launch

engine = typer.Typer(help="The background process. `hammer` starts it when needed.", no_args_is_help=True)
cache = typer.Typer(help="Show or prune the cache folder.", invoke_without_command=True)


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


def index(modules: Modules) -> None:
    """Index compiled modules, for the model that MALLET_MODEL names, and return when that is done."""
    from mallet.service.engine.indexing import index_modules

    index_modules(modules)


@cache.callback()
def show(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        print(f"The cache is {cache_folder()}.\n")
        print_markdown([["Part", "Size", "Holds"], *pruning.parts_of(cache_folder())])


@cache.command()
def prune(days: Annotated[int, typer.Option(min=0, help="Keep what was used in these last days.")] = 30) -> None:
    """Stop the engine, and delete what can be made again and has not been used lately."""
    launch.stop(cache_folder())
    print(f"Freed {pruning.prune(cache_folder(), days)}.")


def doctor() -> None:
    """Check Lean, Mathlib, the cache, the selector, the engine and the provers. Exits with 1 if one needs a cure."""
    from mallet.doctor import checks

    status = 0
    for name, check in checks().items():
        try:
            print(f"ok       {name}: {check()}", flush=True)
        except (MalletError, OSError) as error:
            print(f"PROBLEM  {name}: {error}", flush=True)
            status = 1
            # The remaining checks are of provers, which the engine runs.
            if name == "engine":
                break
    raise typer.Exit(status)
