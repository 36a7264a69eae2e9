"""Trains the model of the search in rounds. Each searches with the last model, and fits on the logs of all so far."""

import time
from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path

from mallet.bench.results import Conditions, Results, Trial
from mallet.bench.trials import try_all
from mallet.cache import write_atomically
from mallet.console import warn
from mallet.errors import MalletError, reading
from mallet.lean.programs import SOURCES
from mallet.lean.toolchain import Toolchain
from mallet.train.priorities import Priorities, fit
from mallet.train.searches import Corpus, in_turns, logs_by_corpus, practising

SHIPPED = SOURCES / "Mallet" / "Search" / "priorities.json"


@dataclass(frozen=True)
class Training:
    corpora: Mapping[str, Corpus]
    conditions: Conditions
    sample: int
    #: How many theorems of each corpus are studied first.
    study: int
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
    """Writes `priorities.json` in `out`, and gives the last round's trials. A round with a fit is not run again.

    Round 0 is the study of people's proofs.
    """
    trials: list[Trial] = []
    latest: Path | None = None
    for number in range(rounds + 1):
        results, seed = Results(out / f"round-{number}", training.conditions), training.seed + number
        if is_new := not (fitted := results.folder / "priorities.json").exists():
            sample = training.sample if number else training.study
            theorems = in_turns(list(training.corpora.values()), sample, seed, latest)
            contenders = practising(training.schedule, seed, searches=number > 0, learns=training.learns)
            deadline = time.time() + 60 * training.minutes if training.minutes else None
            if unfinished := try_all(pool, toolchain, results, theorems, contenders, deadline):
                warn(unfinished)
        # In a short proof, two starts may be the same goal.
        own = list({(t.module, t.name, t.goal): t for t in results.everything() if t.log}.values())
        trials += own
        if number and not any(trial.outcome == "proved" for trial in trials):
            raise MalletError(
                "No goal was proved, so there is nothing to fit on. Name more modules, or raise --sample."
            )
        if is_new:
            logs = logs_by_corpus(trials, training.corpora)
            write_atomically(fitted, fit(logs, read_priorities(SHIPPED), training.afresh, seed).render())
        write_atomically(out / "priorities.json", read_priorities(latest := fitted).render())
    return own
