"""What a goal can see. Every statistic here comes from visible declarations alone."""

from collections.abc import Sequence

import numpy as np

from mallet.arrays import Array
from mallet.corpus.facts import FEATURE_COUNT, ID_SHIFT
from mallet.select.catalog import Catalog, rows_of


def rarity(frequency: Array, total: int) -> Array:
    """The squared inverse document frequency."""
    weights: Array = np.square(np.log(np.float32(total + 2) / (frequency + 1).astype(np.float32)))
    return weights


def _pad(array: Array, size: int, fill: int = 0) -> Array:
    return np.concatenate([array, np.full(size - len(array), fill, array.dtype)])


class Scope:
    """A set of imported modules. It is built once, and serves every goal of a file."""

    def __init__(self, catalog: Catalog, modules: Sequence[range]) -> None:
        catalog.post()
        self.catalog = catalog
        self.size = len(catalog)
        rows = rows_of(modules)
        is_theorem = catalog["is_theorem"][rows]
        self.theorems, definitions = rows[is_theorem], rows[~is_theorem]

        blocks = [
            catalog.features.values[slice(*catalog.features.offsets[[m.start, m.stop]])] for m in modules
        ]
        lengths = catalog.features.lengths(rows)
        features = (
            np.concatenate([np.empty(0, np.int32), *blocks])[np.repeat(is_theorem, lengths)] >> ID_SHIFT
        )
        self.frequency = np.bincount(features, minlength=FEATURE_COUNT).astype(np.int32)
        weights = rarity(np.arange(len(self.theorems) + 1), len(self.theorems))[self.frequency[features]]
        totals = np.concatenate([[0], np.cumsum(weights, dtype=np.float64)])
        #: The total rarity of each theorem's features, in the order of `theorems`.
        self.mass = np.diff(totals[np.cumsum(lengths[is_theorem])], prepend=0).astype(np.float32) + 1

        citable = self.theorems[~catalog["is_private"][self.theorems]]
        self.row_of_key = np.full(len(catalog.numbering), -1, np.int32)
        self.row_of_key[catalog["key_id"][citable]] = citable
        cited, _ = catalog.premises.take(self.theorems)
        self.uses = np.bincount(cited, minlength=len(catalog.numbering)).astype(np.int32)

        symbols = catalog["key"][definitions] % FEATURE_COUNT
        order = np.argsort(symbols, kind="stable")
        self.symbols, self.definitions = symbols[order], definitions[order]


class View:
    """A scope, and the declarations of the open file that precede the goal."""

    def __init__(self, scope: Scope, local_rows: Array) -> None:
        self.scope = scope
        self.catalog = catalog = scope.catalog
        is_theorem = catalog["is_theorem"][local_rows]
        self.local_theorems, self._local_definitions = local_rows[is_theorem], local_rows[~is_theorem]
        #: Library first, then the file in order. Selection works with positions in this array.
        self.theorems = np.concatenate([scope.theorems, self.local_theorems])
        self._position = np.full(len(catalog) + 1, -1, np.int32)
        self._position[self.theorems] = np.arange(len(self.theorems))
        self._row_of_key = _pad(scope.row_of_key, len(catalog.numbering), -1)
        self._row_of_key[catalog["key_id"][self.local_theorems]] = self.local_theorems

        entries, self.local_owners = catalog.features.take(self.local_theorems)
        self.local_features = entries >> ID_SHIFT
        self._seen, self._seen_counts = np.unique(
            np.append(self.local_features, FEATURE_COUNT), return_counts=True
        )

    @property
    def first_local(self) -> int:
        return len(self.scope.theorems)

    def frequency(self, features: Array) -> Array:
        places = np.searchsorted(self._seen, features)
        counts: Array = (
            self.scope.frequency[features] + (self._seen[places] == features) * self._seen_counts[places]
        )
        return counts

    def rarity(self, features: Array) -> Array:
        return rarity(self.frequency(features), len(self.theorems))

    def library_uses(self, positions: Array) -> Array:
        keys = self.catalog["key_id"][self.theorems[positions]]
        uses = _pad(self.scope.uses, len(self.catalog.numbering))
        return np.where(positions < self.first_local, uses[keys], 0)

    def citable(self, positions: Array) -> Array:
        """Drops the private theorems of other modules."""
        private = self.catalog["is_private"][self.theorems[positions]]
        return positions[~private | (positions >= self.first_local)]

    def positions_of(self, keys: Array) -> Array:
        """-1 where no theorem of that name can be cited."""
        return self._position[self._row_of_key[keys]]

    def premises(self, positions: Array) -> tuple[Array, Array]:
        """The visible premises of the theorems at `positions`, and for each the index of its user."""
        keys, users = self.catalog.premises.take(self.theorems[positions])
        cited = self.positions_of(keys)
        return cited[cited >= 0], users[cited >= 0]

    def meanings(self, symbols: Array) -> Array:
        """The feature entries of the definitions of `symbols`."""
        scope, local = self.scope, self._local_definitions
        places = np.searchsorted(scope.symbols, symbols)
        inside = places < len(scope.symbols)
        imported = scope.definitions[places[inside][scope.symbols[places[inside]] == symbols[inside]]]
        own = local[np.isin(self.catalog["key"][local] % FEATURE_COUNT, symbols)]
        return self.catalog.features.take(np.concatenate([imported, own]))[0]
