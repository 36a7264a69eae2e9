"""Runs trials: those of a file in one Lean, or in several if Lean crashes."""

import json
import time
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

from mallet.bench.builds import builds_of, check_builds
from mallet.bench.contenders import Contender
from mallet.bench.results import Results, Trial
from mallet.bench.theorems import Theorem, by_file
from mallet.cache import cache_folder
from mallet.console import track, warn
from mallet.errors import MalletError
from mallet.lean.toolchain import Toolchain
from mallet.pool import run_all
from mallet.service.engine import launch


def _run_lean(
    toolchain: Toolchain, results: Results, theorem: Theorem, targets: Sequence[object], builds: dict[str, str]
) -> None:
    """Stores at least one trial, or raises."""
    conditions, begun, stored = results.conditions, None, False
    place = theorem.place(conditions.imports)
    try:
        for line in toolchain.run(
            "trials",
            place=place,
            targets=targets,
            seconds=conditions.seconds,
            states=conditions.states,
            anywhere=conditions.anywhere,
        ):
            row = json.loads(line) | {"module": theorem.module}
            row["build"] = builds[row["contender"]]
            if row["outcome"] == "begun":
                begun = row
            else:
                results.store(Trial.model_validate(row))
                begun, stored = None, True
        reason = "Lean stopped."
    except MalletError as error:
        if begun is None:
            raise
        reason = str(error)
    if begun:
        results.store(Trial.model_validate(begun | {"outcome": "crash", "detail": reason}))
    elif not stored:
        raise MalletError(reason)


def _try_file(
    toolchain: Toolchain,
    results: Results,
    theorems: Sequence[Theorem],
    contenders: Sequence[Contender],
    builds: dict[str, str],
    deadline: float | None,
) -> str | None:
    """Does the trials that are missing. Returns a message if it could not."""
    # A trial's selector is the one on the command line, whatever the user has set for their own files.
    allowed = " ".join(contender.selector for contender in contenders)
    learning = "1" if any(contender.learns for contender in contenders) else "0"
    settings = {"MALLET_MODEL": "", "MALLET_SERVER": "", "MALLET_ALLOW": allowed, "MALLET_LEARN": learning}
    toolchain = replace(toolchain, settings=tuple(settings.items()))
    while True:
        missing = {t.name: [c for c in contenders if results.find(t, c.label) is None] for t in theorems}
        targets = [{"name": name, "contenders": list(map(dict, own))} for name, own in missing.items() if own]
        if not targets or (deadline and time.time() > deadline):
            return None
        try:
            if any(contender.tactic is None for contender in contenders):
                launch.start(cache_folder())
            _run_lean(toolchain, results, theorems[0], targets, builds)
        except MalletError as error:
            return f"Cannot try the theorems of {theorems[0].module}. {error}"


def try_all(
    pool: Executor,
    toolchain: Toolchain,
    results: Results,
    theorems: Sequence[Theorem],
    contenders: Sequence[Contender],
    deadline: float | None = None,
) -> MalletError | None:
    """Returns an error if some files were not finished. The trials of the others stand.

    No file is begun after `deadline`, which is as `time.time` counts.
    """
    check_builds(results, theorems, builds := builds_of(toolchain, contenders))
    jobs = [partial(_try_file, toolchain, results, own, contenders, builds, deadline) for own in by_file(theorems)]
    failures = 0
    for _, failure in track("Files", run_all(pool, jobs), len(jobs)):
        if failure:
            warn(failure)
            failures += 1
    message = f"{failures} of {len(jobs)} files were not finished. Put that right, and run this again."
    return MalletError(message) if failures else None
