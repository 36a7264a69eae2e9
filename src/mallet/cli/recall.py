"""`mallet recall`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from mallet.cache import write_atomically
from mallet.cli import common
from mallet.console import print_markdown
from mallet.errors import needing_extra


def recall(
    modules: common.Modules,
    selector: Annotated[
        list[str] | None,
        typer.Option("--selector", "-s", help="A model's name or path. Repeatable.", show_default="shipped"),
    ] = None,
    within: common.Within = None,
    bucket: Literal["train", "valid", "test"] = "valid",
    k: Annotated[list[int] | None, typer.Option("-k", min=1, help="Repeatable.", show_default="16, 32")] = None,
    sample: Annotated[int | None, typer.Option(min=1, help="Measure on this many theorems.")] = None,
    json: Annotated[Path | None, typer.Option(help="Also write the figures here.", dir_okay=False)] = None,
    plot: Annotated[Path | None, typer.Option(help="Also draw them, as .png, .svg or .pdf.", dir_okay=False)] = None,
    seed: int = 0,
) -> None:
    """Measure how many of a proof's premises each selector finds, from just what precedes the theorem."""
    from mallet.bench.recall import measure, plot_recall, table_of

    if plot:
        if plot.suffix not in (".png", ".svg", ".pdf"):
            raise typer.BadParameter("must end in .png, .svg or .pdf", param_hint="--plot")
        with needing_extra("train"):
            import matplotlib  # noqa: F401
    report = measure(modules, within or [], bucket, selector or ["shipped"], sorted(set(k or [16, 32])), sample, seed)
    print_markdown(table_of(report))
    print(f"\n{report.theorems} theorems of the {report.bucket} bucket; 95% intervals in brackets.")
    if json:
        write_atomically(json, report.model_dump_json(indent=1).encode())
    if plot:
        plot_recall(report, plot)
