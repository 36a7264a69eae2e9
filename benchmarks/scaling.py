"""How the indexer and the engine grow with the library. The engine's larger library is synthetic."""

import os
import random
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Annotated, Any

import typer

from benchmarks.memory import MemoryWatch
from mallet.arrays import Ragged
from mallet.index.facts import Facts
from mallet.index.store import IMAGE, PARTS, Store
from mallet.lean.toolchain import Toolchain
from mallet.select.library import Library
from mallet.service.engine import launch
from mallet.service.engine.libraries import MODULES_WORTH_AN_IMAGE

QUERIES = 50


def report_indexer(toolchain: Toolchain, modules: Sequence[str]) -> None:
    with tempfile.TemporaryDirectory() as cache:
        store, memory = Store(Path(cache)), MemoryWatch(os.getpid())
        read = store.index(toolchain, store.digests(toolchain, modules))
        rows = sum(len(facts.names) for _, facts in read if isinstance(facts, Facts))
        memory.stop()
    print(f"indexing {len(modules)} modules, {rows} declarations: {memory.indexer >> 20} MiB of Lean's own")


def renamed(facts: Facts, copy: int) -> Facts:
    """Other theorems with the same statements, whose proofs cite one another."""
    rows = facts.rows.copy()
    rows["key"][rows["is_theorem"]] ^= copy << 40
    premises = Ragged(facts.premises.values ^ copy << 40, facts.premises.offsets)
    return replace(facts, names=[f"{name}.{copy}" for name in facts.names], rows=rows, premises=premises)


def index_copies(toolchain: Toolchain, cache: Path, modules: Sequence[Facts], copies: int) -> dict[str, Any]:
    """Describes a library whose files hold just their names, and whose index is in `cache`."""
    (cache / "Copy").mkdir()
    made = {f"Copy.M{copy}_{i}": renamed(facts, copy) for copy in range(copies) for i, facts in enumerate(modules)}
    for module in made:
        for part in PARTS:
            (cache / (module.replace(".", "/") + part)).write_text(module)
    store = Store(cache)
    for module, digest in store.digests(replace(toolchain, search_path=(str(cache),)), list(made)).items():
        store.save(digest, made[module])
    return {"lean": toolchain.lean, "searchPath": [str(cache)], "modules": list(made)}


def run_engine(cache: Path, description: dict[str, Any], goals: Sequence[list[int]]) -> str:
    moments = [time.perf_counter()]
    address = launch.start(cache)
    memory = MemoryWatch(address.pid)
    try:
        for number, goal in enumerate(goals):
            request = {"library": 0, "goal": goal, "count": 100, "definitions": 16, "patience": 60_000}
            answer = address.call("select", request | {"description": None if number else description})
            moments.append(time.perf_counter())
            assert answer["progress"]["indexed"] == answer["progress"]["total"] and answer["names"]
        while len(description["modules"]) >= MODULES_WORTH_AN_IMAGE and not any(cache.glob(f"index-*/{IMAGE}")):
            time.sleep(0.1)
    finally:
        memory.stop()
        launch.stop(cache)
    first, *later = (after - before for before, after in pairwise(moments))
    return f"first answer after {first:.2f} s, then {1000 * median(later):.1f} ms each, {memory.engine >> 20} MiB"


def report_engine(toolchain: Toolchain, modules: Sequence[Facts], goals: Sequence[list[int]], copies: int) -> None:
    theorems = copies * sum(facts.rows["is_theorem"].sum() for facts in modules)
    with tempfile.TemporaryDirectory() as folder:
        description = index_copies(toolchain, Path(folder), modules, copies)
        for start in ("the first engine", "a later one"):
            print(f"{theorems} theorems, {start}: {run_engine(Path(folder), description, goals)}")


def main(
    modules: Annotated[list[str], typer.Argument(help="Modules on LEAN_PATH. What they import is included.")],
    copies: Annotated[int, typer.Option(min=2)] = 4,
    indexer: Annotated[bool, typer.Option(help="Also index a quarter of the modules, and all of them.")] = True,
) -> None:
    library = Library.load(modules)
    read = [facts for digest in library.digests.values() if (facts := library.store.load(digest))]
    theorems = library.scope(library.modules).theorems[:, None]
    goals = [library.catalog.features.take(row)[0].tolist() for row in random.Random(0).choices(theorems, k=QUERIES)]
    for count in (1, copies):
        report_engine(library.toolchain, read, goals, count)
    for count in (len(library.modules) // 4, len(library.modules)) if indexer else ():
        report_indexer(library.toolchain, list(library.modules)[:count])


if __name__ == "__main__":
    typer.run(main)
