"""Runs a TPTP prover, and reads its SZS status and its proof."""

import math
import re
from collections.abc import Sequence
from subprocess import PIPE, STDOUT, TimeoutExpired, run

STATUS = re.compile(r"SZS status (\w+)")
PROOF = re.compile(r"SZS output start(.*?)SZS output end", re.DOTALL)
SIGNAL = re.compile(r"Aborted by signal (\w+)")
REFUTED = ("Theorem", "Unsatisfiable", "ContradictoryAxioms")
GAVE_UP = ("Satisfiable", "CounterSatisfiable", "GaveUp", "Unknown", "ResourceOut", "Timeout", "MemoryOut")


def read_proof(output: str) -> str | None:
    """The text of the proof, or `None` if the prover gave up."""
    statuses = STATUS.findall(output)
    if any(status in REFUTED for status in statuses):
        if (proof := PROOF.search(output)) is None:
            raise ValueError("it claims a proof, and gives none")
        return proof[1]
    # Vampire gives a termination reason even when it crashes.
    if signal := SIGNAL.search(output):
        raise ValueError(f"it was ended by {signal[1]}")
    # Outside its competition mode, Vampire says why it stopped and gives no status.
    if any(status in GAVE_UP for status in statuses) or "Termination reason" in output:
        return None
    raise ValueError(f"it gave no verdict: {output.strip()[-200:]}")


def refute(script: str, command: Sequence[str], millis: int) -> str | None:
    """`{seconds}` in the command is the prover's own limit, which stops it even if nothing else does."""
    arguments = [part.format(seconds=math.ceil(millis / 1000) + 1) for part in command]
    try:
        done = run(arguments, input=script.encode(), stdout=PIPE, stderr=STDOUT, timeout=millis / 1000)
    except TimeoutExpired:
        return None
    return read_proof(done.stdout.decode(errors="replace"))
