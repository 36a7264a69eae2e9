"""`mallet extract`."""

import os
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from mallet.cli.common import (
    LeanOptions,
    Modules,
    Scheduler,
    SourceFolders,
    Within,
    load_library,
    parse_options,
    progress_bar,
    warn,
)
from mallet.errors import MalletError


def extract(
    modules: Modules,
    out: Annotated[Path | None, typer.Option(help="The dataset's folder.", file_okay=False)] = None,
    naive_out: Annotated[
        Path | None,
        typer.Option(help="A folder for the naive variant: notation, no blacklist, no rewrite rules.", file_okay=False),
    ] = None,
    within: Within = None,
    tactics: Annotated[
        bool, typer.Option(help="Elaborate the source again for the state before every tactic. As slow as a build.")
    ] = True,
    source: SourceFolders = None,
    option: LeanOptions = None,
    jobs: Annotated[int, typer.Option(min=1, help="How many Leans run at once.")] = min(8, os.cpu_count() or 1),
    scheduler: Scheduler = None,
) -> None:
    """Write a library's premises and proof states as Parquet. A second run does only what is missing."""
    from mallet.lean.sources import Sources
    from mallet.pool import open_pool
    from mallet.train.dataset import Dataset
    from mallet.train.extraction import Extraction, run_jobs

    if not (out or naive_out):
        raise typer.BadParameter("give --out, --naive-out or both")
    options = parse_options(option or [])
    library = load_library(modules)
    provers = library.within(within or [])
    datasets = [Dataset.create(out, "plain")] if out else []
    datasets += [Dataset.create(naive_out, "naive")] if naive_out else []
    sources = Sources(library.toolchain, source or [], options) if tactics else None
    if sources and (absent := [module for module in provers if sources.find(module) is None]):
        warn(f"{len(absent)} modules, such as {absent[0]}, give only opening states. Name their source with --source.")
    extraction, failed = Extraction(library, datasets), set(library.failures)
    extraction.write_graph()
    stages = {"Premises": partial(extraction.premise_jobs), "States": partial(extraction.state_jobs, provers, sources)}
    with open_pool(jobs, scheduler) as pool, progress_bar() as bar:
        for stage, plan in stages.items():
            work, total = plan()
            for module, error in bar.track(run_jobs(pool, work), total, description=stage):
                if error:
                    warn(error)
                    failed.add(module)
    if failed:
        raise MalletError(f"All is extracted but {', '.join(sorted(failed))}. Put that right, and run this again.")
    print(f"Extracted the premises of {len(library.modules)} modules, and the proofs of {len(provers)}.")
