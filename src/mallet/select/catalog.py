"""Every declaration that the engine has met, in one table that only grows.

Two versions of a module, or two unrelated projects, may stand side by side in it. A `Scope` says
which rows a goal can see.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mallet.arrays import Array, Growing, GrowingRagged, Ragged, spans
from mallet.index.facts import COLUMNS, ID_SHIFT, Facts


@dataclass(frozen=True)
class _Postings:
    """An inverted index, from features to theorems, for one stretch of rows."""

    features: Array
    rows: Ragged
    start: int


class Numbering:
    """Gives small, dense numbers to hashes."""

    def __init__(self) -> None:
        self._numbers: dict[int, int] = {}

    def __len__(self) -> int:
        return len(self._numbers)

    def __call__(self, keys: Array) -> Array:
        numbers = self._numbers
        return np.array([numbers.setdefault(key, len(numbers)) for key in keys.tolist()], np.int32)

    def known(self, keys: Array) -> Array:
        """Looks up without adding. An unknown hash gets a number that is not in use."""
        return np.array([self._numbers.get(key, len(self)) for key in keys.tolist()], np.int32)


class Catalog:
    def __init__(self) -> None:
        self.names: list[str] = []
        self.numbering = Numbering()
        self._columns = {name: Growing(np.empty(0, dtype)) for name, dtype in COLUMNS.items()}
        # Dense numbers for the name, its last component and its namespace; and the module's first row.
        for name in ("key_id", "suffix_id", "space_id", "module"):
            self._columns[name] = Growing(np.empty(0, np.int32))
        self._features = GrowingRagged(np.int32)
        self._premises = GrowingRagged(np.int32)
        self._words = GrowingRagged(np.int32)
        self._postings: list[_Postings] = []
        self._posted = 0

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, column: str) -> Array:
        return self._columns[column].items

    @property
    def features(self) -> Ragged:
        return self._features.rows

    @property
    def premises(self) -> Ragged:
        """The `key_id` of each theorem that a row's proof uses."""
        return self._premises.rows

    @property
    def words(self) -> Ragged:
        return self._words.rows

    def add(self, facts: Facts) -> range:
        rows = range(len(self), len(self) + len(facts.names))
        self.names += facts.names
        for name in COLUMNS:
            self._columns[name].extend(facts.rows[name])
        for name in ("key", "suffix", "space"):
            self._columns[f"{name}_id"].extend(self.numbering(facts.rows[name]))
        self._columns["module"].extend(np.full(len(rows), rows.start))
        self._features.extend(facts.features)
        self._words.extend(facts.words)
        self._premises.extend(Ragged(self.numbering(facts.premises.values), facts.premises.offsets))
        return rows

    def update_postings(self) -> None:
        """Brings the inverted index up to date. Small stretches are merged, so that they stay few."""
        start = self._posted
        if start == len(self):
            return
        while self._postings and start - self._postings[-1].start <= 2 * (len(self) - start):
            start = self._postings.pop().start
        rows = start + np.flatnonzero(self["is_theorem"][start:])
        entries, owners = self.features.take(rows)
        pairs = np.sort((entries >> ID_SHIFT).astype(np.int64) << 32 | rows[owners])
        features = (pairs >> 32).astype(np.int32)
        firsts = np.flatnonzero(np.diff(features, prepend=-1))
        lists = Ragged(pairs.astype(np.int32), np.append(firsts, len(pairs)))
        self._postings.append(_Postings(features[firsts], lists, start))
        self._posted = len(self)

    def weigh(self, features: Array, weights: Array) -> Array:
        """For each row, the total weight of those of `features` that it has, if it is a theorem in the postings."""
        totals = np.zeros(len(self), np.float32)
        for postings in self._postings:
            if len(postings.features):
                places = np.searchsorted(postings.features, features).clip(max=len(postings.features) - 1)
                present = postings.features[places] == features
                starts, stops = postings.rows.offsets[[places[present], places[present] + 1]]
                lists = map(postings.rows.values.__getitem__, map(slice, starts.tolist(), stops.tolist()))
                rows = np.concatenate([starts[:0], *lists])
                np.add.at(totals, rows, np.repeat(weights[present], stops - starts))
        return totals


def rows_of(modules: Sequence[range]) -> Array:
    starts = np.array([module.start for module in modules], np.int64)
    return spans(starts, np.array([len(module) for module in modules], np.int64))
