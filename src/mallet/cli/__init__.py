"""The `mallet` command. A subcommand imports what it needs when it runs, so that `engine start` is quick."""

import sys
from typing import Annotated

import typer

from mallet import __version__
from mallet.cli import fill, mcp, measure, prove, repair, serve, train, upkeep
from mallet.errors import MalletError, require_posix

app = typer.Typer(
    help="A hammer for Lean 4.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
COMMANDS = (prove.prove, fill.fill, repair.repair, mcp.mcp, serve.serve, upkeep.doctor, upkeep.index, train.extract)
for command in COMMANDS:
    app.command()(command)
app.add_typer(measure.app)
app.add_typer(upkeep.cache, name="cache")
app.add_typer(upkeep.engine, name="engine")
app.add_typer(train.app, name="train")


@app.callback(invoke_without_command=True)
def options(version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False) -> None:
    if version:
        print(f"mallet {__version__}")
        raise typer.Exit


def main() -> None:
    try:
        require_posix()
        app()
    except (MalletError, OSError) as error:
        sys.exit(f"mallet: {error}")
