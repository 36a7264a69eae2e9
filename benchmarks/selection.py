"""Times a warm selection beside Lean's own selector, on the same goals in one process."""

import random
from itertools import groupby
from pathlib import Path
from statistics import median
from typing import Annotated

import typer

from benchmarks.lean import time_selectors
from benchmarks.theorems import written_theorems
from mallet.select.library import Library

PER_FILE = 6


def main(
    source: Annotated[Path, typer.Argument(help="The folder that holds the library's source.", exists=True)],
    modules: Annotated[list[str], typer.Argument(help="Its modules. What they import is included.")],
    files: Annotated[int, typer.Option(min=1, help="How many files the valid theorems are from.")] = 12,
    seed: int = 0,
) -> None:
    library = Library.load(modules)
    theorems = written_theorems(library, source, "valid")
    by_file = [list(own)[:PER_FILE] for _, own in groupby(theorems, lambda theorem: theorem.module)]
    chosen = random.Random(seed).sample(by_file, min(files, len(by_file)))
    times = [each for own in chosen for each in time_selectors(library.toolchain, own)]
    ours, theirs = median(each.mallet for each in times), median(each.lean for each in times)
    print(f"warm selection, on {len(times)} goals of {len(chosen)} files: {ours:.1f} ms,", end=" ")
    print(f"{ours / theirs:.2f} times Lean's selector ({theirs:.1f} ms)")


if __name__ == "__main__":
    typer.run(main)
