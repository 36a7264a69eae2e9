"""Reads the terms that a prover instantiated with back into the problem's own language."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import reduce

from mallet.provers import sexpr
from mallet.provers.problem import NUMBERS, Json, Sort, Term, apply, split_sort, write_term
from mallet.provers.sexpr import SExpr
from mallet.provers.smtlib import Encoding

MAX_INSTANCES = 48
MAX_TERM_LENGTH = 2000
LOGIC = {"not": "not", "and": "and", "or": "or", "=>": "imp"}
ARITHMETIC = {"+": "add", "-": "sub", "*": "mul", "div": "div", "/": "div", "mod": "mod"}


def read_instances(encoding: Encoding, instances: Iterable[Mapping[str, str]]) -> list[Json]:
    """Each instance pairs variables with terms. A term that mentions the prover's own symbols is left out."""
    found = []
    for instance in instances:
        pairs = []
        for name, text in instance.items():
            if (variable := encoding.meanings.get(name)) and len(text) <= MAX_TERM_LENGTH:
                with suppress(ValueError):
                    term = read_term(sexpr.expand_lets(sexpr.parse(text), {}), variable.sort, encoding, {})
                    pairs.append([variable.value, write_term(term)])
        if pairs and pairs not in found:
            found.append(pairs)
    return found[:MAX_INSTANCES]


def read_term(written: SExpr, sort: Sort | None, encoding: Encoding, bound: dict[str, Term]) -> Term:
    """`sort` is the one expected, if that is known: the prover does not tell `Nat` from `Int`."""
    term = _read(written, sort, encoding, bound)
    if sort is None or term.sort == sort:
        return term
    if term.sort in NUMBERS and sort in NUMBERS and NUMBERS.index(term.sort) < NUMBERS.index(sort):
        return Term("cast", sort, (term,))
    raise ValueError("the term has another sort")


def _read(written: SExpr, sort: Sort | None, encoding: Encoding, bound: dict[str, Term]) -> Term:
    def read(part: SExpr, expected: Sort | None) -> Term:
        return read_term(part, expected, encoding, bound)

    match written:
        case "true" | "false":
            return Term(str(written), "Bool")
        case str() if written in bound:
            return bound[written]
        case str() if written.startswith("c") and written in encoding.meanings:
            return encoding.meanings[written]
        case str() if written.replace(".", "", 1).isdecimal() and Fraction(written).denominator == 1:
            return Term("num", sort if sort in NUMBERS and sort else "Int", value=int(Fraction(written)))
        case ["lambda", [[str(name), _], *more], body] if isinstance(sort, tuple):
            variable = encoding.ranges.fresh(sort[0])
            rest = ["lambda", more, body] if more else body
            return Term("lambda", sort, (variable, read_term(rest, sort[1], encoding, bound | {name: variable})))
        case [str(op), first, *rest] if op in LOGIC:
            return _fold(LOGIC[op], [read(part, "Bool") for part in (first, *rest)])
        case ["ite", condition, yes, no]:
            chosen = read(yes, sort)
            return Term("ite", chosen.sort, (read(condition, "Bool"), chosen, read(no, chosen.sort)))
        case ["=" | "<=" | "<" | ">=" | ">" as op, left, right]:
            one = read(left, None)
            pair = (one, read(right, one.sort))
            name = "eq" if op == "=" else "le" if "=" in op else "lt"
            return Term(name, "Bool", pair[::-1] if ">" in op else pair)
        case ["to_real", arg]:
            return read(arg, None)
        case [str(op), first, *rest] if op in ARITHMETIC:
            return _arithmetic(op, [first, *rest], sort or "Int", encoding, bound)
        case [str(head), first, *rest]:
            parts = [first, *rest] if head == "@" or head.startswith("apply_") else [head, first, *rest]
            function = read(parts[0], None)
            domains, _ = split_sort(function.sort, len(parts) - 1)
            return apply(function, *(read(*pair) for pair in zip(parts[1:], domains, strict=True)))
    raise ValueError("the term is the prover's own")


def _arithmetic(op: str, parts: list[SExpr], sort: Sort, encoding: Encoding, bound: dict[str, Term]) -> Term:
    if sort not in NUMBERS or (op == "-" and len(parts) == 1 and sort == "Nat"):
        raise ValueError("not a number of this sort")
    # Provers write `n - 1` as `-1 + n`, which means nothing in `Nat`.
    negated = [_negated(part) if op == "+" and sort == "Nat" else None for part in parts]
    args = [read_term(part, sort, encoding, bound) for part, minus in zip(parts, negated, strict=True) if not minus]
    if not args:
        raise ValueError("a negative number")
    total = _fold("neg" if op == "-" and len(args) == 1 else ARITHMETIC[op], args)
    return _fold("sub", [total, *(read_term(part, sort, encoding, bound) for part in negated if part)])


def _negated(written: SExpr) -> SExpr | None:
    match written:
        case ["-", part] | ["*", ["-", "1"], part]:
            return part
    return None


def _fold(op: str, args: list[Term]) -> Term:
    if op in ("not", "neg"):
        return Term(op, args[0].sort, (args[0],))
    return reduce(lambda left, right: Term(op, left.sort, (left, right)), args)
