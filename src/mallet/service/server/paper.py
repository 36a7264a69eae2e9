"""The protocol of the paper's premise server. Its clients send text, so features are read from that."""

import hashlib
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby

from mallet.index.facts import Fact, Facts
from mallet.select.selector import Selector
from mallet.select.text_features import signature_features, text_features
from mallet.service.requests import Query
from mallet.service.server.catalog import Desk, Module
from mallet.service.server.requests import MAX_COUNT, MAX_NEW_PREMISES, Retrieval, Retrieved


def _as_text(module: Module) -> Module:
    """Its citable theorems, with the features of their signatures and the premises of their proofs."""
    facts = [
        fact.model_copy(update={"features": signature_features(fact.name, module.signatures[fact.name])})
        for fact in module.facts.each()
        if fact.is_theorem and not fact.is_private and fact.name in module.signatures
    ]
    return Module(module.name, Facts.of(facts), module.signatures)


def _places(given: Sequence[str | int], places: Mapping[str, int], count: int) -> set[int]:
    """What is unknown or out of range is passed over, as the paper's server does."""
    numbers = (places.get(each, -1) if isinstance(each, str) else each for each in given)
    return {number for number in numbers if 0 <= number < count}


def _runs(rows: Iterable[int]) -> list[range]:
    groups = (list(group) for _, group in groupby(enumerate(sorted(rows)), lambda pair: pair[1] - pair[0]))
    return [range(group[0][1], group[-1][1] + 1) for group in groups]


class Retriever:
    def __init__(self, modules: Mapping[str, Module], load: Callable[[], Selector]) -> None:
        self._desk = Desk({digest: _as_text(module) for digest, module in modules.items()}, load)
        self._lock = threading.Lock()
        self._modules = [module.name for module in modules.values()]
        self._spans = [self._desk.rows_by_digest[digest] for digest in modules]
        # Theorems come first, so that an index is a row. The rest is listed lest a client send its text every time.
        theorems = list(self._desk.catalog.names)
        others = {name for module in modules.values() for name in module.signatures} - set(theorems)
        self._premises, self._theorem_count = theorems + sorted(others), len(theorems)
        self._module_places = {name: place for place, name in enumerate(self._modules)}
        self._rows = {name: row for row, name in enumerate(theorems)}

    def indexed_modules(self) -> list[str]:
        return self._modules

    def indexed_premises(self) -> list[str]:
        return self._premises

    def max_new_premises(self) -> int:
        return MAX_NEW_PREMISES

    def _accessible(self, request: Retrieval, overridden: Sequence[str]) -> tuple[range, ...]:
        if request.imported_modules is None and request.local_premises is None:
            spans = self._spans
        else:
            named = request.imported_modules or []
            dotted = [each.removesuffix(".lean").replace("/", ".") if isinstance(each, str) else each for each in named]
            spans = [self._spans[place] for place in sorted(_places(dotted, self._module_places, len(self._spans)))]
        added = _places(request.local_premises or [], self._rows, self._theorem_count)
        removed = _places(overridden, self._rows, self._theorem_count)
        return tuple(_runs(added.union(*spans) - removed) if added or removed else spans)

    def retrieve(self, body: Retrieval) -> list[Retrieved]:
        if body.k <= 0:
            return []
        with self._lock:
            self._desk = desk = self._desk.with_room()
        texts = {premise.name: premise.decl for premise in (body.new_premises or [])[:MAX_NEW_PREMISES]}
        # Filed under its whole text, a premise is found again only by a client that has that text.
        new = {int.from_bytes(hashlib.sha256(repr(pair).encode()).digest()[:16]): pair for pair in texts.items()}
        facts: list[tuple[int, Fact | None]] = [
            (digest, Fact.of_theorem(name, signature_features(name, text), [], key=digest >> 76))
            for digest, (name, text) in new.items()
            if not desk.knows(digest)
        ]
        query = Query.model_construct(
            goal=text_features(body.state),
            count=min(body.k, MAX_COUNT),
            locals=list(new),
            facts=facts,
            state=body.state,
            signatures=[(digest, text) for digest, (_, text) in new.items()],
        )
        ranked = desk.answer(self._accessible(body, list(texts)), query)
        return [Retrieved(name=name, score=score) for name, score in zip(ranked.names, ranked.scores, strict=True)]
