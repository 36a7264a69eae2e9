"""A whole library, loaded for extracting, training or measuring."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from graphlib import TopologicalSorter
from itertools import chain

import numpy as np

from mallet.arrays import Array
from mallet.cache import cache_folder
from mallet.console import track, waiting, warn
from mallet.errors import MalletError
from mallet.index.facts import Facts
from mallet.index.split import Bucket, bucket_of
from mallet.index.store import Store
from mallet.lean.toolchain import Printing, Toolchain
from mallet.select.catalog import Catalog
from mallet.select.neural.embeddings import Embeddings
from mallet.select.scope import Scope, View
from mallet.select.selector import Question


def transitive_imports(graph: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    """For each module, all that it imports, directly or not, in Lean's order. Each module comes after its imports."""
    found: dict[str, list[str]] = {}
    for module in TopologicalSorter(graph).static_order():
        found[module] = list(dict.fromkeys(chain.from_iterable([*found[other], other] for other in graph[module])))
    return found


class Library:
    def __init__(self, toolchain: Toolchain, store: Store, roots: Sequence[str]) -> None:
        self.toolchain, self.store, self.roots = toolchain, store, list(roots)
        self.headers = toolchain.headers(roots)
        self.digests = store.digests(toolchain, [h.module for h in self.headers if not h.denied])
        loaded = store.facts(toolchain, self.digests)
        #: The modules that could not be read.
        self.failures = {module: error for module, error in loaded.items() if isinstance(error, MalletError)}
        self.catalog = Catalog()
        read = {module: facts for module, facts in loaded.items() if isinstance(facts, Facts)}
        self.modules = dict(zip(read, self.catalog.add(list(read.values())), strict=True))
        self.imports = transitive_imports({header.module: header.imports for header in self.headers})
        self._latest_scope: dict[str, Scope] = {}

    @classmethod
    def load(cls, roots: Sequence[str]) -> "Library":
        """From LEAN_PATH and the user's cache. Warns of each module that cannot be read."""
        with waiting("Indexing"):
            library = cls(Toolchain.from_environment(), Store(cache_folder()), roots)
        for failure in library.failures.values():
            warn(failure)
        return library

    def within(self, prefixes: Sequence[str]) -> list[str]:
        """The modules under any of `prefixes`; all of them if there is none."""
        starts = tuple(f"{prefix}." for prefix in prefixes) or ""
        if not (chosen := [module for module in self.modules if f"{module}.".startswith(starts)]):
            raise MalletError(f"No module is within {', '.join(prefixes)}. Give a prefix such as `Mathlib`.")
        return chosen

    def embed(self, embeddings: Embeddings, modules: Iterable[str]) -> None:
        """Embeds the theorems that `modules` can see."""
        seen = {other for module in modules for other in (module, *self.imports[module])}
        digests = {module: self.digests[module] for module in self.modules if module in seen}
        printed = self.store.signatures(self.toolchain, digests, embeddings.printing)
        for module, signatures in track("Embedding", printed, len(digests)):
            embeddings.add_module(self.catalog, self.modules[module], signatures)

    def theorems(self, module: str) -> Array:
        """The rows of the theorems that stand in the source under their own name."""
        rows = np.array(self.modules[module], np.int64)
        return rows[self.catalog["is_theorem"][rows] & self.catalog["is_written"][rows]]

    @cached_property
    def _is_held_out(self) -> Array:
        """For each `key_id`, whether its theorem is outside the train bucket."""
        held_out = np.zeros(len(self.catalog.numbering), bool)
        rows = np.flatnonzero(self.catalog["is_theorem"])
        held_out[self.catalog["key_id"][rows]] = [bucket_of(self.catalog.names[r]) != "train" for r in rows]
        return held_out

    def bucket(self, module: str, bucket: Bucket) -> Array:
        """`theorems` in one bucket. Train has no twin of a theorem in the other two."""
        catalog, rows = self.catalog, self.theorems(module)
        rows = rows[[bucket_of(catalog.names[row]) == bucket for row in rows]]
        if bucket != "train":
            return rows
        # What `to_additive` or `to_dual` makes is placed at the attribute, inside the original.
        own = np.array(self.modules[module], np.int64)
        lines = catalog["first_line"][own[self._is_held_out[catalog["key_id"][own]]]]
        first, last = catalog["first_line"][rows, None], catalog["last_line"][rows, None]
        has_twin = ((first <= lines) & (lines <= last)).any(axis=1)
        # An alias has its original for its only premise.
        cited, users = catalog.premises.take(rows)
        is_alias = (catalog.premises.lengths(rows) == 1) & np.isin(
            np.arange(len(rows)), users[self._is_held_out[cited]]
        )
        trainable: Array = rows[~has_twin & ~is_alias]
        return trainable

    def scope(self, modules: Iterable[str]) -> Scope:
        return Scope(self.catalog, [self.modules[module] for module in modules if module in self.modules])

    def scope_of(self, module: str) -> Scope:
        """The scope of the module's imports. The latest one is kept."""
        if module not in self._latest_scope:
            self._latest_scope = {module: self.scope(self.imports[module])}
        return self._latest_scope[module]

    def above(self, module: str, line: int) -> Array:
        """The rows of the declarations that end before `line`. A twin that a command generates ends with it."""
        own = np.array(self.modules[module], np.int64)
        return own[(self.catalog["first_line"][own] > 0) & (self.catalog["last_line"][own] < line)]

    def questions(self, module: str, rows: Sequence[int]) -> Iterator[tuple[str, Question]]:
        """Each theorem's name, and its statement with what preceded it. Skips a theorem with no visible premise."""
        catalog = self.catalog
        for row in rows:
            view = View(self.scope_of(module), self.above(module, catalog["first_line"][row]))
            cited = view.positions_of(catalog.premises.take(np.array([row]))[0])
            if (cited >= 0).any():
                entries, _ = catalog.features.take(np.array([row]))
                yield catalog.names[row], Question(view, entries, truth=cited[cited >= 0])

    def opening_states(self, rows: dict[str, list[int]], printing: Printing) -> dict[str, str]:
        names = [self.catalog.names[row] for own in rows.values() for row in own]
        modules = [module for module, own in rows.items() if len(own)]
        (line,) = self.toolchain.run("openings", modules=modules, printings=[printing], theorems=names)
        return {opening["name"]: opening["states"][0] for opening in json.loads(line)["openings"]}
