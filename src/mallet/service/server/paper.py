"""The protocol of the paper's premise server. Its clients send text, so features are read from that."""

import hashlib
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import groupby

from mallet.index.facts import Fact, Facts
from mallet.lean.toolchain import Printing
from mallet.select.definitions import THEOREMS_BETWEEN, rank_definitions, with_definitions
from mallet.select.selector import Selector
from mallet.select.text_features import named_in, signature_features, split_kind, text_features
from mallet.service.requests import MAX_COUNT, MAX_NEW_PREMISES, Query, Retrieval, Retrieved
from mallet.service.server.catalog import Module, renewed_when_full


def _as_text(module: Module, printing: Printing) -> Module:
    """The module's citable theorems, with the features of their signatures and the premises of their proofs."""
    facts = [
        fact.model_copy(update={"features": signature_features(fact.name, module.signatures[fact.name], printing)})
        for fact in module.facts.each()
        if fact.is_theorem and not fact.is_private and fact.name in module.signatures
    ]
    return Module(module.name, Facts.of(facts), module.signatures)


def _bundled(module: Module) -> Module:
    facts = [fact.model_copy(update={"features": []}) for fact in module.facts.each() if fact.is_bundled]
    return Module(module.name, Facts.of(facts), {})


def _definitions(module: Module) -> set[str]:
    names = (name for name, row in zip(module.facts.names, module.facts.rows, strict=True) if not row["is_private"])
    return {name for name in names if split_kind(module.signatures.get(name, ""))[0] == "def"}


def _indices(given: Iterable[str | int], indices: Mapping[str, int], count: int) -> set[int]:
    """What is unknown or out of range is passed over, as the paper's server does."""
    numbers = (indices.get(each, -1) if isinstance(each, str) else each for each in given)
    return {number for number in numbers if 0 <= number < count}


def _runs(rows: Iterable[int]) -> list[range]:
    groups = (list(group) for _, group in groupby(enumerate(sorted(rows)), lambda pair: pair[1] - pair[0]))
    return [range(group[0][1], group[-1][1] + 1) for group in groups]


class PaperRoutes:
    def __init__(
        self, modules: Mapping[str, Module], exposed: Collection[str], printing: Printing, load: Callable[[], Selector]
    ) -> None:
        """`exposed` has the definitions whose bodies a `module` can see."""
        as_text = {digest: _as_text(module, printing) for digest, module in modules.items()}
        bundled = {f"bundled {digest}": _bundled(module) for digest, module in modules.items()}
        self._catalog = renewed_when_full(as_text | bundled, load)
        self._exposed, self._printing = exposed, printing
        self._module_rows = [self._catalog().module_rows[key] for key in as_text]
        self._bundled_rows = [self._catalog().module_rows[key] for key in bundled]
        self._modules = {module.name: index for index, module in enumerate(modules.values())}
        # Theorems come first, so that an index is a row. The rest is listed lest a client send its text every time.
        theorems = [name for module in as_text.values() for name in module.facts.names]
        others = {name for module in modules.values() for name in module.signatures} - set(theorems)
        self._premises, self._theorem_count = theorems + sorted(others), len(theorems)
        self._premise_indices = {name: index for index, name in enumerate(self._premises)}
        #: Each definition, with the index of its module.
        self._definitions = {name: self._modules[each.name] for each in modules.values() for name in _definitions(each)}

    def indexed_modules(self) -> list[str]:
        return list(self._modules)

    def indexed_premises(self) -> list[str]:
        return self._premises

    def max_new_premises(self) -> int:
        return MAX_NEW_PREMISES

    def _module_indices(self, given: Sequence[str | int] | None) -> set[int]:
        dotted = (
            each.removesuffix(".lean").replace("/", ".") if isinstance(each, str) else each for each in given or []
        )
        return _indices(dotted, self._modules, len(self._modules))

    def _theorem_rows(self, modules: set[int], listed: set[int], overridden: Iterable[str]) -> tuple[range, ...]:
        spans = [self._module_rows[index] for index in sorted(modules)]
        added = {index for index in listed if index < self._theorem_count}
        removed = _indices(overridden, self._premise_indices, self._theorem_count)
        return tuple(_runs(added.union(*spans) - removed) if added or removed else spans)

    def _unfoldable(self, body: Retrieval, modules: set[int], listed: set[int], texts: Mapping[str, str]) -> list[str]:
        opened = self._module_indices(body.imported_all_modules)
        return [name for name, text in texts.items() if split_kind(text)[0] == "def"] + [
            name
            for name, module in self._definitions.items()
            if name not in texts and (module in modules or self._premise_indices[name] in listed)
            if not body.caller_in_module_system or name in self._exposed or module in opened
        ]

    def retrieve(self, body: Retrieval) -> list[Retrieved]:
        if (count := min(body.k, MAX_COUNT)) <= 0:
            return []
        catalog, printing = self._catalog(), self._printing
        sees_all = body.imported_modules is None and body.local_premises is None
        modules = set(self._modules.values()) if sees_all else self._module_indices(body.imported_modules)
        listed = _indices(body.local_premises or [], self._premise_indices, len(self._premises))
        texts = {premise.name: premise.decl for premise in (body.new_premises or [])[:MAX_NEW_PREMISES]}
        # Filed under its whole text, a premise is found again only by a client that has that text.
        new = {int.from_bytes(hashlib.sha256(repr(pair).encode()).digest()[:16]): pair for pair in texts.items()}
        facts: list[tuple[int, Fact | None]] = [
            (digest, Fact.of_theorem(name, signature_features(name, text, printing), [], key=digest >> 76))
            for digest, (name, text) in new.items()
            if digest not in catalog.local_rows
        ]
        signatures = [(digest, text) for digest, (_, text) in new.items()]
        goal = text_features(body.state, printing)
        query = Query.model_construct(
            library=0, goal=goal, count=count, locals=list(new), facts=facts, state=body.state, signatures=signatures
        )
        query.definitions = count // THEOREMS_BETWEEN
        bundled = tuple(self._bundled_rows[index] for index in sorted(modules))
        ranked, view = catalog.answer(self._theorem_rows(modules, listed, texts) + bundled, query)
        unfoldable = set(self._unfoldable(body, modules, listed, texts))
        likely = [name for name in ranked.definitions if name in unfoldable]
        definitions = rank_definitions(view, named_in(body.state, printing, unfoldable), likely)
        found = with_definitions(list(zip(ranked.names, ranked.scores, strict=True)), definitions)
        return [Retrieved(name=name, score=score) for name, score in found[:count]]
