"""How many of a proof's premises a selector finds."""

import random
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel

from mallet.arrays import Array
from mallet.cache import cache_folder
from mallet.console import track
from mallet.errors import MalletError
from mallet.index.split import Bucket
from mallet.select.library import Library
from mallet.select.models import load_selector

RESAMPLES = 2000


class Recall(BaseModel):
    k: int
    #: Percentages: the mean over theorems, and its 95% bootstrap interval.
    mean: float
    low: float
    high: float


class Score(BaseModel):
    selector: str
    recalls: list[Recall]
    training_seconds: float | None
    median_millis: float


class Report(BaseModel):
    format: Literal["mallet-recall"] = "mallet-recall"
    version: Literal[1] = 1
    modules: list[str]
    bucket: str
    theorems: int
    scores: list[Score]


def _summarise(k: int, recalls: Array, seed: int) -> Recall:
    chance = np.random.default_rng(seed)
    means = [chance.choice(recalls, len(recalls)).mean() for _ in range(RESAMPLES)]
    low, high = 100 * np.quantile(means, [0.025, 0.975])
    return Recall(k=k, mean=100 * recalls.mean(), low=low, high=high)


def measure(
    modules: list[str],
    within: list[str],
    bucket: Bucket,
    models: list[str],
    ks: list[int],
    sample: int | None,
    seed: int,
) -> Report:
    selectors, library = {name: load_selector(name, cache_folder()) for name in models}, Library.load(modules)
    theorems = [(module, row) for module in library.within(within) for row in library.bucket(module, bucket)]
    rows: dict[str, list[int]] = {}
    for module, row in random.Random(seed).sample(theorems, min(len(theorems), sample or len(theorems))):
        rows.setdefault(module, []).append(row)
    encoders = [each.embeddings for each in selectors.values() if each.embeddings]
    for embeddings in encoders:
        library.embed(embeddings, rows)
    states = {printing: library.opening_states(rows, printing) for printing in {each.printing for each in encoders}}
    recalls, seconds = defaultdict(list), defaultdict(list)
    for module in track("Selecting", rows):
        for theorem, question in library.questions(module, rows[module]):
            assert question.truth is not None
            for name, selector in selectors.items():
                state = states[selector.embeddings.printing].get(theorem, "") if selector.embeddings else ""
                start = time.perf_counter()
                found = selector.rank(replace(question, state=state), max(ks)).positions
                seconds[name].append(time.perf_counter() - start)
                recalls[name].append([np.isin(question.truth, found[:k]).mean() for k in ks])
    if not recalls:
        raise MalletError("No theorem of this bucket has a premise. Name more modules, or another bucket.")
    scores = [
        Score(
            selector=name,
            recalls=[_summarise(k, own, seed) for k, own in zip(ks, np.transpose(recalls[name]), strict=True)],
            training_seconds=selector.training_seconds,
            median_millis=1000 * float(np.median(seconds[name])),
        )
        for name, selector in selectors.items()
    ]
    return Report(modules=modules, bucket=bucket, theorems=len(recalls[models[0]]), scores=scores)


def table_of(report: Report) -> list[list[str]]:
    ks = [recall.k for recall in report.scores[0].recalls]
    rows = [["Selector", *(f"recall@{k}" for k in ks), "Training (CPU)", "Query"]]
    for score in report.scores:
        recalls = [f"{each.mean:.1f}% ({each.low:.1f}–{each.high:.1f})" for each in score.recalls]
        training = "" if score.training_seconds is None else f"{score.training_seconds / 60:.1f} min"
        rows.append([score.selector, *recalls, training, f"{score.median_millis:.1f} ms"])
    return rows


def plot_recall(report: Report, path: Path) -> None:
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
