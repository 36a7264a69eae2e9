"""What the families of signals share."""

import numpy as np

from mallet.arrays import Array
from mallet.index.facts import ID_SHIFT, kinds_of, zones_of
from mallet.select.goal import IMPLIED, Goal
from mallet.select.scope import View, rarity

#: For each signal, one figure for each candidate.
Signals = dict[str, Array]


def share(part: Array, whole: Array) -> Array:
    """A ratio, or -1 where there is no whole."""
    return np.where(whole > 0, part / np.maximum(whole, 1e-9), -1)


def rank_of(scores: Array) -> Array:
    """How many of `scores` are higher than each."""
    return np.searchsorted(np.sort(-scores), -scores)


class Statements:
    """The candidates' features, end to end."""

    def __init__(self, view: View, goal: Goal, positions: Array) -> None:
        entries, self.owners = view.catalog.features.take(view.theorems[positions])
        self.count = len(positions)
        self.features, self.kinds, self.zones = entries >> ID_SHIFT, kinds_of(entries), zones_of(entries)
        self.goal_marks = goal.marks()
        self.marks = self.goal_marks.take(self.features)
        self.weights = rarity(view.scope.frequency.take(self.features), len(view.theorems))
        self.shared = np.flatnonzero((self.marks > 0) & (self.marks != IMPLIED))
        self.weights[self.shared] = goal.weights[np.searchsorted(goal.features, self.features[self.shared])]
        self.mass = self.total(self.weights) + 1

    def total(self, weights: Array, among: Array | slice = slice(None)) -> Array:
        return np.bincount(self.owners[among], weights[among], self.count)

    def table(self, classes: Array, width: int, among: Array | slice = slice(None)) -> Array:
        """Sums the weights by candidate and class."""
        cells = self.owners[among] * width + classes[among]
        return np.bincount(cells, self.weights[among], self.count * width).reshape(self.count, width)
