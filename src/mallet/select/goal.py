"""A goal's features, and how near each visible theorem is to them."""

from functools import cached_property

import numpy as np

from mallet.arrays import Array, distinct, locate, top
from mallet.index.facts import ID_SHIFT, Kind, Zone, kinds_of, zones_of
from mallet.select.scope import View

# The most index entries that a query reads, so that its time hardly grows with the library.
POSTINGS_BUDGET = 120_000
# Tuned: the weight of an implied feature, which is only in the definition of one of the goal's symbols.
IMPLIED_WEIGHT = 0.25
# Marks an implied feature. It is a bit above all the zones.
IMPLIED = 32
TARGET = int(Zone.LEFT | Zone.RIGHT | Zone.CONCLUSION)
# Tuned: how many of the nearest theorems vote.
CROWD = 1536


class Goal:
    def __init__(self, view: View, entries: Array) -> None:
        self._view = view
        entries = entries[np.unique(entries >> ID_SHIFT, return_index=True)[1]]
        self.kinds, self.zones = kinds_of(entries), zones_of(entries)
        self.features = entries >> ID_SHIFT
        self.weights = view.rarity(self.features)
        self.mass = float(self.weights.sum()) + 1

        meant = view.catalog.features.take(view.definitions(self.features))[0]
        # A class that an instance brings may bring others in turn.
        classes = distinct(meant[kinds_of(meant) == Kind.ASSUMED_CLASS] >> ID_SHIFT)
        further = view.catalog.features.take(view.definitions(classes))[0]
        meant = np.concatenate([meant, further[kinds_of(further) == Kind.ASSUMED_CLASS]])
        implied = distinct(meant >> ID_SHIFT)
        self.implied = implied[locate(self.features, implied) < 0]

        extra_masses = np.bincount(view.extra_owners, view.rarity(view.extra_features), len(view.extras)) + 1
        self._masses = masses = np.concatenate([view.scope.mass, extra_masses], dtype=np.float32)
        #: Whether each feature is of the target. Pairs are left out, as they tie an operation to one type.
        self.is_aimed = (self.zones & TARGET > 0) & (self.kinds != Kind.PAIR)
        is_read = self._is_read(self.features, POSTINGS_BUDGET)
        aimed = self._overlap(self.features[self.is_aimed], is_read[self.is_aimed])
        self._direct = direct = aimed + self._overlap(self.features[~self.is_aimed], is_read[~self.is_aimed])
        self._wider = wider = self._overlap(self.implied, self._is_read(self.implied, POSTINGS_BUDGET // 4))
        norms = np.sqrt(masses * self.mass)
        #: These three have a figure for each of the view's theorems. `aim` is the target's part of the cosine.
        self.cosine: Array = direct / norms
        self.aim: Array = aimed / norms
        self.coverage = self._coverage(IMPLIED_WEIGHT * wider)
        #: The positions of the theorems most like the goal, nearest first.
        self.nearest = top(self.cosine, CROWD)

    @cached_property
    def unfolded(self) -> Array:
        """The cosine of each theorem with what the goal's definitions say."""
        cosines: Array = self._wider / np.sqrt(self._masses * (self._view.rarity(self.implied).sum() + 1))
        return cosines

    def coverage_with(self, features: Array, shares: Array) -> Array:
        """The `coverage` of a goal that also had each of these other `features` in part."""
        return self._coverage(self._overlap(features, self._is_read(features, POSTINGS_BUDGET), shares))

    def _coverage(self, more: Array) -> Array:
        coverage: Array = (self._direct + more) / (self._masses + 20)
        return coverage

    def _is_read(self, features: Array, budget: int) -> Array:
        """Whether each feature is among the rarest, whose postings the budget covers."""
        frequency, is_read = self._view.scope.frequency.take(features), np.empty(len(features), bool)
        rarest = frequency.argsort(kind="stable")
        is_read[rarest] = frequency.take(rarest).cumsum() <= budget
        return is_read

    def _overlap(self, features: Array, is_read: Array, shares: Array | float = 1) -> Array:
        """For each of the view's theorems, the total rarity of the `features` that it has, each times its share."""
        view, totals = self._view, np.zeros(len(self._view.catalog), np.float32)
        weights = (view.rarity(features) * shares).astype(np.float32)
        view.catalog.weigh(features[is_read], weights[is_read], totals)
        overlap = totals.take(view.theorems)
        shared = np.append(weights, 0).take(locate(features, view.extra_features))
        overlap[len(view.scope.theorems) :] = np.bincount(view.extra_owners, shared, len(view.extras))
        return overlap

    def marks(self, features: Array) -> Array:
        """For each of `features`, its zones in the goal; `IMPLIED` if it is only implied; else zero."""
        known = np.concatenate([self.zones, np.full(len(self.implied), IMPLIED), [0]])
        marks: Array = known.take(locate(np.concatenate([self.features, self.implied]), features))
        return marks
