"""Trains the model of the search in rounds. Each searches with the last model, and fits on the logs of all so far."""

import time
from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path

from mallet.bench.results import Conditions, Results, Trial
from mallet.cache import write_atomically
from mallet.errors import MalletError, reading
from mallet.lean.programs import SOURCES
from mallet.lean.toolchain import Toolchain
from mallet.train.priorities import Priorities, fit
from mallet.train.searches import Corpus, in_turns, logs_by_corpus, practise

SHIPPED = SOURCES / "Mallet" / "Search" / "priorities.json"


@dataclass(frozen=True)
class Training:
    corpora: Mapping[str, Corpus]
    conditions: Conditions
    sample: int
    schedule: str
    #: The most that one round may search.
    minutes: float | None
    learns: bool
    afresh: bool
    seed: int


def read_priorities(path: Path) -> Priorities:
    with reading(path, "a file of priorities of version 2", "Delete it, and it is fitted again."):
        return Priorities.model_validate_json(path.read_bytes())


def run_rounds(pool: Executor, toolchain: Toolchain, training: Training, rounds: int, out: Path) -> list[Trial]:
    """Writes `priorities.json` in `out`, and gives the last round's trials. A round with a fit is not run again."""
    trials: list[Trial] = []
    latest: Path | None = None
    for number in range(1, rounds + 1):
        results, seed = Results(out / f"round-{number}", training.conditions), training.seed + number
        if is_new := not (fitted := results.folder / "priorities.json").exists():
            theorems = in_turns(list(training.corpora.values()), training.sample, seed, latest)
            deadline = time.time() + 60 * training.minutes if training.minutes else None
            # An exercise may rest on another that has no proof, but such a proof must not be stored.
            settings: dict[str, str | bool] = {"schedule": training.schedule, "conditional": not training.learns}
            practise(pool, toolchain, results, theorems, settings, seed, deadline)
        trials += (own := [trial for trial in results.everything() if trial.log])
        if not any(trial.outcome == "proved" for trial in trials):
            raise MalletError(
                "No goal was proved, so there is nothing to fit on. Name more modules, or raise --sample."
            )
        if is_new:
            logs = logs_by_corpus(trials, training.corpora)
            write_atomically(fitted, fit(logs, read_priorities(SHIPPED), training.afresh, seed).render())
        write_atomically(out / "priorities.json", read_priorities(latest := fitted).render())
    return own
