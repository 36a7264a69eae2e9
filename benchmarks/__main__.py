"""Times indexing and proving, for a compiled library on LEAN_PATH."""

import os
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import track

from benchmarks.lean import compile_seconds, run_trial
from benchmarks.memory import MemoryWatch
from benchmarks.theorems import Theorem, source_files, written_theorems
from mallet.errors import MalletError
from mallet.index.store import Store
from mallet.lean.toolchain import Toolchain
from mallet.select.library import Library
from mallet.service.engine import launch


def index_seconds(modules: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run([Path(sys.executable).with_name("mallet"), "index", *modules], stdout=sys.stderr, check=True)
    return time.perf_counter() - start


def report_compiling(toolchain: Toolchain, sample: list[Path], total: int, indexing: float) -> None:
    cores = os.cpu_count() or 1
    with ThreadPoolExecutor(cores) as pool:
        plain = sum(pool.map(partial(compile_seconds, toolchain), sample))
        importing = sum(pool.map(partial(compile_seconds, toolchain, with_mallet=True), sample))
    compiling = plain / len(sample) * total / cores
    print(f"indexing: {indexing:.1f} s, {indexing / compiling:.1%} of compiling", end=" ")
    print(f"({compiling:.0f} s on {cores} cores, estimated from {len(sample)} of {total} modules)")
    print(f"compiling with an unused `import Mallet`: {importing / plain:.2f} times as long as without")


def report_trials(toolchain: Toolchain, theorems: list[Theorem]) -> None:
    pairs = [
        (run_trial(toolchain, theorem, "hammer"), run_trial(toolchain, theorem, "try?"))
        for theorem in track(theorems, "Proving", console=Console(stderr=True), auto_refresh=False)
    ]
    proved = [sum(pair[i].proved for pair in pairs) for i in (0, 1)]
    print(f"proved, of {len(pairs)}: hammer {proved[0]}, try? {proved[1]}")
    if both := [pair for pair in pairs if pair[0].proved and pair[1].proved]:
        ours, theirs = (median(pair[i].millis for pair in both) for i in (0, 1))
        print(f"first call, on the {len(both)} that both prove: {ours:.0f} ms,", end=" ")
        print(f"{ours / theirs:.2f} times try? ({theirs:.0f} ms)")


def main(
    source: Annotated[Path, typer.Argument(help="The folder that holds the library's source.", exists=True)],
    modules: Annotated[list[str], typer.Argument(help="Its modules. What they import is included.")],
    theorems: Annotated[int, typer.Option(min=1, help="How many theorems of the valid bucket to try.")] = 30,
    files: Annotated[int, typer.Option(min=1, help="How many files to compile.")] = 24,
    seed: int = 0,
) -> None:
    toolchain, chance = Toolchain.from_environment(), random.Random(seed)
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"MALLET_CACHE": folder, "MALLET_LEARN": "0"}
        cache = Path(folder)
        memory = MemoryWatch(launch.start(cache).pid)
        try:
            indexing = index_seconds(modules)
            library = Library(toolchain, Store(cache), modules)
            sources = list(source_files(library, source).values())
            if not (written := list(written_theorems(library, source, "valid"))):
                raise MalletError(f"{source} holds the source of no valid theorem of these modules.")
            report_compiling(toolchain, chance.sample(sources, min(files, len(sources))), len(sources), indexing)
            report_trials(toolchain, chance.sample(written, min(theorems, len(written))))
        finally:
            memory.stop()
            launch.stop(cache)
    print(f"peak memory: engine and provers {memory.engine >> 20} MiB, indexer {memory.indexer >> 20} MiB")


if __name__ == "__main__":
    try:
        typer.run(main)
    except MalletError as error:
        sys.exit(str(error))
