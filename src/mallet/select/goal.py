"""A goal's features, and how near each visible theorem is to them."""

import numpy as np

from mallet.arrays import Array
from mallet.corpus.facts import FEATURE_COUNT, ID_SHIFT, Kind, kinds_of, zones_of
from mallet.select.scope import View

# The most index entries that a query reads, so that its time hardly grows with the library.
POSTINGS_BUDGET = 120_000
# Tuned: what a feature counts for when it is only in the definition of one of the goal's symbols.
IMPLIED_WEIGHT = 0.25
# A mark above all the zones.
IMPLIED = 32


class Goal:
    def __init__(self, view: View, entries: Array) -> None:
        entries = entries[np.unique(entries >> ID_SHIFT, return_index=True)[1]]
        self.kinds, self.zones = kinds_of(entries), zones_of(entries)
        self.features = entries >> ID_SHIFT
        self.weights = view.rarity(self.features)
        self.mass = float(self.weights.sum()) + 1
        symbols = self.features[(self.kinds == Kind.SYMBOL) | (self.kinds == Kind.ASSUMED_CLASS)]
        self.implied = np.setdiff1d(view.meanings(symbols) >> ID_SHIFT, self.features)

        local_weights = view.rarity(view.local_features)
        local_count = len(view.local_theorems)
        masses = np.concatenate(
            [view.scope.mass, np.bincount(view.local_owners, local_weights, local_count) + 1]
        )

        def overlap(features: Array, budget: int) -> Array:
            frequency = view.scope.frequency[features]
            rarest = np.argsort(frequency, kind="stable")
            kept = features[rarest[np.cumsum(frequency[rarest]) <= budget]]
            imported = view.catalog.overlap(kept, view.rarity(kept), view.scope.size)[view.scope.theorems]
            shared = np.isin(view.local_features, features, kind="table") * local_weights
            return np.concatenate([imported, np.bincount(view.local_owners, shared, local_count)])

        direct = overlap(self.features, POSTINGS_BUDGET)
        wider = direct + IMPLIED_WEIGHT * overlap(self.implied, POSTINGS_BUDGET // 4)
        #: Each of these has one figure for each of the view's theorems.
        self.cosine: Array = (direct / np.sqrt(masses * self.mass)).astype(np.float32)
        self.coverage: Array = (wider / (masses + 20)).astype(np.float32)

    def marks(self) -> Array:
        """For every feature, its zones in the goal; `IMPLIED` if a definition brings it; else zero."""
        marks = np.zeros(FEATURE_COUNT, np.uint8)
        marks[self.implied] = IMPLIED
        marks[self.features] = self.zones
        return marks
