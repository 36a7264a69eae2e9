"""Ragged and growing arrays, and the look-ups that selection does on arrays."""

import secrets
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]
SAMPLING = 16


# A query makes a thousand calls on small arrays. So this code prefers methods, which cost half of what NumPy's
# functions do, and `take` to indexing.


def spans(starts: Array, lengths: Array) -> Array:
    """The ranges `starts[i] ..< starts[i] + lengths[i]`, end to end."""
    positions: Array = (starts - lengths.cumsum() + lengths).repeat(lengths)
    positions += np.arange(len(positions))
    return positions


def distinct(values: Array) -> Array:
    """In ascending order. `np.unique` takes five times as long."""
    ordered, is_first = np.sort(values), np.ones(len(values), bool)
    is_first[1:] = ordered[1:] != ordered[:-1]
    return ordered.compress(is_first)


def top(scores: Array, count: int) -> Array:
    """The positions of the `count` highest positive scores, best first. Ties go to the later position."""
    # Most scores are zero, and partitioning is very slow on ties. A sample gives a bar that enough mostly pass.
    sample, passing = scores[::SAMPLING], 3 * count // (2 * SAMPLING) + 8
    bar = np.sort(sample)[-passing] if len(sample) > 4 * passing else 0
    chosen = (scores > max(bar, 0)).nonzero()[0]
    if bar > 0 and len(chosen) < count:
        chosen = (scores > 0).nonzero()[0]
    if 0 < count < len(chosen):
        positive = scores.take(chosen)
        chosen = chosen.compress(positive >= np.partition(positive, -count)[-count])
    return chosen.take(scores.take(chosen).argsort(kind="stable")[::-1][:count])


class _Locator:
    """Reuses one table, all -1 between calls. A new table for each call, or a sort, costs a fifth of a query."""

    def __init__(self) -> None:
        self._table = np.zeros(0, np.int32)
        self._lock = threading.Lock()

    def __call__(self, keys: Array, wanted: Array) -> Array:
        """For each of `wanted`, the index of one equal key, or -1. The values index a table, so must be small and not
        negative."""
        keys = keys.astype(np.intp, copy=False)
        with self._lock:
            # The last entry is no key's.
            if len(self._table) < (size := int(np.maximum.reduce(keys, initial=0)) + 2):
                self._table = np.full(size + size // 8, -1, np.int32)
            self._table[keys] = np.arange(len(keys), dtype=np.int32)
            places: Array = self._table.take(wanted, mode="clip")
            self._table[keys] = -1
        return places


locate = _Locator()


def tally(keys: Array, weights: Array, wanted: Array) -> Array:
    """For each of `wanted`, the total weight of the equal `keys`."""
    places = locate(keys, np.concatenate([keys, wanted]))
    return np.bincount(places[: len(keys)], weights, len(keys) + 1).take(places[len(keys) :])


@dataclass(slots=True)
class Ragged:
    """Rows of different lengths. Row `i` is `values[offsets[i] : offsets[i + 1]]`."""

    values: Array
    offsets: Array

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]], dtype: DTypeLike) -> "Ragged":
        return cls(np.fromiter(chain.from_iterable(rows), dtype), np.cumsum([0, *map(len, rows)]))

    @classmethod
    def joined(cls, parts: Sequence["Ragged"]) -> "Ragged":
        starts = np.cumsum([0, *(len(part.values) for part in parts[:-1])])
        ends = np.concatenate([part.offsets[1:] for part in parts])
        ends += np.repeat(starts, [len(part.offsets) - 1 for part in parts])
        return cls(np.concatenate([part.values for part in parts]), np.append(0, ends))

    def lists(self) -> list[list[int]]:
        return [self.values[start:stop].tolist() for start, stop in pairwise(self.offsets)]

    def lengths(self, rows: Array) -> Array:
        lengths: Array = self.offsets[1:].take(rows) - self.offsets.take(rows)
        return lengths

    def take(self, rows: Array) -> tuple[Array, Array]:
        """The values of `rows`, and for each value the position in `rows` that it came from."""
        starts = self.offsets.take(rows)
        lengths = self.offsets[1:].take(rows) - starts
        return self.values.take(spans(starts, lengths)), np.arange(len(rows)).repeat(lengths)


