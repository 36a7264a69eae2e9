"""Every declaration that the engine has met, in one table that only grows.

Two versions of a module, or two unrelated projects, may stand side by side in it. A `Scope` says
which rows a goal can see.
"""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from mallet.arrays import Array, Growing, GrowingRagged, Numbering, Ragged, inverted, spans
from mallet.index.facts import COLUMNS, FEATURE_COUNT, ID_SHIFT, LISTS, NAMES, ROW, Facts

#: A stretch of so many rows is never sorted again. That would stall a query for a second, and double the memory.
LONG_STRETCH = 80_000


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
        self._posted, self._posting = 0, threading.Lock()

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
        # Last, as the rows now count for `update_postings`.
        self.names += [name for facts in modules for name in facts.names]
        return [range(*pair) for pair in pairwise(bounds.tolist())]

    def image(self) -> dict[str, Array]:
        """All that it holds, for `restore`."""
        self.update_postings()
        image = {name: self[name] for name in self._columns} | {"keys": self.numbering.keys.items}
        lists = {name: own.rows for name, own in self._lists.items()}
        for postings in self._postings:
            image[f"features {postings.start}"], lists[f"rows {postings.start}"] = postings.features, postings.rows
        for name, own in lists.items():
            image |= {f"{name} values": own.values, f"{name} offsets": own.offsets}
        starts = np.array([postings.start for postings in self._postings], np.int64)
        return image | {"starts": starts, "names": np.frombuffer(NAMES.dump_json(self.names), np.uint8)}

    def restore(self, image: Mapping[str, Array]) -> None:
        """Fills an empty catalog."""

        def ragged(name: str) -> Ragged:
            return Ragged(image[f"{name} values"], image[f"{name} offsets"])

        self.names = NAMES.validate_json(image["names"].tobytes())
        self.numbering.extend(image["keys"])
        for name, column in self._columns.items():
            column.extend(image[name])
        for name, lists in self._lists.items():
            lists.extend(ragged(name))
        starts, self._posted = image["starts"].tolist(), len(self)
        self._postings = [_Postings(image[f"features {start}"], ragged(f"rows {start}"), start) for start in starts]

    def update_postings(self, least: int = 1) -> None:
        """Brings the inverted index up to date, if it lacks at `least` so many rows. Short stretches are merged, so
        that they stay few. Other threads may add rows and read the index meanwhile."""
        with self._posting:
            start, stop, stretches = self._posted, len(self), list(self._postings)
            if stop - start < least:
                return
            while stretches and start - stretches[-1].start <= min(2 * (stop - start), LONG_STRETCH - 1):
                start = stretches.pop().start
            offsets = self.features.offsets[start : stop + 1]
            rows = np.arange(start, stop, dtype=np.int32).repeat(np.diff(offsets))
            of_theorems = self["is_theorem"][start:stop].repeat(np.diff(offsets))
            features = self.features.values[offsets[0] : offsets[-1]][of_theorems] >> ID_SHIFT
            if len(features):
                stretches.append(_Postings(*inverted(features, rows[of_theorems]), start))
            self._postings, self._posted = stretches, stop

    def weigh(self, features: Array, weights: Array, totals: Array) -> None:
        """Adds to `totals` the weight of those of `features` that each row has, if it is a theorem in the postings."""
        for postings in self._postings:
            places = postings.features.searchsorted(features)
            present = postings.features.take(places, mode="clip") == features
            starts, stops = postings.rows.offsets.take(places[present]), postings.rows.offsets[1:].take(places[present])
            lists = map(postings.rows.values.__getitem__, map(slice, starts.tolist(), stops.tolist()))
            np.add.at(totals, np.concatenate([starts[:0], *lists]), weights[present].repeat(stops - starts))


def rows_of(modules: Sequence[range]) -> Array:
    starts = np.array([module.start for module in modules], np.int64)
    return spans(starts, np.array([len(module) for module in modules], np.int64))
