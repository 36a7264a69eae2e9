"""A catalog whose modules and local declarations are looked up by their digests."""

import threading
from collections.abc import Mapping, Sequence

import numpy as np
from cachetools import LRUCache

from mallet.arrays import Array
from mallet.index.facts import Fact, Facts
from mallet.select.catalog import Catalog
from mallet.select.definitions import likely_definitions
from mallet.select.scope import NO_ROWS, Scope, View
from mallet.select.selector import Question, Selector
from mallet.service.requests import Query, Ranked, ResendError

#: The row of a local declaration that selection has no use for.
NO_FACT = -1


class DigestCatalog(Catalog):
    def __init__(self, max_scopes: int) -> None:
        super().__init__()
        #: Held while the catalog is read or grows, and for as long as a view of it is used.
        self.lock = threading.RLock()
        self.module_rows: dict[str, range] = {}
        self.local_rows: dict[int, int] = {}
        self._scopes = LRUCache[tuple[range, ...], Scope](max_scopes)
        self._latest: tuple[tuple[range, ...], Scope] | None = None

    def add_modules(self, modules: Mapping[str, Facts]) -> None:
        with self.lock:
            new = {digest: facts for digest, facts in modules.items() if digest not in self.module_rows}
            self.module_rows.update(zip(new, self.add(list(new.values())), strict=True))

    def add_each(self, facts: Mapping[int, Fact]) -> dict[int, int]:
        """The new row for each key."""
        return dict(zip(facts, self.add([Facts.of(list(facts.values()))])[0], strict=True)) if facts else {}

    def add_locals(self, facts: Sequence[tuple[int, Fact | None]]) -> None:
        """Takes declarations of an open file, each with its digest."""
        with self.lock:
            rows = self.local_rows
            rows |= {digest: NO_FACT for digest, fact in facts if fact is None}
            rows |= self.add_each({digest: fact for digest, fact in facts if fact and digest not in rows})

    def row_of(self, digest: int) -> int:
        if digest not in self.local_rows:
            raise ResendError
        return self.local_rows[digest]

    def view(self, modules: tuple[range, ...], local_digests: Sequence[int], learned_rows: Array = NO_ROWS) -> View:
        rows = np.array([self.row_of(digest) for digest in local_digests], np.int64)
        # Even to hash thousands of modules is slow.
        if self._latest is None or self._latest[0] is not modules:
            if modules not in self._scopes:
                self._scopes[modules] = Scope(self, list(dict.fromkeys(modules)))
            self._latest = modules, self._scopes[modules]
        return View(self._latest[1], rows[rows != NO_FACT], learned_rows)

    def rank(self, selector: Selector, view: View, query: Query, keep_embeddings: bool) -> Ranked:
        if embeddings := selector.embeddings:
            texts = {self.row_of(digest): text for digest, text in query.signatures}
            texts.pop(NO_FACT, None)
            embeddings.add(texts, keep_embeddings)
            if query.state is None or embeddings.lacks(view.local_theorems).any():
                raise ResendError(embeddings.printing)
        question = Question(view, np.array(query.goal, np.int32), query.state or "")
        ranking = selector.rank(question, query.count)
        definitions = [self.names[row] for row in likely_definitions(question, ranking, query.definitions)]
        return Ranked(names=ranking.names(view), scores=ranking.scores.round(6).tolist(), definitions=definitions)
