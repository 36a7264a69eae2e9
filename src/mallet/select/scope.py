"""What a goal can see. Every statistic here comes from visible declarations alone."""

from collections.abc import Sequence

import numpy as np

from mallet.arrays import Array, locate, spans
from mallet.index.facts import FEATURE_COUNT, ID_SHIFT, WORD_COUNT
from mallet.select.catalog import Catalog, rows_of

NO_ROWS = np.empty(0, np.int64)
# Tuned: a use of a premise fades by a factor of e over this many later theorems.
FADING_SPAN = 2500


def rarity(frequency: Array, total: int) -> Array:
    """The squared inverse document frequency."""
    weights: Array = np.square(np.log(np.float32(total + 2) / (frequency + 1).astype(np.float32)))
    return weights


class Scope:
    """A set of imported modules. It is built once, and serves every goal of a file."""

    def __init__(self, catalog: Catalog, modules: Sequence[range]) -> None:
        catalog.update_postings()
        self.catalog = catalog
        rows = rows_of(modules)
        is_theorem = catalog["is_theorem"][rows]
        self.theorems, definitions = rows[is_theorem].astype(np.int32), rows[~is_theorem]
        positions = np.arange(len(self.theorems))

        blocks = [catalog.features.values[slice(*catalog.features.offsets[[m.start, m.stop]])] for m in modules]
        lengths = catalog.features.lengths(rows)
        features = np.concatenate([np.empty(0, np.int32), *blocks])[np.repeat(is_theorem, lengths)] >> ID_SHIFT
        self.frequency = np.bincount(features, minlength=FEATURE_COUNT).astype(np.int32)
        weights = rarity(np.arange(len(self.theorems) + 1), len(self.theorems))[self.frequency[features]]
        totals = np.concatenate([[0], np.cumsum(weights, dtype=np.float64)])
        #: The total rarity of each theorem's features, in the order of `theorems`.
        self.mass = np.diff(totals[np.cumsum(lengths[is_theorem])], prepend=0).astype(np.float32) + 1
        self.word_frequency = np.bincount(catalog.words.take(self.theorems)[0], minlength=WORD_COUNT)

        # The last entry stands for every key that is newer than this scope.
        self.position_of_key = np.full(len(catalog.numbering) + 1, -1, np.int32)
        citable = ~catalog["is_private"][self.theorems]
        self.position_of_key[catalog["key_id"][self.theorems[citable]]] = positions[citable]
        keys, users = catalog.premises.take(self.theorems)
        cited = self.position_of_key[keys]
        cited, ages = cited[cited >= 0], len(positions) - users[cited >= 0]
        self.uses = np.bincount(cited, minlength=len(positions) + 1).astype(np.int32)
        #: The same, with older uses fading. The modules imported last are those most like the file.
        self.late_uses = np.bincount(cited, np.exp(-ages / FADING_SPAN), len(positions) + 1).astype(np.float32)

        symbols = catalog["key"][definitions] % FEATURE_COUNT
        order = np.argsort(symbols, kind="stable")
        self.symbols, self.definitions = symbols[order], definitions[order]
        self.bundled = definitions[catalog["is_bundled"][definitions] & ~catalog["is_private"][definitions]]


class View:
    """A scope, the declarations of the open file that precede the goal, and proofs that `hammer` found."""

    def __init__(self, scope: Scope, local_rows: Array, learned_rows: Array = NO_ROWS) -> None:
        self.scope = scope
        self.catalog = catalog = scope.catalog
        is_theorem = catalog["is_theorem"][local_rows]
        self.local_theorems, self._local_definitions = local_rows[is_theorem], local_rows[~is_theorem]
        #: The theorems that the scope's statistics do not count.
        self.extras = np.concatenate([learned_rows, self.local_theorems]).astype(np.int32)
        #: Library, learned proofs, then the file in order. Selection works with positions in this array.
        self.theorems = np.concatenate([scope.theorems, self.extras])
        self.first_local = len(self.theorems) - len(self.local_theorems)

        keys = np.append(catalog["key_id"][self.local_theorems], np.iinfo(np.int32).max)
        self._local_order = np.argsort(keys)
        self._local_keys = keys[self._local_order]
        entries, self.extra_owners = catalog.features.take(self.extras)
        self.extra_features = entries >> ID_SHIFT
        self._seen, self._seen_counts = np.unique(np.append(self.extra_features, FEATURE_COUNT), return_counts=True)

    def frequency(self, features: Array) -> Array:
        places = np.searchsorted(self._seen, features)
        counts: Array = self.scope.frequency[features] + (self._seen[places] == features) * self._seen_counts[places]
        return counts

    def rarity(self, features: Array) -> Array:
        return rarity(self.frequency(features), len(self.theorems))

    def library_uses(self, positions: Array) -> Array:
        return self.scope.uses.take(positions, mode="clip")

    def citable(self, positions: Array) -> Array:
        """Drops learned proofs, and the private theorems of other modules."""
        private = self.catalog["is_private"][self.theorems[positions]]
        kept: Array = positions[~private | (positions >= self.first_local)]
        return kept

    def positions_of(self, keys: Array) -> Array:
        """The position for each `key_id`, or -1 where no theorem of that name can be cited."""
        places = np.searchsorted(self._local_keys, keys)
        imported = self.scope.position_of_key.take(keys, mode="clip")
        return np.where(self._local_keys[places] == keys, self.first_local + self._local_order[places], imported)

    def premises(self, positions: Array) -> tuple[Array, Array]:
        """The visible premises of the theorems at `positions`, and for each the index of the theorem using it."""
        keys, users = self.catalog.premises.take(self.theorems[positions])
        cited = self.positions_of(keys)
        return cited[cited >= 0], users[cited >= 0]

    def bundled(self) -> Array:
        """The rows of the morphisms, equivalences and the like: the library's, and then the file's."""
        local = self._local_definitions
        return np.concatenate([self.scope.bundled, local[self.catalog["is_bundled"][local]]])

    def definitions(self, features: Array) -> Array:
        """The rows of the definitions and instances that give `features` a meaning."""
        scope, local = self.scope, self._local_definitions
        starts, stops = np.searchsorted(scope.symbols, features), np.searchsorted(scope.symbols, features + 1)
        own = local[locate(features, self.catalog["key"][local] % FEATURE_COUNT) >= 0]
        return np.concatenate([scope.definitions[spans(starts, stops - starts)], own])
