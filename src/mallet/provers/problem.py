"""Simply typed higher-order problems, as `Mallet/Prover/Term.lean` writes them.

Symbols and variables are numbers, so no text of the user's ever reaches a prover.
"""

import re
from collections.abc import Container, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, TypeAlias

from pydantic import BaseModel

#: `Bool`, `Nat`, `Int`, `Real`, an opaque sort such as `S3`, or a function's domain and range.
Sort: TypeAlias = str | tuple["Sort", "Sort"]
Json: TypeAlias = Any

# A deeper term could not be pickled for a prover's process.
MAX_DEPTH = 300
BASE_SORT = re.compile(r"Bool|Nat|Int|Real|S[0-9]+")
NUMBERS = ("Nat", "Int", "Real")
BINDERS = ("forall", "exists", "lambda")
CONNECTIVES = ("true", "false", "not", "and", "or", "imp", "eq", "le", "lt")
OPERATIONS = ("add", "sub", "mul", "div", "mod", "neg")


class Problem(BaseModel):
    """The facts contradict each other if the goal holds."""

    symbols: list[Json]
    facts: list[Json]
    #: The symbols that also take a proof in Lean. They do not show that their result's sort has an element.
    partial: list[int] = []


def check_depth(problem: Problem) -> Problem:
    level = problem.symbols + problem.facts
    for _ in range(MAX_DEPTH):
        nested = (item.values() if isinstance(item, dict) else item for item in level if isinstance(item, list | dict))
        if not (level := list(chain.from_iterable(nested))):
            return problem
    raise ValueError(f"a term is nested more than {MAX_DEPTH} deep")


@dataclass(frozen=True, slots=True)
class Term:
    """`value` numbers a symbol or variable, or is a numeral. A binder's `args` are its variable and body."""

    op: str
    sort: Sort
    args: tuple["Term", ...] = ()
    value: int = 0
    is_total: bool = True

    def subterms(self) -> Iterator["Term"]:
        pending = [self]
        while pending:
            term = pending.pop()
            yield term
            pending += reversed(term.args)

    def free_variables(self) -> list["Term"]:
        """In order of first use. No variable is both bound and free in one term."""
        bound = {term.args[0] for term in self.subterms() if term.op in BINDERS}
        return list(dict.fromkeys(term for term in self.subterms() if term.op == "var" and term not in bound))


def symbols_of(facts: Sequence[Term]) -> list[Term]:
    return list(dict.fromkeys(term for fact in facts for term in fact.subterms() if term.op == "sym"))


def bind(binder: str, variables: Sequence[Term], body: Term) -> Term:
    """Undoes `split_binders`."""
    for variable in reversed(variables):
        body = Term(binder, (variable.sort, body.sort) if binder == "lambda" else "Bool", (variable, body))
    return body


def split_binders(term: Term) -> tuple[list[Term], Term]:
    """The variables of a run of binders of one kind, and their body."""
    variables, body = [], term
    while body.op == term.op:
        variables.append(body.args[0])
        body = body.args[1]
    return variables, body


def direct_arities(facts: Sequence[Term]) -> dict[Term, int]:
    """For each symbol, how many arguments it is always given."""
    arities: dict[Term, int] = {}
    for term in (term for fact in facts for term in Term("root", "Bool", (fact,)).subterms()):
        for place, arg in enumerate(term.args):
            if arg.op == "sym":
                given = len(term.args) - 1 if term.op == "app" and place == 0 else 0
                arities[arg] = min(given, arities.get(arg, given))
    return arities


def shape_of(term: Term) -> Hashable:
    """The same for terms that differ only in their variables' names."""
    parts, numbers = list(term.subterms()), dict[int, int]()
    values = [numbers.setdefault(part.value, len(numbers)) if part.op == "var" else part.value for part in parts]
    return tuple((part.op, part.sort, len(part.args), value) for part, value in zip(parts, values, strict=True))


def read_sort(written: Json) -> Sort:
    match written:
        case str() if BASE_SORT.fullmatch(written):
            return written
        case [domain, result]:
            return read_sort(domain), read_sort(result)
    raise ValueError(f"not a sort: {written!r}")


def split_sort(sort: Sort, limit: int = -1) -> tuple[list[Sort], Sort]:
    """The sorts of a function's arguments, `limit` of them at most, and of its result."""
    domains: list[Sort] = []
    while isinstance(sort, tuple) and len(domains) != limit:
        domains.append(sort[0])
        sort = sort[1]
    return domains, sort


def apply(function: Term, *args: Term) -> Term:
    if not args:
        return function
    domains, result = split_sort(function.sort, len(args))
    if domains != [arg.sort for arg in args]:
        raise ValueError("an application is ill-sorted")
    return Term("app", result, (*(function.args if function.op == "app" else [function]), *args))


def read_term(written: Json, symbols: list[Sort], variables: dict[int, Term], partial: Container[int] = ()) -> Term:
    match written:
        case ["sym", int(number)] if 0 <= number < len(symbols):
            return Term("sym", symbols[number], value=number, is_total=number not in partial)
        case ["var", int(number)] if number in variables:
            return variables[number]
        case ["num", str(digits), sort] if sort in NUMBERS and digits.isdecimal():
            return Term("num", sort, value=int(digits))
        case [str(op), int(number), sort, body] if op in BINDERS and number >= 0:
            variable = Term("var", read_sort(sort), value=number)
            return bind(op, [variable], read_term(body, symbols, variables | {number: variable}, partial))
        case ["cast", arg, sort] if sort in NUMBERS:
            return Term("cast", sort, (read_term(arg, symbols, variables, partial),))
        case [str(op), *rest] if op in CONNECTIVES or (rest and op in (*OPERATIONS, "app", "ite")):
            args = tuple(read_term(arg, symbols, variables, partial) for arg in rest)
            if op == "app":
                return apply(*args)
            return Term(op, "Bool" if op in CONNECTIVES else args[-1].sort, args)
    raise ValueError(f"not a term: {written!r:.80}")


def write_term(term: Term) -> Json:
    match term.op:
        case "sym" | "var":
            return [term.op, term.value]
        case "num":
            return ["num", str(term.value), term.sort]
        case "cast":
            return ["cast", write_term(term.args[0]), term.sort]
        case op if op in BINDERS:
            return [op, term.args[0].value, term.args[0].sort, write_term(term.args[1])]
    return [term.op, *map(write_term, term.args)]


def read_facts(problem: Problem) -> list[Term]:
    symbols = [read_sort(sort) for sort in problem.symbols]
    return [read_term(fact, symbols, {}, problem.partial) for fact in problem.facts]
