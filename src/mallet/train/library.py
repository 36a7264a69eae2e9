"""A whole library, loaded for training or measuring."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from mallet.arrays import Array
from mallet.corpus.store import Store
from mallet.corpus.toolchain import Toolchain
from mallet.errors import MalletError
from mallet.select.catalog import Catalog
from mallet.select.scope import Scope, View


@dataclass(frozen=True)
class Query:
    """A theorem's statement as a goal, with what preceded it."""

    name: str
    view: View
    entries: Array
    #: The positions in the view of the premises that its proof uses.
    premises: Array


class Library:
    def __init__(self, toolchain: Toolchain, store: Store, roots: Sequence[str]) -> None:
        headers = toolchain.headers(roots)
        digests = store.digests(toolchain, [header.module for header in headers if not header.denied])
        loaded = {module: store.load(digest) for module, digest in digests.items()}
        for module, facts in store.index(toolchain, {m: digests[m] for m, f in loaded.items() if f is None}):
            if isinstance(facts, MalletError):
                raise facts
            loaded[module] = facts
        self.catalog = Catalog()
        self.modules = {module: self.catalog.add(facts) for module, facts in loaded.items() if facts}
        self._imports: dict[str, set[str]] = {}
        for header in headers:
            self._imports[header.module] = set(header.imports).union(
                *map(self._imports.__getitem__, header.imports)
            )

    def provable(self, module: str) -> Array:
        """The rows of the theorems whose place in the source is known, and whose proofs cite something."""
        rows, catalog = np.array(self.modules[module], np.int64), self.catalog
        return rows[(catalog["first_line"][rows] > 0) & (catalog.premises.lengths(rows) > 0)]

    def queries(self, module: str, rows: Sequence[int]) -> Iterator[Query]:
        """Skips a theorem that has no visible premise."""
        if not len(rows):
            return
        catalog = self.catalog
        scope = Scope(catalog, [span for name, span in self.modules.items() if name in self._imports[module]])
        own = np.array(self.modules[module], np.int64)
        own = own[catalog["first_line"][own] > 0]
        for row in rows:
            # Lines, not row order: a twin that the same command generates does not precede it.
            view = View(scope, own[catalog["last_line"][own] < catalog["first_line"][row]])
            cited = view.positions_of(catalog.premises.take(np.array([row]))[0])
            if (cited >= 0).any():
                entries, _ = catalog.features.take(np.array([row]))
                yield Query(catalog.names[row], view, entries, cited[cited >= 0])
