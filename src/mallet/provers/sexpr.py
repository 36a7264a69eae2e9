"""S-expressions, as SMT solvers print them."""

import re
from typing import TypeAlias

SExpr: TypeAlias = str | list["SExpr"]

TOKEN = re.compile(r'[()]|\|[^|]*\||"(?:[^"]|"")*"|[^\s()]+')


def parse(text: str) -> SExpr:
    """Reads exactly one expression."""
    stack: list[list[SExpr]] = [[]]
    for token in TOKEN.findall(text):
        if token == "(":
            stack.append([])
        elif token != ")":
            stack[-1].append(token)
        elif len(stack) > 1:
            finished = stack.pop()
            stack[-1].append(finished)
        else:
            raise ValueError("a bracket closes nothing")
    if len(stack) != 1 or len(stack[0]) != 1:
        raise ValueError("expected one whole expression")
    return stack[0][0]


def expand_lets(expression: SExpr, bound: dict[str, SExpr]) -> SExpr:
    match expression:
        case str():
            return bound.get(expression, expression)
        case ["let", list(bindings), body]:
            return expand_lets(body, bound | {str(pair[0]): expand_lets(pair[1], bound) for pair in bindings})
    return [expand_lets(part, bound) for part in expression]
