"""Reads a TPTP prover's derivation, as a few lemmas that Lean can prove one after another."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

# Before Python 3.12, Pydantic validates only this one.
from typing_extensions import TypedDict

from mallet.provers.problem import Json, Term, write_term

# More make a script that nobody wants to read. The gaps between those kept are bridged in one go.
MAX_LEMMAS = 40
LINE = re.compile(r"^(?:cnf|fof|tcf|tff|thf)\((.*?)\)\.[ \t\r]*$", re.DOTALL | re.MULTILINE)
FACT = re.compile(r"\bfact_([0-9]{1,9})\b")
NEGATED_GOAL = 0


class Inference(TypedDict):
    """As in `Mallet/Rules/Derivation.lean`. It follows from `facts` and from `earlier` inferences."""

    #: The last inference has none: it gives the goal.
    claim: Json
    facts: list[int]
    earlier: list[int]


@dataclass(frozen=True)
class Line:
    formula: str
    #: Where it comes from: a fact's name, or an inference that names other lines.
    source: str


def _fields(text: str) -> list[str]:
    """Splits at the commas that are outside all brackets and quotes."""
    fields, depth, start = [], 0, 0
    for mark in re.finditer(r"'[^']*'|[][(),]", text):
        depth += (mark[0] in "([") - (mark[0] in ")]")
        if mark[0] == "," and depth == 0:
            fields.append(text[start : mark.start()].strip())
            start = mark.end()
    return [*fields, text[start:].strip()]


def _read_lines(proof: str) -> dict[str, Line]:
    """By name, and without the declarations of types. Zipperposition gives no source for a fact."""
    split = (fields for fields in map(_fields, LINE.findall(proof)) if len(fields) > 2 and fields[1] != "type")
    return {name.strip("'"): Line(formula, "".join(rest[:1])) for name, _, formula, *rest in split}


def _parents_first(cited: dict[str, list[str]], names: Iterable[str], seen: set[str]) -> Iterator[str]:
    for name in names:
        if name not in seen:
            seen.add(name)
            yield from _parents_first(cited, cited[name], seen)
            yield name


def _oriented(term: Term) -> Term:
    """Each equation with its larger side first: later steps' `simp` sees the lemma, and loops on one that grows."""
    args = list(map(_oriented, term.args))
    if term.op == "eq":
        args.sort(key=lambda side: sum(part.op != "app" for part in side.subterms()), reverse=True)
    return replace(term, args=tuple(args))


def facts_in(proof: str) -> list[int]:
    return sorted({int(number) for number in FACT.findall(proof)})


def read_inferences(proof: str, read_clause: Callable[[str], Term]) -> list[Inference]:
    """Keeps the clauses that combine several others, do not rest on the negated goal, and can be read."""
    lines = _read_lines(proof)
    cited = {name: [word for word in re.findall(r"\w+", line.source) if word in lines] for name, line in lines.items()}
    inferences: list[Inference] = []
    #: For each line, the facts and the kept inferences that stand for it.
    grounds: dict[str, tuple[set[int], set[int]]] = {}
    facts, earlier = set(facts_in(proof)), set[int]()
    # Vampire may print a line after one that cites it, and before version 5 it begins with the contradiction.
    for name in _parents_first(cited, lines, set()):
        parents = [grounds[parent] for parent in cited[name] if parent in grounds]
        facts = set(facts_in(f"{name} {lines[name].source}")).union(*(parent[0] for parent in parents))
        earlier = set[int]().union(*(parent[1] for parent in parents))
        grounds[name] = facts, earlier
        if len(parents) > 1 and NEGATED_GOAL not in facts and len(inferences) < MAX_LEMMAS:
            with suppress(ValueError):
                claim = write_term(_oriented(read_clause(lines[name].formula)))
                grounds[name] = set(), {len(inferences)}
                inferences.append({"claim": claim, "facts": sorted(facts), "earlier": sorted(earlier)})
    return [*inferences, {"claim": None, "facts": sorted(facts), "earlier": sorted(earlier)}]
