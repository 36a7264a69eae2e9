"""A goal's features, and how near each visible theorem is to them."""

import numpy as np

from mallet.arrays import Array, locate, top
from mallet.index.facts import FEATURE_COUNT, ID_SHIFT, Kind, kinds_of, zones_of
from mallet.select.scope import View

# The most index entries that a query reads, so that its time hardly grows with the library.
POSTINGS_BUDGET = 120_000
# Tuned: the weight of an implied feature, which is only in the definition of one of the goal's symbols.
IMPLIED_WEIGHT = 0.25
# Marks an implied feature. It is a bit above all the zones.
IMPLIED = 32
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
        classes = np.unique(meant[kinds_of(meant) == Kind.ASSUMED_CLASS] >> ID_SHIFT)
        further = view.catalog.features.take(view.definitions(classes))[0]
        meant = np.concatenate([meant, further[kinds_of(further) == Kind.ASSUMED_CLASS]])
        self.implied = np.setdiff1d(meant >> ID_SHIFT, self.features)

        self._extra_weights = view.rarity(view.extra_features)
        extra_masses = np.bincount(view.extra_owners, self._extra_weights, len(view.extras)) + 1
        masses = np.concatenate([view.scope.mass, extra_masses], dtype=np.float32)
        direct = self._overlap(self.features, POSTINGS_BUDGET)
        wider = direct + IMPLIED_WEIGHT * self._overlap(self.implied, POSTINGS_BUDGET // 4)
        #: These two have a figure for each of the view's theorems.
        self.cosine: Array = direct / np.sqrt(masses * self.mass)
        self.coverage: Array = wider / (masses + 20)
        #: The positions of the theorems most like the goal, nearest first.
        self.nearest = top(self.cosine, CROWD)

    def _overlap(self, features: Array, budget: int) -> Array:
        """For each of the view's theorems, the total rarity of the `features` that it has."""
        view, scope = self._view, self._view.scope
        frequency = scope.frequency[features]
        rarest = np.argsort(frequency, kind="stable")
        kept = features[rarest[np.cumsum(frequency[rarest]) <= budget]]
        imported = view.catalog.weigh(kept, view.rarity(kept)).take(scope.theorems)
        shared = (locate(features, view.extra_features) >= 0) * self._extra_weights
        return np.concatenate([imported, np.bincount(view.extra_owners, shared, len(view.extras))], dtype=np.float32)

    def marks(self) -> Array:
        """For every feature, its zones in the goal; `IMPLIED` if it is only implied; else zero."""
        marks = np.zeros(FEATURE_COUNT, np.uint8)
        marks[self.implied] = IMPLIED
        marks[self.features] = self.zones
        return marks
