"""What a goal can see. Every statistic here comes from visible declarations alone."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from mallet.arrays import Array, Ragged, inverted, locate, spans
from mallet.index.facts import FEATURE_COUNT, ID_SHIFT, WORD_COUNT
from mallet.select.catalog import Catalog, rows_of

NO_ROWS = np.empty(0, np.int64)
# Tuned: a use of a premise fades by a factor of e over this many later theorems.
FADING_SPAN = 2500


def rarity(frequency: Array, total: int) -> Array:
    """The squared inverse document frequency."""
    weights: Array = np.square(np.log(np.float32(total + 2) / (frequency + 1).astype(np.float32)))
    return weights


def _weigh_statements(catalog: Catalog, modules: Sequence[range], theorems: int) -> tuple[Array, Array]:
    """How many theorems have each feature, and the total rarity of each row's features."""
    rows, all_features = rows_of(modules), catalog.features
    blocks = (all_features.values[all_features.offsets[m.start] : all_features.offsets[m.stop]] for m in modules)
    # The last is a spare, at which rows with no feature may start.
    features, lengths = np.concatenate([*blocks, [0]], dtype=np.intp), all_features.lengths(rows)
    features >>= ID_SHIFT
    frequency = np.bincount(features[:-1], minlength=FEATURE_COUNT).astype(np.int32)
    np.subtract.at(frequency, all_features.take(rows[~catalog["is_theorem"][rows]])[0] >> ID_SHIFT, np.int32(1))
    weights = rarity(np.arange(theorems + 1), theorems).take(frequency).take(features)
    weights[-1] = 0
    return frequency, np.add.reduceat(weights, lengths.cumsum() - lengths, dtype=float) * (lengths > 0)


class Scope:
    """A set of imported modules. It is built once, and serves every goal of a file."""

    def __init__(self, catalog: Catalog, modules: Sequence[range]) -> None:
        self.catalog = catalog
        rows = rows_of(modules)
        is_theorem = catalog["is_theorem"][rows]
        self.theorems = rows[is_theorem]
        # For a large library, each of these takes about half a second.
        with ThreadPoolExecutor(2) as pool:
            posted = pool.submit(catalog.update_postings)
            weighed = pool.submit(_weigh_statements, catalog, modules, len(self.theorems))
            self._count(rows[~is_theorem])
        posted.result()
        self.frequency, mass = weighed.result()
        #: The total rarity of each theorem's features, in the order of `theorems`.
        self.mass = mass[is_theorem].astype(np.float32) + 1

    def _count(self, definitions: Array) -> None:
        catalog, positions = self.catalog, np.arange(len(self.theorems))
        words, owners = catalog.words.take(self.theorems)
        self.word_frequency = np.bincount(words, minlength=WORD_COUNT)
        self.word_rarity = rarity(self.word_frequency, len(self.theorems))
        #: The total rarity of the words in each theorem's name, and the positions of the theorems with each word.
        self.word_mass = np.bincount(owners, self.word_rarity[words], len(positions)).astype(np.float32)
        self.named = Ragged(inverted(words, owners)[1].values, np.append(0, self.word_frequency.cumsum()))

        # The last entry stands for every key that is newer than this scope.
        self.position_of_key = np.full(len(catalog.numbering) + 1, -1, np.int32)
        citable = ~catalog["is_private"][self.theorems]
        self.position_of_key[catalog["key_id"][self.theorems[citable]]] = positions[citable]
        keys, users = catalog.premises.take(self.theorems)
        cited = self.position_of_key[keys]
        cited, users = cited[cited >= 0], users[cited >= 0]
        ages = len(positions) - users
        self.uses = np.bincount(cited, minlength=len(positions) + 1).astype(np.int32)
        #: The same, with older uses fading. The modules imported last are those most like the file.
        self.late_uses = np.bincount(cited, np.exp(-ages / FADING_SPAN), len(positions) + 1).astype(np.float32)
        homes = catalog["module"][self.theorems]
        #: The uses from other modules: of each theorem, and of all in its module.
        self.far_uses = np.bincount(cited[homes[cited] != homes[users]], minlength=len(positions) + 1).astype(np.int32)
        self.module_uses = np.append(np.bincount(homes, self.far_uses[:-1])[homes], -1).astype(np.int32)

        symbols = (catalog["key"][definitions] % FEATURE_COUNT).astype(np.int32)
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
        self.extras = np.concatenate([learned_rows, self.local_theorems])
        #: Library, learned proofs, then the file in order. Selection works with positions in this array.
        self.theorems = np.concatenate([scope.theorems, self.extras])
        self.first_local = len(self.theorems) - len(self.local_theorems)

        self._local_keys = catalog["key_id"][self.local_theorems]
        self._local_symbols = catalog["key"][self._local_definitions] % FEATURE_COUNT
        entries, self.extra_owners = catalog.features.take(self.extras)
        self.extra_features = entries >> ID_SHIFT
        self._seen, self._seen_counts = np.unique(np.append(self.extra_features, FEATURE_COUNT), return_counts=True)

    def frequency(self, features: Array) -> Array:
        places = locate(self._seen, features)
        counts: Array = self.scope.frequency.take(features) + (places >= 0) * self._seen_counts.take(places)
        return counts

    def rarity(self, features: Array) -> Array:
        return rarity(self.frequency(features), len(self.theorems))

    def library_uses(self, positions: Array) -> Array:
        return self.scope.uses.take(positions, mode="clip")

    def column(self, name: str, positions: Array) -> Array:
        values = self.catalog[name].take(self.theorems.take(positions))
        if name == "module":
            # The open file's declarations reach the catalog a few at a time.
            values[positions >= self.first_local] = len(self.catalog)
        return values

    def citable(self, positions: Array) -> Array:
        """Drops learned proofs, and the private theorems of other modules."""
        private = self.catalog["is_private"][self.theorems[positions]]
        kept: Array = positions[~private | (positions >= self.first_local)]
        return kept

    def positions_of(self, keys: Array) -> Array:
        """The position for each `key_id`, or -1 where no theorem of that name can be cited."""
        places, imported = locate(self._local_keys, keys), self.scope.position_of_key.take(keys, mode="clip")
        return np.where(places >= 0, places + np.intp(self.first_local), imported)

    def premises(self, positions: Array) -> tuple[Array, Array]:
        """The visible premises of the theorems at `positions`, and for each the index of the theorem using it."""
        keys, users = self.catalog.premises.take(self.theorems.take(positions))
        cited = self.positions_of(keys)
        visible = (cited >= 0).nonzero()[0]
        return cited.take(visible), users.take(visible)

    def bundled(self) -> Array:
        """The rows of the morphisms, equivalences and the like: the library's, and then the file's."""
        local = self._local_definitions
        return np.concatenate([self.scope.bundled, local[self.catalog["is_bundled"][local]]])

    def definitions(self, features: Array) -> Array:
        """The rows of the definitions and instances that give `features` a meaning."""
        scope, local = self.scope, self._local_definitions
        starts, stops = scope.symbols.searchsorted(features), scope.symbols.searchsorted(features, "right")
        own = local[locate(features, self._local_symbols) >= 0]
        return np.concatenate([scope.definitions.take(spans(starts, stops - starts)), own])
