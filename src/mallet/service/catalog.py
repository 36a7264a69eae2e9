"""A catalog whose modules and local declarations are known by their digests."""

import threading
from collections import OrderedDict
from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel, FiniteFloat

from mallet.arrays import Array
from mallet.index.facts import Fact, Facts, Text
from mallet.select.catalog import Catalog
from mallet.select.scope import NO_ROWS, Scope, View
from mallet.select.selector import Question, Selector
from mallet.service.requests import Query

NO_FACT = -1


class UnknownError(Exception):
    """The client counts on something that is not held here, and must send it again.

    Its message, if any, is the printing in which the client must send text as well.
    """


class Ranked(BaseModel):
    names: list[Text]
    scores: list[FiniteFloat]


class Shelves:
    def __init__(self, max_scopes: int) -> None:
        #: Held while the catalog is read or grows.
        self.lock = threading.RLock()
        self.catalog = Catalog()
        self.rows_by_digest: dict[str, range] = {}
        self._local_rows: dict[int, int] = {}
        self._scopes: OrderedDict[tuple[range, ...], Scope] = OrderedDict()
        self._max_scopes = max_scopes

    def shelve(self, digest: str, facts: Facts) -> range:
        with self.lock:
            if digest not in self.rows_by_digest:
                self.rows_by_digest[digest] = self.catalog.add(facts)
            return self.rows_by_digest[digest]

    def knows(self, digest: int) -> bool:
        return digest in self._local_rows

    def remember(self, facts: Sequence[tuple[int, Fact | None]]) -> None:
        """Takes in declarations of an open file, each under its digest."""
        with self.lock:
            self._local_rows |= {digest: NO_FACT for digest, fact in facts if fact is None}
            if new := {digest: fact for digest, fact in facts if fact and digest not in self._local_rows}:
                self._local_rows.update(zip(new, self.catalog.add(Facts.of(list(new.values()))), strict=True))

    def row_of(self, digest: int) -> int:
        if digest not in self._local_rows:
            raise UnknownError
        return self._local_rows[digest]

    def view_of(self, modules: tuple[range, ...], local_digests: Sequence[int], learned_rows: Array = NO_ROWS) -> View:
        """The caller holds `lock` for as long as it uses the view."""
        rows = np.array([self.row_of(digest) for digest in local_digests], np.int64)
        scope = self._scopes.pop(modules, None) or Scope(self.catalog, list(dict.fromkeys(modules)))
        self._scopes[modules] = scope
        if len(self._scopes) > self._max_scopes:
            self._scopes.popitem(last=False)
        return View(scope, rows[rows != NO_FACT], learned_rows)

    def rank(self, selector: Selector, view: View, query: Query, keep_embeddings: bool) -> Ranked:
        if embeddings := selector.embeddings:
            texts = {self.row_of(digest): text for digest, text in query.signatures}
            texts.pop(NO_FACT, None)
            embeddings.add(texts, keep_embeddings)
            if query.state is None or embeddings.lacks(view.local_theorems).any():
                raise UnknownError(embeddings.printing)
        ranking = selector.rank(Question(view, np.array(query.goal, np.int32), query.state or ""), query.count)
        return Ranked(names=ranking.names(view), scores=ranking.scores.tolist())
