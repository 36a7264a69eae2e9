"""One prover on one problem, in a process of its own."""

import os
import resource
import signal
import sys
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection

from mallet.provers.outcome import Budget, Outcome
from mallet.provers.problem import Problem, read_facts
from mallet.provers.slices import SLICES

MEMORY_LIMIT = 2 << 30
# The time that a prover gets, past its own limit, to hand over its proof.
GRACE_SECONDS = 0.3


def solve(problem: Problem, name: str, budget: Budget) -> Outcome:
    try:
        return replace(SLICES[name].refute(read_facts(problem), budget), slice=name)
    except TimeoutError:
        # With a seed its resources run out before the clock does, and more of them may still help.
        return Outcome("timeout", name, detail="it met its own limit")


def work(problem: Problem, name: str, budget: Budget, reply: Connection) -> None:
    # A group of its own, so that a prover which it starts is killed with it.
    os.setpgrp()
    # The alarm's default action ends the process even inside native code, and even if the engine is gone.
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_REAL, budget.wall_millis / 1000 + GRACE_SECONDS)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # macOS refuses this limit.
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT, MEMORY_LIMIT))
    sys.setrecursionlimit(5000)
    try:
        reply.send(solve(problem, name, budget))
    except Exception as error:
        reply.send(Outcome("crashed", name, detail=str(error)[:300]))
