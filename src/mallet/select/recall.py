"""How many of a proof's premises a selector finds."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from pydantic import BaseModel

from mallet.arrays import Array
from mallet.errors import MalletError
from mallet.lean.toolchain import Printing
from mallet.select.selector import Question, Selector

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


@dataclass(frozen=True)
class Answers:
    """For each theorem and selector: the recall at each k, and the seconds that the query took."""

    recalls: Array
    seconds: Array


def ask_all(
    selectors: Sequence[Selector],
    questions: Iterable[tuple[str, Question]],
    states: dict[Printing, dict[str, str]],
    ks: Sequence[int],
) -> Answers:
    recalls, seconds = [], []
    for name, question in questions:
        assert question.truth is not None
        for selector in selectors:
            state = states[selector.embeddings.printing].get(name, "") if selector.embeddings else ""
            start = time.perf_counter()
            ranking = selector.rank(replace(question, state=state), max(ks))
            seconds.append(time.perf_counter() - start)
            recalls.append([np.isin(question.truth, ranking.positions[:k]).mean() for k in ks])
    if not recalls:
        raise MalletError("No theorem of this bucket has a premise. Name more modules, or another bucket.")
    return Answers(np.reshape(recalls, (-1, len(selectors), len(ks))), np.reshape(seconds, (-1, len(selectors))))


def summarise(k: int, recalls: Array, seed: int) -> Recall:
    chance = np.random.default_rng(seed)
    means = [chance.choice(recalls, len(recalls)).mean() for _ in range(RESAMPLES)]
    low, high = 100 * np.quantile(means, [0.025, 0.975])
    return Recall(k=k, mean=100 * recalls.mean(), low=low, high=high)


def scores_of(selectors: dict[str, Selector], answers: Answers, ks: Sequence[int], seed: int) -> list[Score]:
    return [
        Score(
            selector=name,
            recalls=[summarise(k, answers.recalls[:, index, place], seed) for place, k in enumerate(ks)],
            training_seconds=selector.training_seconds,
            median_millis=1000 * float(np.median(answers.seconds[:, index])),
        )
        for index, (name, selector) in enumerate(selectors.items())
    ]
