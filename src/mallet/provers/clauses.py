"""Reads a clause that a prover derived, in TFF0 or TH0, back into the problem's own language."""

import re
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import reduce
from itertools import count

from mallet.provers.problem import Sort, Term, apply, bind

TOKEN = re.compile(r"!=|<?=>|\$?\w+|\S")
CONNECTIVES = {"|": "or", "&": "and", "=>": "imp", "<=>": "eq"}
BINDERS = {"!": "forall", "?": "exists", "^": "lambda"}


def _connect(op: str, *claims: Term) -> Term:
    if any(claim.sort != "Bool" for claim in claims):
        raise ValueError("a term stands for a claim")
    return Term(op, "Bool", claims)


def _join(op: str, parts: list[Term]) -> Term:
    return reduce(lambda rest, first: _connect(op, first, rest), reversed(parts))


class Reader(ABC):
    """`meanings` has each symbol, and for each operation one term that it heads."""

    def __init__(self, text: str, meanings: Mapping[str, Term], sorts: Mapping[str, Sort]) -> None:
        self._tokens: deque[str] = deque(TOKEN.findall(text))
        self._meanings, self._sorts = dict(meanings), sorts
        self._numbers = count()

    def read(self) -> Term:
        clause = self._formula()
        if self._tokens or clause.sort != "Bool":
            raise ValueError("not a clause")
        return clause

    @abstractmethod
    def _formula(self) -> Term: ...

    def _skip(self, *tokens: str) -> bool:
        """Takes the next token, if it is one of these."""
        if found := bool(self._tokens) and self._tokens[0] in tokens:
            self._tokens.popleft()
        return found

    def _take(self, expected: str | None = None) -> str:
        if not self._tokens or expected not in (None, self._tokens[0]):
            raise ValueError("not a clause")
        return self._tokens.popleft()

    def _sort(self) -> Sort:
        if (sort := self._sorts.get(self._take())) is None:
            raise ValueError("the sort is the prover's own")
        return sort

    def _bound(self, binder: str, read_body: Callable[[], Term]) -> Term:
        variables, outer = [], dict(self._meanings)
        while self._skip("[", ","):
            name, _, sort = self._take(), self._take(":"), self._sort()
            variables.append(Term("var", sort, value=next(self._numbers)))
            self._meanings[name] = variables[-1]
        self._take("]")
        self._take(":")
        body, self._meanings = read_body(), outer
        if binder != "lambda" and body.sort != "Bool":
            raise ValueError("a term stands for a claim")
        return bind(binder, variables, body)

    def _equation(self, read_side: Callable[[], Term]) -> Term:
        """Or just its left side, if no sign follows."""
        left = read_side()
        if self._skip("="):
            return Term("eq", "Bool", (left, read_side()))
        if self._skip("!="):
            return _connect("not", Term("eq", "Bool", (left, read_side())))
        return left

    def _named(self, name: str, args: list[Term]) -> Term:
        if (meaning := self._meanings.get(name)) is None:
            raise ValueError("the symbol is the prover's own")
        if meaning.op in ("sym", "var"):
            return apply(meaning, *args)
        if len(args) < (arity := len(meaning.args)):
            raise ValueError("an operation lacks an argument")
        return apply(replace(meaning, args=tuple(args[:arity])), *args[arity:])


class FirstOrderReader(Reader):
    def _formula(self) -> Term:
        literals = [self._literal()]
        while self._skip("|"):
            literals.append(self._literal())
        return _join("or", literals)

    def _literal(self) -> Term:
        if self._skip("("):
            inner = self._formula()
            self._take(")")
            return inner
        if self._skip("~"):
            return _connect("not", self._literal())
        if self._skip("!"):
            return self._bound("forall", self._formula)
        return self._equation(self._term)

    def _term(self) -> Term:
        name, args = self._take(), []
        if self._skip("("):
            args.append(self._term())
            while self._skip(","):
                args.append(self._term())
            self._take(")")
        return apply(*args) if name.startswith("apply_") and args else self._named(name, args)


class HigherOrderReader(Reader):
    """In TH0 a formula is a term, so a clause may hold any connective or binder."""

    def _formula(self) -> Term:
        parts = [self._equation(self._application)]
        if not self._tokens or (sign := self._tokens[0]) not in CONNECTIVES:
            return parts[0]
        while self._skip(sign):
            parts.append(self._equation(self._application))
        return _join(CONNECTIVES[sign], parts)

    def _application(self) -> Term:
        # An operation is no term until it has its arguments.
        head = self._take() if self._tokens and self._tokens[0].isidentifier() else self._unit()
        args = []
        while self._skip("@"):
            args.append(self._unit())
        return self._named(head, args) if isinstance(head, str) else apply(head, *args)

    def _unit(self) -> Term:
        match token := self._take():
            case "(":
                inner = self._formula()
                self._take(")")
                return inner
            case "~":
                return _connect("not", self._unit())
            case "$true" | "$false":
                return Term(token[1:], "Bool")
        return self._bound(BINDERS[token], self._unit) if token in BINDERS else self._named(token, [])

    def _sort(self) -> Sort:
        if self._skip("("):
            sort = self._sort()
            self._take(")")
        else:
            sort = "Bool" if self._skip("$o") else super()._sort()
        return (sort, self._sort()) if self._skip(">") else sort
