"""`mallet cache`."""

from typing import Annotated

import typer

from mallet import pruning
from mallet.cache import cache_folder
from mallet.console import print_markdown
from mallet.service.engine import launch

app = typer.Typer(help="Show or prune the cache folder.", invoke_without_command=True)


@app.callback()
def show(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        print(f"The cache is {cache_folder()}.\n")
        print_markdown([["Part", "Size", "Holds"], *pruning.parts_of(cache_folder())])


@app.command()
def prune(days: Annotated[int, typer.Option(min=0, help="Keep what was used in these last days.")] = 30) -> None:
    """Stop the engine, and delete what can be made again and has not been used lately."""
    launch.stop(cache_folder())
    print(f"Freed {pruning.prune(cache_folder(), days)}.")
