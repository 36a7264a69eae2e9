"""The commands that measure: `bench`, `export` and `recall`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from mallet.cache import write_atomically
from mallet.cli import common
from mallet.console import print_markdown
from mallet.errors import MalletError, needing_extra

app = typer.Typer()
Texts = list[str] | None


@app.command()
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
    anywhere: Annotated[bool, typer.Option("--anywhere", help="Like --states, but at any tactic.")] = False,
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
    from mallet.bench.theorems import ANY_TACTIC, SEVERAL_TACTICS, draw, of_library, of_problems, only_named
    from mallet.bench.trials import try_all
    from mallet.pool import open_pool
    from mallet.select.library import Library

    if bool(modules) == bool(problems):
        raise typer.BadParameter("give either modules or --problems")
    named = hammers(selector or ["shipped"], read_sweep(setting or []), seed if deterministic else None) * hammer
    named += [Contender(label=text, tactic=text) for text in map(str.strip, tactic or []) if text]
    if not (contenders := list({contender.label: contender for contender in named}.values())):
        raise typer.BadParameter("--no-hammer needs a --tactic")
    sources = common.sources(source, option)
    results = Results(
        out, Conditions(seconds=seconds, states=states or anywhere, anywhere=anywhere, imports=more_imports or [])
    )
    if problems:
        theorems = of_problems(problems, sources, out / "problems")
    else:
        bucket = bucket or ("all" if names else "valid")
        text_has = ANY_TACTIC if anywhere else SEVERAL_TACTICS if states else None
        library = Library.load(modules or [])
        theorems = list(of_library(library, within, sources, None if bucket == "all" else bucket, text_has))
    if not (theorems := draw(only_named(theorems, names) if names else theorems, sample, seed)):
        raise MalletError("There is no theorem to try. Name more modules, or give --bucket all.")
    with open_pool(jobs, scheduler) as pool:
        unfinished = try_all(pool, sources.toolchain, results, theorems, contenders)
    if (summary := Summary(results, theorems, contenders)).goals:
        write_report(summary, out)
        for label, table in summary.rules().items():
            print(f"The rules of {label}:\n")
            print_markdown(table)
            print()
        for table in (summary.rates(), summary.causes()):
            print_markdown(table)
            print()
        print(f"{len(summary.goals)} goals; 95% intervals in brackets. The report is {out / 'report.html'}.")
    if unfinished:
        raise unfinished
    if not summary.goals:
        raise MalletError("None of these theorems gives a goal. Try more of them, or leave out --states.")


@app.command()
def export(
    module: Annotated[str, typer.Argument(help="The built module that declares the theorem.")],
    theorem: Annotated[str, typer.Argument(help="Its full name.")],
    dialect: Annotated[
        Literal["th0", "tff0", "smt", "smt-ho"], typer.Option("--format", help="TPTP's TH0 or TFF0, or SMT-LIB.")
    ] = "th0",
    premises: Annotated[int, typer.Option(min=0, help="How many are selected.")] = 32,
    source: common.SourceFolders = None,
    option: common.LeanOptions = None,
) -> None:
    """Print a theorem as a problem for a prover: its negation, and premises from what precedes it."""
    from mallet.bench.export import export_problem

    print(export_problem(common.sources(source, option), module, theorem, dialect, premises), end="")


@app.command()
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