def inverted(keys: Array, values: Array) -> tuple[Array, Ragged]:
    """The distinct `keys` in order, and the `values` of each, ascending. Both must fit in 31 bits."""
    pairs = np.empty((len(keys), 2), "<i4")
    pairs[:, 0], pairs[:, 1] = values, keys
    pairs.view("<i8").ravel().sort()
    firsts = np.append(len(keys) > 0, pairs[1:, 1] != pairs[:-1, 1]).nonzero()[0]
    return pairs[firsts, 1], Ragged(pairs[:, 0].copy(), np.append(firsts, len(pairs)))


class Growing:
    """An array with cheap appends."""

    def __init__(self, first: Array) -> None:
        self._buffer = first
        self.items = first

    def extend(self, more: Array) -> None:
        used, needed = len(self.items), len(self.items) + len(more)
        if needed > len(self._buffer):
            self._buffer = np.empty(needed + needed // 2, self.items.dtype)
            self._buffer[:used] = self.items
        self._buffer[used:needed] = more
        self.items = self._buffer[:needed]


class Numbering:
    """Gives small, dense numbers to hashes. It is an open hash table, as a `dict` takes seconds to fill."""

    def __init__(self) -> None:
        #: The hash that has each number.
        self.keys = Growing(np.empty(0, np.int64))
        self._slots = np.full(1, -1, np.int32)
        # Lest a client choose hashes that collide.
        self._salt = np.uint64(secrets.randbits(64) | 1)

    def __len__(self) -> int:
        return len(self.keys.items)

    def _probe(self, keys: Array) -> Array:
        """The slot that has each key, or else the free one where it belongs."""
        mask = len(self._slots) - 1
        slots: Array = (keys.astype(np.uint64) * self._salt >> np.uint64(32)).view(np.int64) & mask
        pending = np.arange(len(keys) if len(self) else 0)
        while len(pending):
            numbers = self._slots.take(slots[pending])
            pending = pending[(numbers >= 0) & (self.keys.items.take(numbers) != keys[pending])]
            slots[pending] = (slots[pending] + 1) & mask
        return slots

    def extend(self, new: Array) -> None:
        """Takes distinct hashes that have no number yet."""
        unplaced = np.arange(len(self), len(self) + len(new))
        self.keys.extend(new)
        if 3 * len(self) > len(self._slots):
            self._slots, unplaced = np.full(4 << len(self).bit_length(), -1, np.int32), np.arange(len(self))
        while len(unplaced):
            self._slots[slots := self._probe(self.keys.items[unplaced])] = unplaced
            unplaced = unplaced[self._slots[slots] != unplaced]

    def __call__(self, keys: Array) -> Array:
        numbers = self._slots.take(self._probe(keys))
        new, which = np.unique(keys[numbers < 0], return_inverse=True)
        numbers[numbers < 0] = len(self) + which
        self.extend(new)
        return numbers

    def known(self, keys: Array) -> Array:
        """Looks up without adding. An unknown hash gets a number that is not in use."""
        numbers = self._slots.take(self._probe(keys))
        return np.where(numbers < 0, len(self), numbers)


class GrowingRagged:
    def __init__(self, dtype: DTypeLike) -> None:
        self._values = Growing(np.empty(0, dtype))
        self._offsets = Growing(np.zeros(1, np.int64))
        self.rows = Ragged(self._values.items, self._offsets.items)

    def extend(self, more: Ragged) -> None:
        self._offsets.extend(more.offsets[1:] + len(self._values.items))
        self._values.extend(more.values)
        self.rows = Ragged(self._values.items, self._offsets.items)
