"""The commands that learn from a library: `extract`, and `train ranker`, `forest` and `schedule`."""

import json
import os
from pathlib import Path
from typing import Annotated

import typer

from mallet.cache import write_atomically
from mallet.cli import common, train_encoder
from mallet.console import print_markdown, track

app = typer.Typer(help="Fit a selector or a schedule to the train bucket of a library.", no_args_is_help=True)

Out = Annotated[Path, typer.Option(help="Where to write the model. MALLET_MODEL selects it.", dir_okay=False)]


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
    from mallet.pool import open_pool
    from mallet.select.library import Library
    from mallet.train.dataset import Dataset
    from mallet.train.extraction import Extraction

    if not (out or naive_out):
        raise typer.BadParameter("give --out, --naive-out or both")
    sources, library = common.sources(source, option), Library.load(modules)
    chosen = library.within(within or [])
    datasets = [Dataset.create(out, "plain")] if out else []
    datasets += [Dataset.create(naive_out, "naive")] if naive_out else []
    with open_pool(jobs, scheduler) as pool:
        Extraction(library, datasets).run(pool, chosen, sources if tactics else None)
    print(f"Extracted the premises of {len(library.modules)} modules, and the proofs of {len(chosen)}.")


@app.command()
def ranker(
    modules: common.Modules,
    out: Out,
    within: common.Within = None,
    encoder: Annotated[str | None, typer.Option(help="Fuse this encoder's signals with the symbolic ones.")] = None,
    learned: Annotated[bool, typer.Option("--learned", help="Also fit on the proofs that `hammer` found.")] = False,
    queries_per_module: Annotated[int, typer.Option(min=1, help="The most proofs taken from a module.")] = 40,
    most_modules: Annotated[int, typer.Option(min=1, help="The most modules that proofs are taken from.")] = 1000,
    seed: int = 0,
) -> None:
    """Fit the ranker, which is the default kind of selector. Takes minutes."""
    from mallet.train.ranker import Settings, train_ranker

    settings = Settings(queries_per_module=queries_per_module, most_modules=most_modules, seed=seed)
    print(f"Wrote {out}, from {train_ranker(modules, within or [], encoder, learned, settings, out)} goals.")


@app.command()
def forest(
    modules: common.Modules,
    out: Out,
    within: common.Within = None,
    trees: Annotated[int, typer.Option(min=1)] = 64,
    seed: int = 0,
) -> None:
    """Grow the random forest baseline."""
    from mallet.select.library import Library
    from mallet.train.forest import grow_forest

    out.parent.mkdir(parents=True, exist_ok=True)
    library = Library.load(modules)
    file = grow_forest(library, library.within(within or []), track("Growing", range(trees)), seed)
    write_atomically(out, file.model_dump_json().encode())
    print(f"Wrote {out}, from {len(file.proofs)} proofs.")


app.command()(train_encoder.encoder)
app.command()(train_encoder.sweep)


@app.command()
def schedule(
    out: common.ResultsFolder,
    modules: Annotated[list[str] | None, typer.Argument(help="Modules on LEAN_PATH, and what they import.")] = None,
    within: common.Within = None,
    files: Annotated[
        list[Path] | None,
        typer.Option(help="A Lean file or a folder of them, which need not be built. Repeatable.", exists=True),
    ] = None,
    sample: Annotated[int, typer.Option(min=1, help="How many train theorems a round takes of each source.")] = 200,
    study: Annotated[int, typer.Option(min=0, help="How many proofs of each source are first studied.")] = 200,
    rounds: Annotated[int, typer.Option(min=0, help="Each searches with the model of the one before.")] = 1,
    minutes: Annotated[float | None, typer.Option(min=0.01, help="A round begins no file after this time.")] = None,
    afresh: Annotated[bool, typer.Option("--afresh", help="Keep none of the shipped model's weights.")] = False,
    among: Annotated[str, typer.Option(help="The schedule whose rules are fitted.")] = "default",
    seconds: Annotated[int, typer.Option(min=1, max=3600, help="The limit for each goal.")] = 5,
    learn: Annotated[bool, typer.Option("--learn", help="Store the proofs, for `train ranker --learned`.")] = False,
    more_imports: common.MoreImports = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    source: common.SourceFolders = None,
    option: common.LeanOptions = None,
    jobs: Annotated[int, typer.Option(min=1, help="How many Leans run at once. Each searches on one core.")] = 1,
    scheduler: common.Scheduler = None,
) -> None:
    """Adapt the model that orders `hammer`'s search, by searching for train theorems and for states of their proofs."""
    from mallet.bench.results import Conditions
    from mallet.bench.summary import by_rule
    from mallet.pool import open_pool
    from mallet.select.library import Library
    from mallet.train.rounds import Training, run_rounds
    from mallet.train.searches import Corpus

    if not (modules or files):
        raise typer.BadParameter("give modules, --files or both")
    sources = common.sources(source, option)
    corpora = {str(path): Corpus.of_files(path, sources) for path in files or []}
    if modules:
        library = Library.load(modules)
        for prefix in within or dict.fromkeys(module.partition(".")[0] for module in modules):
            corpora[prefix] = Corpus.of_library(library, prefix, sources)
    conditions = Conditions(seconds=seconds, states=False, imports=more_imports or [])
    training = Training(corpora, conditions, sample, study, among, minutes, learn, afresh, seed)
    with open_pool(jobs, scheduler) as pool:
        trials = run_rounds(pool, sources.toolchain, training, rounds, out)
    print_markdown(by_rule(trials))
    proved, path = sum(trial.outcome == "proved" for trial in trials), (out / "priorities.json").absolute()
    print(f"\nThe last round proved {proved} of {len(trials)} goals. To use the fit:\n")
    print(f"set_option mallet.priorities {json.dumps(str(path), ensure_ascii=False)}")
