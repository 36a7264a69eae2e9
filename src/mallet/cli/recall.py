"""`mallet recall`."""

import random
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from mallet.cache import cache_folder, write_atomically
from mallet.cli.common import Modules, Within, embed_library, load_library, print_markdown, progress_bar
from mallet.errors import needing_extra

if TYPE_CHECKING:
    from mallet.select.recall import Report


def print_table(report: "Report") -> None:
    ks = [recall.k for recall in report.scores[0].recalls]
    rows = [["Selector", *(f"recall@{k}" for k in ks), "Training (CPU)", "Query"]]
    for score in report.scores:
        recalls = [f"{each.mean:.1f}% ({each.low:.1f}–{each.high:.1f})" for each in score.recalls]
        training = "" if score.training_seconds is None else f"{score.training_seconds / 60:.1f} min"
        rows.append([score.selector, *recalls, training, f"{score.median_millis:.1f} ms"])
    print_markdown(rows)
    print(f"\n{report.theorems} theorems of the {report.bucket} bucket; 95% intervals in brackets.")


def draw(report: "Report", path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 4.5), layout="constrained")
    axes = figure.add_subplot()
    for index, score in enumerate(report.scores):
        ks, means, lows, highs = zip(*((r.k, r.mean, r.low, r.high) for r in score.recalls), strict=True)
        (line,) = axes.plot(ks, means, "o-" if index < 10 else "s--", label=score.selector.replace("$", r"\$"))
        axes.fill_between(ks, lows, highs, color=line.get_color(), alpha=0.15)
    axes.set_xscale("log", base=2)
    axes.set_xticks(ks, map(str, ks))
    axes.set(xlabel="Premises selected", ylabel="Recall (%)", title=f"{report.theorems} {report.bucket} theorems")
    figure.legend(loc="outside right upper")
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path)


def recall(
    modules: Modules,
    selector: Annotated[
        list[str] | None,
        typer.Option("--selector", "-s", help="A model's name or path. Repeatable.", show_default="shipped"),
    ] = None,
    within: Within = None,
    bucket: Literal["train", "valid", "test"] = "valid",
    k: Annotated[list[int] | None, typer.Option("-k", min=1, help="Repeatable.", show_default="16, 32")] = None,
    sample: Annotated[int | None, typer.Option(min=1, help="Measure on this many theorems.")] = None,
    json: Annotated[Path | None, typer.Option(help="Also write the figures here.", dir_okay=False)] = None,
    plot: Annotated[Path | None, typer.Option(help="Also draw them, as .png, .svg or .pdf.", dir_okay=False)] = None,
    seed: int = 0,
) -> None:
    """Measure how many of a proof's premises each selector finds, from just what precedes the theorem."""
    from mallet.select.models import load_selector
    from mallet.select.recall import Report, ask_all, scores_of

    if plot:
        if plot.suffix not in (".png", ".svg", ".pdf"):
            raise typer.BadParameter("must end in .png, .svg or .pdf", param_hint="--plot")
        with needing_extra("train"):
            import matplotlib  # noqa: F401
    ks = sorted(set(k or [16, 32]))
    selectors = {name: load_selector(name, cache_folder()) for name in selector or ["shipped"]}
    library = load_library(modules)
    theorems = [(module, row) for module in library.within(within or []) for row in library.bucket(module, bucket)]
    rows: dict[str, list[int]] = {}
    for module, row in random.Random(seed).sample(theorems, min(len(theorems), sample or len(theorems))):
        rows.setdefault(module, []).append(row)
    readers = [each.embeddings for each in selectors.values() if each.embeddings]
    for embeddings in readers:
        embed_library(library, embeddings, list(rows))
    states = {printing: library.opening_states(rows, printing) for printing in {each.printing for each in readers}}
    with progress_bar() as bar:
        asked = bar.track(rows.items(), description="Selecting")
        questions = (question for module, own in asked for question in library.questions(module, own))
        answers = ask_all(list(selectors.values()), questions, states, ks)
    scores = scores_of(selectors, answers, ks, seed)
    report = Report(modules=modules, bucket=bucket, theorems=len(answers.recalls), scores=scores)
    print_table(report)
    if json:
        write_atomically(json, report.model_dump_json(indent=1).encode())
    if plot:
        draw(report, plot)
