"""Fits the model of the search to logged searches: the chances and the cost of each move, and each goal's promise."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

import numpy as np
from pydantic import BaseModel
from pydantic.alias_generators import to_camel

from mallet.bench.results import Item, SearchLog, Verdict
from mallet.train.blind import fit_blind
from mallet.train.policy import fit_policy
from mallet.train.weights import Example, Weights, known_traits

#: All but the last are log-odds. The cost is the logarithm of the milliseconds.
OUTPUTS = ("closes", "opens", "leads", "cost")
# Tuned: after so many searches, it counts that a rule has never helped.
SEARCHES_IN_VAIN = 40
# Tuned: the reviews of one goal, and of its neighbours in the graph, say much the same.
REVIEW_WEIGHT = 0.4
# Tuned: a first run may take this multiple of what most useful runs took. With few of those, it keeps its budget.
BUDGET_QUANTILE, BUDGET_MARGIN, RUNS_FOR_BUDGET = 0.9, 1.4, 12
# Tuned: the least budgets. A step or an asking is seldom slow, so to stop one early would save nothing.
LEAST_TO_CLOSE, LEAST_TO_OPEN = 25, 150
#: The shares of the proofs that a search might wait for.
SHARES_KEPT = np.linspace(0.3, 0.9, 7)
#: As in `Mallet/Search/Priority.lean`.
DEFAULT_BUDGET = 600


class Priorities(BaseModel, alias_generator=to_camel, populate_by_name=True):
    """As `Stored` in `Mallet/Search/Model.lean`."""

    format: Literal["mallet-priorities"] = "mallet-priorities"
    version: Literal[2] = 2
    outcomes: Weights
    blind: Weights
    policy: Weights
    budgets: dict[str, int]
    after_step: float
    after_asking: float

    def render(self) -> bytes:
        """With a line for each trait, so that two fits can be compared."""
        text = json.dumps(self.model_dump(by_alias=True), ensure_ascii=False, separators=(",", ":"))
        return (text.replace("],", "],\n") + "\n").encode()


def _examples_in(log: SearchLog, keys: set[str]) -> Iterator[Example]:
    for item in log.items:
        if item.key in keys:
            won, weight = (item.verdict.won, item.verdict.weight) if item.verdict else (False, 0.0)
            targets = (item.closed, item.verdict is not None, won, item.millis)
            weights = (item.may_close, item.may_open and not item.closed, weight, 1.0)
            yield Example(log.goals[item.goal], item.traits, targets, weights)
    for review in log.reviews:
        if review.verdict.weight:
            targets = (False, False, review.verdict.won, 1.0)
            weights = (False, False, REVIEW_WEIGHT * review.verdict.weight, 0.0)
            yield Example(log.goals[review.goal], review.traits, targets, weights)


def _budgets(items: Sequence[Item], earlier: Mapping[str, int]) -> dict[str, int]:
    useful, opening = defaultdict(list), {item.key for item in items if item.may_open}
    for item in items:
        if item.closed or item.verdict:
            useful[item.key].append(item.work)
    budgets = dict(earlier)
    for key, works in useful.items():
        least = LEAST_TO_OPEN if key in opening else LEAST_TO_CLOSE
        floor = least if len(works) >= RUNS_FOR_BUDGET else earlier.get(key, DEFAULT_BUDGET)
        budgets[key] = max(floor, round(BUDGET_MARGIN * float(np.quantile(works, BUDGET_QUANTILE))))
    return dict(sorted(budgets.items()))


def _work_after(items: Sequence[Item], asks: bool, earlier: float) -> float:
    """The work that a proof takes after an item that leads to one, if the search gives up at the best moment."""
    won = Verdict(won=True, weight=1)
    works = [item.later for item in items if item.may_close != asks and item.verdict == won]
    if len(works) < RUNS_FOR_BUDGET:
        return earlier
    return round(float((np.quantile(works, SHARES_KEPT) / SHARES_KEPT).min()), 1)


def fit(libraries: Mapping[str, Sequence[SearchLog]], earlier: Priorities, afresh: bool, seed: int) -> Priorities:
    """Adapts `earlier` to the logs of each library, or else fits `afresh`, with none of its weights."""
    logs = [log for own in libraries.values() for log in own]
    items = [item for log in logs for item in log.items]
    # A rule that seldom ran and never came to anything was given no goal of its kind. It stays new, or as it was.
    searches = Counter(key for log in logs for key in {item.key for item in log.items})
    keys = {item.key for item in items if item.closed or item.verdict or searches[item.key] >= SEARCHES_IN_VAIN}
    lessons = [[list(_examples_in(log, keys)) for log in own] for own in libraries.values()]
    return Priorities(
        outcomes=earlier.outcomes.fitted(lessons, known_traits(lessons), afresh, seed),
        blind=fit_blind(lessons, earlier.blind, afresh, seed),
        policy=fit_policy(libraries, earlier.policy, afresh, seed),
        budgets=_budgets(items, {} if afresh and items else earlier.budgets),
        after_step=_work_after(items, False, earlier.after_step),
        after_asking=_work_after(items, True, earlier.after_asking),
    )
