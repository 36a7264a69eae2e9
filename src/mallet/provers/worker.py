"""One prover on one problem, in a process of its own."""

import importlib
import resource
import signal
import sys
from contextlib import suppress
from multiprocessing.connection import Connection

from mallet.provers.instances import read_instances
from mallet.provers.outcome import Outcome
from mallet.provers.problem import Problem, read_facts
from mallet.provers.slices import SLICES

MEMORY_LIMIT = 2 << 30
# The time that a prover gets, past its own limit, to hand over its proof.
GRACE_SECONDS = 0.3


def solve(problem: Problem, name: str, millis: int) -> Outcome:
    chosen = SLICES[name]
    encoding = chosen.encoding(read_facts(problem))
    refutation = importlib.import_module(chosen.driver).refute(encoding.script(), chosen.options, max(millis, 1))
    if refutation is None:
        return Outcome("unknown", name)
    used = sorted(int(fact.removeprefix("f")) for fact in refutation.core)
    return Outcome("proved", name, used, read_instances(encoding, refutation.instances))


def work(problem: Problem, name: str, millis: int, reply: Connection) -> None:
    # The alarm's default action ends the process even inside native code, and even if the engine is gone.
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_REAL, millis / 1000 + GRACE_SECONDS)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # macOS refuses this limit.
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT, MEMORY_LIMIT))
    sys.setrecursionlimit(5000)
    try:
        reply.send(solve(problem, name, millis))
    except Exception as error:
        reply.send(Outcome("crashed", name, detail=str(error)[:300]))
