"""The `mallet` command. A subcommand imports what it needs when it runs, so that `engine start` is quick."""

import sys
from typing import Annotated

import typer

from mallet import __version__
from mallet.cli import bench, cache, doctor, engine, export, extract, fill, recall, serve, train
from mallet.errors import MalletError, require_posix

app = typer.Typer(
    help="A hammer for Lean 4.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    fill.fill,
    serve.serve,
    doctor.doctor,
    engine.index,
    extract.extract,
    recall.recall,
    bench.bench,
    export.export,
):
    app.command()(command)
app.add_typer(cache.app, name="cache")
app.add_typer(engine.app, name="engine")
app.add_typer(train.app, name="train")


def show_version(wanted: bool) -> None:
    if wanted:
        print(f"mallet {__version__}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[bool, typer.Option("--version", help="Show the version.", callback=show_version)] = False,
) -> None:
    pass


def main() -> None:
    try:
        require_posix()
        app()
    except (MalletError, OSError) as error:
        sys.exit(f"mallet: {error}")
