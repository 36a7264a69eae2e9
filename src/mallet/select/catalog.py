"""Every declaration that the engine has met, in one table that only grows.

Two versions of a module, or two unrelated projects, may stand side by side in it. A `Scope` says
which rows a goal can see.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from mallet.arrays import Array, Growing, GrowingRagged, Numbering, Ragged, spans
from mallet.index.facts import COLUMNS, FEATURE_COUNT, ID_SHIFT, LISTS, ROW, Facts


@dataclass(frozen=True)
class _Postings:
    """An inverted index, from features to theorems, for one stretch of rows."""

    features: Array
    rows: Ragged
    start: int


class Catalog:
    def __init__(self) -> None:
        self.names: list[str] = []
        self.numbering = Numbering()
        self._columns = {name: Growing(np.empty(0, dtype)) for name, dtype in COLUMNS.items()}
        # Dense numbers for the name, its last component and its namespace; and the module's first row.
        for name in ("key_id", "suffix_id", "space_id", "module"):
            self._columns[name] = Growing(np.empty(0, np.int32))
        self._lists = {name: GrowingRagged(np.int32) for name in LISTS}
        self._postings: list[_Postings] = []
        self._posted = 0

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, column: str) -> Array:
        return self._columns[column].items

    @property
    def features(self) -> Ragged:
        return self._lists["features"].rows

    @property
    def premises(self) -> Ragged:
        """The `key_id` of each theorem that a row's proof uses."""
        return self._lists["premises"].rows

    @property
    def definitions(self) -> Ragged:
        """The symbols of the bundled definitions that a row's proof has and its statement has not."""
        return self._lists["definitions"].rows

    @property
    def words(self) -> Ragged:
        return self._lists["words"].rows

    def add(self, modules: Sequence[Facts]) -> list[range]:
        """The rows of each module. Many at once are much faster than one by one."""
        if not modules:
            return []
        bounds = np.cumsum([len(self), *(len(facts.names) for facts in modules)])
        rows = np.frombuffer(b"".join(facts.rows.data for facts in modules), ROW)
        self.names += [name for facts in modules for name in facts.names]
        for name in COLUMNS:
            self._columns[name].extend(rows[name])
        for name in ("key", "suffix", "space"):
            self._columns[f"{name}_id"].extend(self.numbering(rows[name]))
        self._columns["module"].extend(np.repeat(bounds[:-1], np.diff(bounds)))
        shortened: dict[str, Callable[[Array], Array]]
        shortened = {"premises": self.numbering, "definitions": lambda keys: keys % FEATURE_COUNT}
        for name, lists in self._lists.items():
            more = Ragged.joined([getattr(facts, name) for facts in modules])
            lists.extend(Ragged(shortened[name](more.values), more.offsets) if name in shortened else more)
        return [range(*pair) for pair in pairwise(bounds.tolist())]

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
