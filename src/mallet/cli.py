"""The `mallet` command."""

import sys

import typer

from mallet.commands import bench, cache, doctor, engine, export, extract, fill, recall, serve, train
from mallet.errors import MalletError

app = typer.Typer(
    help="A hammer for Lean 4.", no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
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


def main() -> None:
    try:
        app()
    except (MalletError, OSError) as error:
        sys.exit(f"mallet: {error}")
