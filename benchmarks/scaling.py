"""How a warm query and the engine's tables grow with the library. The larger library is synthetic."""

import random
import time
import tracemalloc
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median

from mallet.arrays import Ragged
from mallet.cache import cache_folder
from mallet.index.facts import Facts
from mallet.select.catalog import Catalog
from mallet.select.library import Library
from mallet.select.models import load_selector
from mallet.select.scope import NO_ROWS, Scope, View
from mallet.select.selector import Question

COPIES = 10
QUERIES = 100


@dataclass(frozen=True)
class Size:
    scope: Scope
    index_bytes: int
    memory_bytes: int


def renamed(facts: Facts, copy: int) -> Facts:
    """Other theorems with the same statements, whose proofs cite one another."""
    rows = facts.rows.copy()
    rows["key"][rows["is_theorem"]] ^= copy << 40
    premises = Ragged(facts.premises.values ^ copy << 40, facts.premises.offsets)
    return replace(facts, names=[f"{name}.{copy}" for name in facts.names], rows=rows, premises=premises)


def load(modules: Sequence[Facts], copies: int) -> Size:
    tracemalloc.start()
    catalog, spans, index_bytes = Catalog(), [], 0
    for facts in (renamed(facts, copy) for copy in range(copies) for facts in modules):
        spans += catalog.add([facts])
        index_bytes += len(facts.to_bytes())
    size = Size(Scope(catalog, spans), index_bytes, tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    return size


def report_scaling(library: Library, chance: random.Random) -> None:
    modules = [facts for digest in library.digests.values() if (facts := library.store.load(digest))]
    small, large = load(modules, 1), load(modules, COPIES)
    selector, seconds = load_selector("shipped", cache_folder()), []
    for row in chance.choices(small.scope.theorems[:, None], k=QUERIES):
        for size in (small, large):
            start = time.perf_counter()
            selector.rank(Question(View(size.scope, NO_ROWS), small.scope.catalog.features.take(row)[0]), 32)
            seconds.append(time.perf_counter() - start)
    few, many = median(seconds[::2]), median(seconds[1::2])
    print(f"{COPIES} synthetic copies of {len(small.scope.theorems)} premises:", end=" ")
    print(f"a query takes {many / few:.1f} times as long ({1000 * few:.1f} to {1000 * many:.1f} ms);", end=" ")
    print(f"memory grows {large.memory_bytes / small.memory_bytes:.1f} times", end=" ")
    print(f"(to {large.memory_bytes >> 20} MiB), the index {large.index_bytes / small.index_bytes:.1f} times")
