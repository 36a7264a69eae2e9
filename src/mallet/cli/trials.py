"""What `mallet bench` and `mallet train schedule` share: choosing theorems, and trying them."""

import random
import re
from functools import partial
from typing import TYPE_CHECKING

from mallet.cli.common import load_library, progress_bar, warn
from mallet.errors import MalletError

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from mallet.bench.contenders import Contender
    from mallet.bench.results import Results
    from mallet.bench.theorems import Theorem
    from mallet.index.split import Bucket
    from mallet.lean.sources import Sources
    from mallet.lean.toolchain import Toolchain


def library_theorems(
    modules: list[str],
    within: list[str] | None,
    sources: "Sources",
    bucket: "Bucket | None",
    text_has: re.Pattern[str] | None = None,
) -> "list[Theorem]":
    from mallet.bench.theorems import of_library

    library = load_library(modules)
    # Unless told otherwise, a project's own theorems are meant, and not those of all that it imports.
    own = library.within(within or [module.partition(".")[0] for module in library.roots])
    return list(of_library(library, own, sources, bucket, text_has))


def draw(theorems: "list[Theorem]", sample: int | None, seed: int) -> "list[Theorem]":
    # A shuffle, so that a larger sample holds a smaller one and can resume it.
    kept = set(random.Random(seed).sample(theorems, len(theorems))[:sample])
    return [theorem for theorem in theorems if theorem in kept]


def try_all(
    pool: "Executor",
    toolchain: "Toolchain",
    results: "Results",
    theorems: "list[Theorem]",
    contenders: "list[Contender]",
) -> MalletError | None:
    """Gives an error if some files were not finished. The trials of the others stand."""
    from mallet.bench.builds import builds_of, check_builds
    from mallet.bench.trials import try_file
    from mallet.pool import run_all

    builds = builds_of(toolchain, contenders)
    if warning := check_builds(results, theorems, builds):
        warn(warning)
    files: dict[str, list[Theorem]] = {}
    for theorem in theorems:
        files.setdefault(theorem.source.file, []).append(theorem)
    work, failures = [partial(try_file, toolchain, results, own, contenders, builds) for own in files.values()], 0
    with progress_bar() as bar:
        for _, failure in bar.track(run_all(pool, work), len(work), description="Files"):
            if failure:
                warn(failure)
                failures += 1
    if not failures:
        return None
    return MalletError(f"{failures} of {len(files)} files were not finished. Put that right, and run this again.")
