"""Races provers. Each run is a fork of a warm process, so that killing one costs nothing."""

import asyncio
import multiprocessing
import os
import signal
import time
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing import forkserver

from mallet.provers import worker
from mallet.provers.outcome import Budget, Outcome
from mallet.provers.problem import Problem
from mallet.provers.slices import CVC5, SLICES, Z3

#: Those most worth knowing of come first.
FAILURES = ("crashed", "timeout", "unknown")
_context = multiprocessing.get_context("forkserver")


def warm_up(*main_imports: str) -> None:
    """Every fork runs the main script again, so it is quick only if that script's imports are loaded already."""
    _context.set_forkserver_preload([worker.__name__, CVC5, Z3, *main_imports])
    forkserver.ensure_running()


async def run(problem: Problem, name: str, budget: Budget) -> Outcome:
    answers, reply = _context.Pipe(duplex=False)
    process = _context.Process(target=worker.work, args=(problem, name, budget, reply), daemon=True)
    seconds = budget.wall_millis / 1000
    loop, ready = asyncio.get_running_loop(), asyncio.Event()
    with answers:
        with reply:
            process.start()
        deadline = time.monotonic() + seconds
        loop.add_reader(answers.fileno(), ready.set)
        try:
            await asyncio.wait_for(ready.wait(), seconds + 2 * worker.GRACE_SECONDS)
            outcome: Outcome = answers.recv()
        except (TimeoutError, EOFError):
            outcome = Outcome("crashed", name, detail="the prover died")
        finally:
            loop.remove_reader(answers.fileno())
            process.kill()
            assert process.pid is not None
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
    return Outcome("timeout", name) if outcome.status != "proved" and time.monotonic() >= deadline else outcome


async def race(problem: Problem, names: Sequence[str], budget: Budget) -> Outcome:
    """The first proof, or else the chief failure. With a seed, first means first in `names`."""
    runs = [asyncio.create_task(run(problem, name, budget)) for name in names if SLICES[name].can_run(budget)]
    failures = []
    try:
        for finished in asyncio.as_completed(runs) if budget.seed is None else runs:
            if (outcome := await finished).status == "proved":
                return outcome
            failures.append(outcome)
    finally:
        for task in runs:
            task.cancel()
    return min(failures, key=lambda failure: FAILURES.index(failure.status), default=Outcome("absent", names[0]))
