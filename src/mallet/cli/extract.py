"""`mallet extract`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from mallet.cli import common


def extract(
    modules: common.Modules,
    out: Annotated[Path | None, typer.Option(help="The dataset's folder.", file_okay=False)] = None,
    naive_out: Annotated[
        Path | None,
        typer.Option(help="A folder for the naive variant: notation, no blacklist, no rewrite rules.", file_okay=False),
    ] = None,
    within: common.Within = None,
    tactics: Annotated[
        bool, typer.Option(help="Elaborate the source again for the state before every tactic. As slow as a build.")
    ] = True,
    source: common.SourceFolders = None,
    option: common.LeanOptions = None,
    jobs: Annotated[int, typer.Option(min=1, help="How many Leans run at once.")] = min(8, os.cpu_count() or 1),
    scheduler: common.Scheduler = None,
) -> None:
    """Write a library's premises and proof states as Parquet. A second run does only what is missing."""
    from mallet.lean.sources import Sources
    from mallet.pool import open_pool
    from mallet.select.library import Library
    from mallet.train.dataset import Dataset
    from mallet.train.extraction import Extraction

    if not (out or naive_out):
        raise typer.BadParameter("give --out, --naive-out or both")
    sources, library = Sources(source, common.parse_options(option)), Library.load(modules)
    chosen = library.within(within or [])
    datasets = [Dataset.create(out, "plain")] if out else []
    datasets += [Dataset.create(naive_out, "naive")] if naive_out else []
    with open_pool(jobs, scheduler) as pool:
        Extraction(library, datasets).run(pool, chosen, sources if tactics else None)
    print(f"Extracted the premises of {len(library.modules)} modules, and the proofs of {len(chosen)}.")
