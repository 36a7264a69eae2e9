"""`mallet bench`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from mallet.cache import write_atomically
from mallet.cli.common import (
    LeanOptions,
    MoreImports,
    ResultsFolder,
    Scheduler,
    SourceFolders,
    Within,
    parse_options,
    print_markdown,
    warn,
)
from mallet.cli.trials import draw, library_theorems, try_all
from mallet.errors import MalletError

if TYPE_CHECKING:
    from mallet.bench.theorems import Theorem

Texts = list[str] | None


def choose(theorems: "list[Theorem]", names: Path | None, sample: int | None, seed: int) -> "list[Theorem]":
    from mallet.bench.theorems import read_names

    if names:
        wanted = dict.fromkeys(read_names(names))
        theorems = [theorem for theorem in theorems if theorem.name in wanted]
        found = {theorem.name for theorem in theorems}
        if absent := [name for name in wanted if name not in found]:
            warn(f"{len(absent)} of the names, such as {absent[0]}, are not among the theorems that can be tried.")
    if not theorems:
        raise MalletError("There is no theorem to try. Name more modules, or give --bucket all.")
    return draw(theorems, sample, seed)


def bench(
    out: ResultsFolder,
    modules: Annotated[Texts, typer.Argument(help="Modules on LEAN_PATH. What they import is included.")] = None,
    problems: Annotated[
        Path | None, typer.Option(help="Instead of modules: problems in miniCTX's JSONL.", exists=True, dir_okay=False)
    ] = None,
    within: Within = None,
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
    more_imports: MoreImports = None,
    seconds: Annotated[int, typer.Option(min=1, max=3600, help="The limit for each trial.")] = 10,
    deterministic: Annotated[bool, typer.Option("--deterministic", help="Run `hammer` in that mode.")] = False,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1)] = 0,
    source: SourceFolders = None,
    option: LeanOptions = None,
    jobs: Annotated[int, typer.Option(min=1, help="How many Leans run at once. Each `hammer` takes all cores.")] = 1,
    scheduler: Scheduler = None,
) -> None:
    """Try `hammer` and other tactics on theorems, each in the environment just before it. The kernel decides."""
    from mallet.bench.contenders import Contender, hammers, read_sweep
    from mallet.bench.report import render, render_plot
    from mallet.bench.results import Results, Rules
    from mallet.bench.summary import Summary
    from mallet.bench.theorems import SEVERAL_TACTICS, of_problems
    from mallet.lean.sources import Sources
    from mallet.lean.toolchain import Toolchain
    from mallet.pool import open_pool

    if bool(modules) == bool(problems):
        raise typer.BadParameter("give either modules or --problems")
    named = hammers(selector or ["shipped"], read_sweep(setting or []), seed if deterministic else None) * hammer
    named += [Contender(label=text, tactic=text) for text in map(str.strip, tactic or []) if text]
    if not (contenders := list({contender.label: contender for contender in named}.values())):
        raise typer.BadParameter("--no-hammer needs a --tactic")
    toolchain = Toolchain.from_environment()
    sources = Sources(toolchain, source or [], parse_options(option or []))
    results = Results(out, Rules(seconds=seconds, states=states, imports=more_imports or []))
    if problems:
        theorems = of_problems(problems, sources, out / "problems", warn)
    else:
        bucket = bucket or ("all" if names else "valid")
        text_has = SEVERAL_TACTICS if states else None
        theorems = library_theorems(modules or [], within, sources, None if bucket == "all" else bucket, text_has)
    theorems = choose(theorems, names, sample, seed)
    with open_pool(jobs, scheduler) as pool:
        unfinished = try_all(pool, toolchain, results, theorems, contenders)
    if (summary := Summary(results, theorems, contenders)).goals:
        write_atomically(out / "report.html", render(summary).encode())
        write_atomically(out / "progress.svg", render_plot(summary).encode())
        for table in (summary.rates(), summary.causes()):
            print_markdown(table)
            print()
        print(f"{len(summary.goals)} goals; 95% intervals in brackets. The report is {out / 'report.html'}.")
    if unfinished:
        raise unfinished
    if not summary.goals:
        raise MalletError("None of these theorems gives a goal. Try more of them, or leave out --states.")
