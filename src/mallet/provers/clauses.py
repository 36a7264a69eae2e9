"""Reads a clause that a prover derived in TFF0 back into the problem's own language."""

import re
from collections import deque
from collections.abc import Mapping
from dataclasses import replace
from functools import reduce

from mallet.provers.problem import Sort, Term, apply, bind

TOKEN = re.compile(r"!=|\$?\w+|\S")


class _Reader:
    def __init__(self, text: str, meanings: Mapping[str, Term], sorts: Mapping[str, Sort]) -> None:
        self.tokens: deque[str] = deque(TOKEN.findall(text))
        self._meanings, self._sorts = dict(meanings), sorts

    def _skip(self, *tokens: str) -> bool:
        """Takes the next token, if it is one of these."""
        if found := bool(self.tokens) and self.tokens[0] in tokens:
            self.tokens.popleft()
        return found

    def _take(self, expected: str | None = None) -> str:
        if not self.tokens or expected not in (None, self.tokens[0]):
            raise ValueError("not a clause")
        return self.tokens.popleft()

    def clause(self) -> Term:
        literals = [self._literal()]
        while self._skip("|"):
            literals.append(self._literal())
        return reduce(lambda rest, first: Term("or", "Bool", (first, rest)), reversed(literals))

    def _literal(self) -> Term:
        if self._skip("("):
            inner = self.clause()
            self._take(")")
            return inner
        if self._skip("~"):
            return Term("not", "Bool", (self._literal(),))
        if self._skip("!"):
            return self._quantified()
        left = self._term()
        is_denied = bool(self.tokens) and self.tokens[0] == "!="
        if self._skip("=", "!="):
            left = Term("eq", "Bool", (left, self._term()))
        if left.sort != "Bool":
            raise ValueError("a term stands for a claim")
        return Term("not", "Bool", (left,)) if is_denied else left

    def _quantified(self) -> Term:
        variables = []
        while self._skip("[", ","):
            name, _, sort = self._take(), self._take(":"), self._take()
            if sort not in self._sorts:
                raise ValueError("the sort is the prover's own")
            variables.append(Term("var", self._sorts[sort], value=len(self._meanings)))
            self._meanings[name] = variables[-1]
        self._take("]")
        self._take(":")
        return bind("forall", variables, self.clause())

    def _term(self) -> Term:
        name, args = self._take(), []
        if self._skip("("):
            args.append(self._term())
            while self._skip(","):
                args.append(self._term())
            self._take(")")
        if name.startswith("apply_") and args:
            return apply(*args)
        if (meaning := self._meanings.get(name)) is None:
            raise ValueError("the symbol is the prover's own")
        return apply(meaning, *args) if meaning.op in ("sym", "var") else replace(meaning, args=tuple(args))


def read_clause(text: str, meanings: Mapping[str, Term], sorts: Mapping[str, Sort]) -> Term:
    """`meanings` has each symbol, and for each operation one term that it heads."""
    reader = _Reader(text, meanings, sorts)
    clause = reader.clause()
    if reader.tokens:
        raise ValueError("not a clause")
    return clause
