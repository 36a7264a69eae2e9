"""A server's own modules, what its clients add to them, and a selector over both."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from mallet.index.facts import Fact, Facts
from mallet.select.selector import Selector
from mallet.select.signatures import citable_signatures
from mallet.service.catalog import Ranked, Shelves
from mallet.service.requests import Query

MAX_SCOPES = 32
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
    return ROW_BYTES + (len(fact.name) + 12 * len(fact.features) + 100 * len(fact.premises) if fact else 0)


class Desk(Shelves):
    def __init__(self, modules: Mapping[str, Module], load: Callable[[], Selector]) -> None:
        super().__init__(MAX_SCOPES)
        self._modules, self._load, self._added_bytes = modules, load, 0
        self.selector = load()
        for digest, module in modules.items():
            self._embed(self.shelve(digest, module.facts), module.signatures, keep=True)

    def _embed(self, rows: range, signatures: Mapping[str, str], keep: bool) -> None:
        if embeddings := self.selector.embeddings:
            embeddings.add(citable_signatures(self.catalog, rows, signatures), keep)

    def with_room(self) -> "Desk":
        return self if self._added_bytes <= MAX_ADDED_BYTES else Desk(self._modules, self._load)

    def add(self, digest: str, facts: list[Fact], signatures: Mapping[str, str]) -> None:
        if digest not in self.rows_by_digest:
            self._added_bytes += sum(map(_bytes_of, [None, *facts]))
            self._embed(self.shelve(digest, Facts.of(facts)), signatures, keep=False)

    def answer(self, modules: tuple[range, ...], query: Query) -> Ranked:
        with self.lock:
            self._added_bytes += sum(_bytes_of(fact) for digest, fact in query.facts if not self.knows(digest))
            self.remember(query.facts)
            view = self.view_of(modules, list(dict.fromkeys(query.locals)))
            return self.rank(self.selector, view, query, keep_embeddings=False)
