"""Races provers. Each run is a fork of a warm process, so that killing one costs nothing."""

import asyncio
import multiprocessing
import time
from collections.abc import Sequence
from multiprocessing import forkserver

from mallet.provers import worker
from mallet.provers.outcome import Outcome
from mallet.provers.problem import Problem
from mallet.provers.slices import SLICES

_context = multiprocessing.get_context("forkserver")


def warm_up() -> None:
    _context.set_forkserver_preload([worker.__name__, *{chosen.driver for chosen in SLICES.values()}])
    forkserver.ensure_running()


async def run(problem: Problem, name: str, millis: int) -> Outcome:
    answers, reply = _context.Pipe(duplex=False)
    process = _context.Process(target=worker.work, args=(problem, name, millis, reply), daemon=True)
    loop, ready = asyncio.get_running_loop(), asyncio.Event()
    with answers:
        with reply:
            process.start()
        deadline = time.monotonic() + millis / 1000
        loop.add_reader(answers.fileno(), ready.set)
        try:
            await asyncio.wait_for(ready.wait(), millis / 1000 + 2 * worker.GRACE_SECONDS)
            outcome: Outcome = answers.recv()
        except (TimeoutError, EOFError):
            outcome = Outcome("crashed", name, detail="the prover died")
        finally:
            loop.remove_reader(answers.fileno())
            process.kill()
    return Outcome("timeout", name) if outcome.status != "proved" and time.monotonic() >= deadline else outcome


async def race(problem: Problem, names: Sequence[str], millis: int) -> Outcome:
    """The first proof; or else a crash, if there was one, since that is the most worth knowing."""
    runs = [asyncio.create_task(run(problem, name, millis)) for name in names]
    failures = []
    try:
        for finished in asyncio.as_completed(runs):
            if (outcome := await finished).status == "proved":
                return outcome
            failures.append(outcome)
    finally:
        for task in runs:
            task.cancel()
    return min(failures, key=lambda failure: failure.status)
