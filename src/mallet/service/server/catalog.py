"""A server's catalog: its own modules, what clients add to them, and a selector over both."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from cachetools import LRUCache

from mallet.index.facts import Fact, Facts
from mallet.select.scope import View
from mallet.select.selector import Selector
from mallet.service.catalog import DigestCatalog
from mallet.service.requests import Query, Ranked

MAX_SCOPES = 32
MAX_LIBRARIES = 256
# Past this, all that clients added is forgotten, and they send again what they still need.
MAX_ADDED_BYTES = 1 << 30
# Roughly what a declaration takes, with its embedding, beside its name and its lists.
ROW_BYTES = 2000


@dataclass(frozen=True)
class Module:
    name: str
    facts: Facts
    signatures: Mapping[str, str]


def _bytes_of(fact: Fact | None) -> int:
    if fact is None:
        return ROW_BYTES
    return ROW_BYTES + len(fact.name) + 12 * (len(fact.features) + len(fact.definitions)) + 100 * len(fact.premises)


class ServerCatalog(DigestCatalog):
    def __init__(self, modules: Mapping[str, Module], selector: Selector) -> None:
        super().__init__(MAX_SCOPES)
        self.selector, self.added_bytes = selector, 0
        #: The rows of the modules of each client's library.
        self.libraries = LRUCache[int, tuple[range, ...]](MAX_LIBRARIES)
        self.add_modules({digest: module.facts for digest, module in modules.items()})
        for digest, module in modules.items():
            self._embed(self.module_rows[digest], module.signatures, keep=True)

    def _embed(self, rows: range, signatures: Mapping[str, str], keep: bool) -> None:
        if embeddings := self.selector.embeddings:
            embeddings.add_module(self, rows, signatures, keep)

    def add_upload(self, digest: str, facts: list[Fact], signatures: Mapping[str, str]) -> None:
        if digest not in self.module_rows:
            self.added_bytes += sum(map(_bytes_of, [None, *facts]))
            self.add_modules({digest: Facts.of(facts)})
            self._embed(self.module_rows[digest], signatures, keep=False)

    def answer(self, modules: tuple[range, ...], query: Query) -> tuple[Ranked, View]:
        with self.lock:
            self.added_bytes += sum(_bytes_of(fact) for digest, fact in query.facts if digest not in self.local_rows)
            self.add_locals(query.facts)
            view = self.view(modules, list(dict.fromkeys(query.locals)))
            return self.rank(self.selector, view, query, keep_embeddings=False), view


def renewed_when_full(modules: Mapping[str, Module], load: Callable[[], Selector]) -> Callable[[], ServerCatalog]:
    """A function that returns the current catalog."""
    catalog, lock = ServerCatalog(modules, load()), threading.Lock()

    def current() -> ServerCatalog:
        nonlocal catalog
        with lock:
            if catalog.added_bytes > MAX_ADDED_BYTES:
                catalog = ServerCatalog(modules, load())
            return catalog

    return current
