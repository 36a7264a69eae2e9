"""`mallet bench`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from mallet.cli import common
from mallet.console import print_markdown
from mallet.errors import MalletError

Texts = list[str] | None


def bench(
    out: common.ResultsFolder,
    modules: Annotated[Texts, typer.Argument(help="Modules on LEAN_PATH. What they import is included.")] = None,
    problems: Annotated[
        Path | None, typer.Option(help="Instead of modules: problems in miniCTX's JSONL.", exists=True, dir_okay=False)
    ] = None,
    within: common.Within = None,
    bucket: Annotated[
        Literal["train", "valid", "test", "all"] | None, typer.Option(show_default="valid; all with --names")
    ] = None,
    names: Annotated[
        Path | None, typer.Option(help="Only these theorems: JSONL with a `name` each.", exists=True, dir_okay=False)
    ] = None,
    sample: Annotated[int | None, typer.Option(min=1, help="Try this many, drawn at random.")] = None,
    states: Annotated[bool, typer.Option("--states", help="Try a goal from the middle of each proof.")] = False,
    selector: Annotated[
        Texts,
        typer.Option("--selector", "-s", help="A model, `truth` or `naive-truth`. Repeatable.", show_default="shipped"),
    ] = None,
    setting: Annotated[
        Texts, typer.Option("--set", help="An option of `hammer`, as NAME=VALUE or NAME=VALUE,VALUE. Repeatable.")
    ] = None,
    tactic: Annotated[Texts, typer.Option(help="A plain tactic to measure too. Repeatable.")] = None,
    hammer: Annotated[bool, typer.Option(help="Measure `hammer`.")] = True,
    more_imports: common.MoreImports = None,
    seconds: Annotated[int, typer.Option(min=1, max=3600, help="The limit for each trial.")] = 10,
    deterministic: Annotated[bool, typer.Option("--deterministic", help="Run `hammer` in that mode.")] = False,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1)] = 0,
    source: common.SourceFolders = None,
    option: common.LeanOptions = None,
    jobs: common.HammerJobs = 1,
    scheduler: common.Scheduler = None,
) -> None:
    """Try `hammer` and other tactics on theorems, each in the environment just before it. The kernel decides."""
    from mallet.bench.contenders import Contender, hammers, read_sweep
    from mallet.bench.report import write_report
    from mallet.bench.results import Conditions, Results
    from mallet.bench.summary import Summary
    from mallet.bench.theorems import SEVERAL_TACTICS, draw, of_library, of_problems, only_named
    from mallet.bench.trials import try_all
    from mallet.lean.sources import Sources
    from mallet.pool import open_pool
    from mallet.select.library import Library

    if bool(modules) == bool(problems):
        raise typer.BadParameter("give either modules or --problems")
    named = hammers(selector or ["shipped"], read_sweep(setting or []), seed if deterministic else None) * hammer
    named += [Contender(label=text, tactic=text) for text in map(str.strip, tactic or []) if text]
    if not (contenders := list({contender.label: contender for contender in named}.values())):
        raise typer.BadParameter("--no-hammer needs a --tactic")
    sources = Sources(source, common.parse_options(option))
    results = Results(out, Conditions(seconds=seconds, states=states, imports=more_imports or []))
    if modules:
        bucket, text_has = bucket or ("all" if names else "valid"), SEVERAL_TACTICS if states else None
        theorems = list(
            of_library(Library.load(modules), within, sources, None if bucket == "all" else bucket, text_has)
        )
    elif problems:
        theorems = of_problems(problems, sources, out / "problems")
    if not (theorems := draw(only_named(theorems, names) if names else theorems, sample, seed)):
        raise MalletError("There is no theorem to try. Name more modules, or give --bucket all.")
    with open_pool(jobs, scheduler) as pool:
        unfinished = try_all(pool, sources.toolchain, results, theorems, contenders)
    if (summary := Summary(results, theorems, contenders)).goals:
        write_report(summary, out)
        for table in (summary.rates(), summary.causes()):
            print_markdown(table)
            print()
        print(f"{len(summary.goals)} goals; 95% intervals in brackets. The report is {out / 'report.html'}.")
    if unfinished:
        raise unfinished
    if not summary.goals:
        raise MalletError("None of these theorems gives a goal. Try more of them, or leave out --states.")
