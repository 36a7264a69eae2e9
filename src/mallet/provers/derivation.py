"""Reads a TPTP prover's derivation, as a few lemmas that Lean can prove one after another."""

import re
from collections.abc import Callable
from contextlib import suppress

# Before Python 3.12, Pydantic validates only this one.
from typing_extensions import TypedDict

from mallet.provers.problem import Json, Term, write_term

# More make a script that nobody wants to read. The gaps between those kept are bridged in one go.
MAX_LEMMAS = 40
LINE = re.compile(
    r"^(?:cnf|fof|tcf|tff|thf)\((\w+),\s*\w+,(.*?),\s*((?:file|inference|introduced)\((?:(?!\)\.\s*$).)*|\w+(?=\)\.))",
    re.DOTALL | re.MULTILINE,
)
FACT = re.compile(r"\bfact_([0-9]{1,9})\b")
NEGATED_GOAL = 0


class Inference(TypedDict):
    """As in `Mallet/Rules/Derivation.lean`. It follows from `facts` and from `earlier` inferences."""

    #: The last inference has none: it gives the goal.
    claim: Json
    facts: list[int]
    earlier: list[int]


def facts_in(proof: str) -> list[int]:
    return sorted({int(number) for number in FACT.findall(proof)})


def read_inferences(proof: str, read_clause: Callable[[str], Term]) -> list[Inference]:
    """Keeps the clauses that combine several others, do not rest on the negated goal, and can be read."""
    inferences: list[Inference] = []
    #: For each line, the facts and the kept inferences that stand for it.
    grounds: dict[str, tuple[set[int], set[int]]] = {}
    facts, earlier = set(facts_in(proof)), set[int]()
    for name, formula, source in LINE.findall(proof):
        parents = [grounds[word] for word in re.findall(r"\w+", source) if word in grounds]
        facts = set(facts_in(f"{name} {source}")).union(*(parent[0] for parent in parents))
        earlier = set[int]().union(*(parent[1] for parent in parents))
        grounds[name] = facts, earlier
        if len(parents) > 1 and NEGATED_GOAL not in facts and len(inferences) < MAX_LEMMAS:
            with suppress(ValueError):
                claim = write_term(read_clause(formula))
                grounds[name] = set(), {len(inferences)}
                inferences.append({"claim": claim, "facts": sorted(facts), "earlier": sorted(earlier)})
    return [*inferences, {"claim": None, "facts": sorted(facts), "earlier": sorted(earlier)}]
