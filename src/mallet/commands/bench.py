"""`mallet bench`."""

import random
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from mallet.cache import write_atomically
from mallet.commands.common import (
    LeanOptions,
    Scheduler,
    SourceFolders,
    Within,
    load_library,
    parse_options,
    print_markdown,
    progress_bar,
    warn,
)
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
    # A shuffle, so that a larger sample holds a smaller one and can resume it.
    kept = set(random.Random(seed).sample(theorems, len(theorems))[:sample])
    return [theorem for theorem in theorems if theorem in kept]


def bench(
    out: Annotated[Path, typer.Option(help="The results' folder. A run that is there is resumed.", file_okay=False)],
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
        Texts, typer.Option("--selector", "-s", help="A model, or `truth`. Repeatable.", show_default="shipped")
    ] = None,
    setting: Annotated[
        Texts, typer.Option("--set", help="An option of `hammer`, as NAME=VALUE or NAME=VALUE,VALUE. Repeatable.")
    ] = None,
    tactic: Annotated[Texts, typer.Option(help="A plain tactic to measure too. Repeatable.")] = None,
    hammer: Annotated[bool, typer.Option(help="Measure `hammer`.")] = True,
    more_imports: Annotated[Texts, typer.Option("--import", help="Import this in every file. Repeatable.")] = None,
    seconds: Annotated[int, typer.Option(min=1, max=3600, help="The limit for each trial.")] = 10,
    deterministic: Annotated[bool, typer.Option("--deterministic", help="Run `hammer` in that mode.")] = False,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1)] = 0,
    source: SourceFolders = None,
    option: LeanOptions = None,
    jobs: Annotated[int, typer.Option(min=1, help="How many Leans run at once. Each `hammer` takes all cores.")] = 1,
    scheduler: Scheduler = None,
) -> None:
    """Try `hammer` and other tactics on theorems, each in the environment just before it. The kernel decides."""
    from mallet.bench import theorems as finding
    from mallet.bench.contenders import Contender, hammers, read_sweep
    from mallet.bench.report import render
    from mallet.bench.results import Results, Rules
    from mallet.bench.summary import Summary
    from mallet.bench.trials import try_file
    from mallet.corpus.toolchain import Toolchain
    from mallet.dataset.sources import Sources
    from mallet.pool import open_pool, run_all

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
        theorems = finding.of_problems(problems, sources, out / "problems")
    else:
        library, bucket = load_library(modules or []), bucket or ("all" if names else "valid")
        # Unless told otherwise, a project's own theorems are meant, and not those of all that it imports.
        own = library.within(within or [module.partition(".")[0] for module in library.roots])
        theorems = list(finding.of_library(library, own, sources, None if bucket == "all" else bucket, states))
    theorems = choose(theorems, names, sample, seed)

    files: dict[str, list[Theorem]] = {}
    for theorem in theorems:
        files.setdefault(theorem.source.file, []).append(theorem)
    work, failures = [partial(try_file, toolchain, results, own, contenders) for own in files.values()], 0
    with open_pool(jobs, scheduler) as pool, progress_bar() as bar:
        for _, failure in bar.track(run_all(pool, work), len(work), description="Files"):
            if failure:
                warn(failure)
                failures += 1
    if (summary := Summary(results, theorems, contenders)).goals:
        write_atomically(out / "report.html", render(summary).encode())
        for table in (summary.rates(), summary.causes()):
            print_markdown(table)
            print()
        print(f"{len(summary.goals)} goals; 95% intervals in brackets. The report is {out / 'report.html'}.")
    if failures:
        raise MalletError(f"{failures} of {len(files)} files were not finished. Put that right, and run this again.")
    if not summary.goals:
        raise MalletError("None of these theorems gives a goal. Try more of them, or leave out --states.")
