"""No encoding refutes a problem that has a model in Lean."""

from itertools import count, product

import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from mallet.provers.outcome import Budget
from mallet.provers.problem import Problem, split_sort
from mallet.provers.worker import solve
from tests.test_tptp import cvc5_refutes

SEEDED = settings(
    derandomize=True, deadline=None, max_examples=15, database=None, phases=[Phase.explicit, Phase.generate]
)
ENCODINGS = ["z3", "cvc5-higher-order", "e", "th0"]
TRUE, FALSE = ["true"], ["false"]
ZERO, ONE = ["num", "0", "Nat"], ["num", "1", "Nat"]
PREDICATE = ("S0", "Bool")
FINITE_SORTS = ["Bool", "S0", "S1", PREDICATE, ("S0", "S1"), ("S1", "S0"), (PREDICATE, "Bool"), (PREDICATE, "S1")]


def refutes(encoding, facts, symbols=(), millis=150):
    if encoding == "th0":
        return cvc5_refutes(list(symbols), facts, millis)
    return solve(Problem(symbols=list(symbols), facts=facts), encoding, Budget(millis)).status == "proved"


def values_of(sort, sizes):
    """A function is the tuple of its pairs."""
    if isinstance(sort, str):
        return [False, True] if sort == "Bool" else list(range(sizes[sort]))
    arguments, results = (values_of(part, sizes) for part in sort)
    return [tuple(zip(arguments, row, strict=True)) for row in product(results, repeat=len(arguments))]


def evaluate(term, sizes, values):
    match term:
        case ["var", number]:
            return values[number]
        case ["forall" | "exists" | "lambda" as binder, number, sort, body]:
            graph = {value: evaluate(body, sizes, values | {number: value}) for value in values_of(sort, sizes)}
            return (
                tuple(graph.items()) if binder == "lambda" else {"forall": all, "exists": any}[binder](graph.values())
            )
    a, b = [*(evaluate(part, sizes, values) for part in term[1:]), None, None][:2]
    if term[0] == "app":
        return dict(a)[b]
    return {"true": True, "false": False, "not": not a, "and": a and b, "or": a or b, "eq": a == b}[term[0]]


@st.composite
def finite_claims(draw):
    numbers = count()

    def bind(binder, sort, body, bound):
        number = next(numbers)
        inner = body([(["var", number], sort), *bound])
        return inner and [binder, number, sort, inner]

    def term(sort, bound, depth):
        """Nothing, if the variables give none."""
        options = [variable for variable, own in bound if own == sort] + [TRUE, FALSE] * (sort == "Bool")
        for function, own in bound if depth else ():
            if isinstance(own, tuple) and own[1] == sort and (argument := term(own[0], bound, depth - 1)):
                options.append(["app", function, argument])
        if isinstance(sort, tuple):
            options += filter(None, [bind("lambda", sort[0], lambda more: term(sort[1], more, depth), bound)])
        return draw(st.sampled_from(options)) if options else None

    def claim(bound, depth):
        kind = draw(st.sampled_from(["forall", "exists", "and", "or", "not", "eq"])) if depth else "eq"
        if kind in ("forall", "exists"):
            return bind(kind, draw(st.sampled_from(FINITE_SORTS)), lambda more: claim(more, depth - 1), bound)
        if kind != "eq":
            return [kind, *(claim(bound, depth - 1) for _ in range(1 if kind == "not" else 2))]
        sort = draw(st.sampled_from([*(own for _, own in bound), PREDICATE]))
        return ["eq", term(sort, bound, 1), term(sort, bound, 1)]

    return claim([], 3)


NOTHING = {"S0": 0, "S1": 0}


@pytest.mark.parametrize("encoding", ENCODINGS)
@SEEDED
@given(st.fixed_dictionaries(dict.fromkeys(NOTHING, st.integers(0, 2))), st.lists(finite_claims(), max_size=6))
@example(NOTHING, [["exists", 0, ("S0", "S1"), TRUE]])
@example(NOTHING, [["eq", ["lambda", 0, "S0", TRUE], ["lambda", 1, "S0", FALSE]]])
@example(NOTHING, [["forall", 0, PREDICATE, ["forall", 1, PREDICATE, ["eq", ["var", 0], ["var", 1]]]]])
def test_what_holds_of_finite_types_is_not_refuted(encoding, sizes, claims):
    claims = [*claims, *(["exists", 0, sort, TRUE] for sort in sizes)]
    assert not refutes(encoding, [claim if evaluate(claim, sizes, {}) else ["not", claim] for claim in claims])


def for_all(variables, body):
    for number, sort in reversed(variables):
        body = ["forall", number, sort, body]
    return body


def arguments_of(sort):
    variables = list(enumerate(split_sort(sort)[0], 10))
    return variables, [["var", number] for number, _ in variables]


def not_negative(sort):
    variables, args = arguments_of(sort)
    return for_all([(0, sort), *variables], ["le", ZERO, ["app", ["var", 0], *args]])


def agreeing(sort, f, g):
    variables, args = arguments_of(sort)
    return for_all(variables, ["eq", ["app", f, *args], ["app", g, *args]])


def extensionality(sort):
    f, g = ["var", 0], ["var", 1]
    return for_all([(0, sort), (1, sort)], ["imp", agreeing(sort, f, g), ["eq", f, g]])


def spelled_twice(body, result):
    """Two functions that differ only at negative integers."""
    other = ["ite", ["lt", ["var", 1], ZERO], ["add", body(1), ONE], body(1)]
    pair = ["lambda", 0, "Nat", body(0)], ["lambda", 1, "Nat", other]
    outer = for_all([(2, (("Nat", "Nat"), result))], ["eq", *(["app", ["var", 2], each] for each in pair)])
    return [["eq", *pair], outer]


BASES = st.sampled_from(["Nat", "Nat", "Int", "Bool", "S0"])
DOMAINS = BASES | st.tuples(BASES, BASES)
INTO_NAT = st.tuples(DOMAINS, st.just("Nat") | st.tuples(BASES, st.just("Nat")))
BODIES = st.sampled_from([lambda n: ["var", n], lambda n: ONE, lambda n: ["add", ["var", n], ["var", n]]])
LAWS = (
    INTO_NAT.map(lambda sort: [not_negative(sort)])
    | st.tuples(DOMAINS, BASES).map(lambda sort: [extensionality(sort)])
    | st.builds(spelled_twice, BODIES, BASES)
)


@pytest.mark.parametrize("encoding", ENCODINGS)
@SEEDED
@given(LAWS)
@example([not_negative(("Nat", "Nat"))])
@example([extensionality(("Nat", "Bool"))])
@example(spelled_twice(lambda n: ["var", n], "Bool"))
def test_the_laws_of_functions_on_naturals_are_not_refuted(encoding, laws):
    assert not refutes(encoding, laws)


def test_the_guards_leave_a_function_to_be_invented():
    f, n = ["var", 0], ["var", 1]
    successor = ["exists", 0, ("Nat", "Nat"), ["forall", 1, "Nat", ["eq", ["app", f, n], ["add", n, ONE]]]]
    assert refutes("cvc5-higher-order", [["not", successor]], millis=30_000)


def test_cantors_theorem_holds_of_a_type_that_may_be_empty():
    onto = ["forall", 0, PREDICATE, ["exists", 1, "S0", ["eq", ["app", ["sym", 0], ["var", 1]], ["var", 0]]]]
    assert refutes("cvc5-higher-order", [onto], [("S0", PREDICATE)], millis=30_000)
