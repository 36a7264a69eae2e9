"""`mallet export`."""

from typing import Annotated, Literal

import typer

from mallet.cli.common import LeanOptions, SourceFolders, parse_options


def export(
    module: Annotated[str, typer.Argument(help="The built module that declares the theorem.")],
    theorem: Annotated[str, typer.Argument(help="Its full name.")],
    dialect: Annotated[
        Literal["th0", "tff0", "smt", "smt-ho"], typer.Option("--format", help="TPTP's TH0 or TFF0, or SMT-LIB.")
    ] = "th0",
    premises: Annotated[int, typer.Option(min=0, help="How many are selected.")] = 32,
    source: SourceFolders = None,
    option: LeanOptions = None,
) -> None:
    """Print a theorem as a problem for a prover: its negation, and premises from what precedes it."""
    from mallet.bench.export import export_problem
    from mallet.lean.sources import Sources

    print(export_problem(Sources(source, parse_options(option)), module, theorem, dialect, premises), end="")
