"""What the families of signals share."""

import numpy as np

from mallet.arrays import Array, locate
from mallet.index.facts import ID_SHIFT, kinds_of, zones_of
from mallet.select.candidates import Candidates
from mallet.select.goal import IMPLIED, Goal
from mallet.select.scope import View, rarity

#: For each signal, one figure for each candidate.
Signals = dict[str, Array]


def share(part: Array, whole: Array) -> Array:
    """A ratio, or -1 where there is no whole."""
    return np.where(whole > 0, part / np.maximum(whole, 1e-9), -1)


def rank_of(scores: Array) -> Array:
    """How many of `scores` are higher than each."""
    order, ranks = (-scores).argsort(), np.empty(len(scores), np.intp)
    ordered = -scores.take(order)
    ranks[order] = ordered.searchsorted(ordered)
    return ranks


def scored(name: str, scores: Array) -> Signals:
    relative = scores / (scores.max(initial=0) + 1e-6)
    return {name: scores, f"{name}_rank": rank_of(scores), f"{name}_relative": relative}


class Case:
    """What signals are computed from: a goal, its candidates with their features end to end, and the signals so far."""

    def __init__(self, view: View, goal: Goal, found: Candidates) -> None:
        self.view, self.goal, self.found, self.count = view, goal, found, len(found.positions)
        self.rows = view.theorems.take(found.positions)
        self.signals: Signals = {}
        entries, self.owners = view.catalog.features.take(self.rows)
        entries = entries.astype(np.intp)
        self.features, self.kinds, self.zones = entries >> ID_SHIFT, kinds_of(entries), zones_of(entries)
        self.marks = goal.marks(self.features)
        self.weights = rarity(view.scope.frequency.take(self.features), len(view.theorems)).astype(float)
        self.shared = (self.marks & ~IMPLIED > 0).nonzero()[0]
        self.weights[self.shared] = goal.weights.take(locate(goal.features, self.features.take(self.shared)))
        self.mass = self.total(self.weights) + 1

    def total(self, weights: Array, among: Array | slice = slice(None)) -> Array:
        return np.bincount(self.owners[among], weights[among], self.count)

    def table(self, classes: Array, width: int, among: Array | slice = slice(None)) -> Array:
        """Sums the weights by class and candidate."""
        cells = classes[among] * self.count + self.owners[among]
        return np.bincount(cells, self.weights[among], width * self.count).reshape(width, self.count)
