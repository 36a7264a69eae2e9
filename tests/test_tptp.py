"""The TPTP printers, against real readers: E for TFF0, and the cvc5 program for TH0."""

import subprocess
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mallet.provers import szs
from mallet.provers.outcome import Budget
from mallet.provers.problem import Problem, read_facts
from mallet.provers.slices import SLICES
from mallet.provers.tptp import Th0

SEEDED = settings(derandomize=True, deadline=None, max_examples=30, database=None)
TRUE, FALSE = ["true"], ["false"]


def e_refutes(symbols, facts, millis):
    return SLICES["e"].refute(read_facts(Problem(symbols=symbols, facts=facts)), Budget(millis)).status == "proved"


def cvc5_refutes(symbols, facts, millis):
    script = Th0(read_facts(Problem(symbols=symbols, facts=facts))).script()
    command = ["cvc5", "--lang=tptp", "--ho-elim", "--finite-model-find", f"--tlimit-per={millis}"]
    done = subprocess.run(command, input=script, capture_output=True, text=True)
    (status,) = szs.STATUS.findall(done.stdout) or [done.stdout + done.stderr + script]
    assert status in ("Unsatisfiable", "Satisfiable", "GaveUp")
    return status == "Unsatisfiable"


def check(refutes, symbols, facts, contradictory):
    # On consistent facts, E searches for as long as it may.
    assert refutes(symbols, facts, 20_000 if contradictory else 200) == contradictory


@st.composite
def claims(draw):
    """Closed formulas. Symbol 0 is the identity on truth values, which puts a formula in a term's place."""
    numbers = count(1)

    def claim(bound, depth):
        kinds = ["not", "and", "or", "imp", "eq", "ite", "forall", "exists", "id", "redex"]
        if depth == 0 or (kind := draw(st.sampled_from([*kinds, "leaf"]))) == "leaf":
            return draw(st.sampled_from([*(["var", number] for number in bound), TRUE, FALSE]))
        if kind in ("forall", "exists", "redex"):
            number = next(numbers)
            rest = [number, "Bool", claim([number, *bound], depth - 1)]
            return ["app", ["lambda", *rest], claim(bound, depth - 1)] if kind == "redex" else [kind, *rest]
        parts = [claim(bound, depth - 1) for _ in range({"not": 1, "id": 1, "ite": 3}.get(kind, 2))]
        return ["app", ["sym", 0], *parts] if kind == "id" else [kind, *parts]

    return claim([], 3)


def holds(claim, values):
    match claim:
        case ["var", number]:
            return values[number]
        case ["forall" | "exists" as kind, number, _, body]:
            return (all if kind == "forall" else any)(holds(body, values | {number: v}) for v in (False, True))
        case ["app", ["lambda", number, _, body], argument]:
            return holds(body, values | {number: holds(argument, values)})
        case ["app", _, argument]:
            return holds(argument, values)
    a, b, c = [*(holds(part, values) for part in claim[1:]), None, None, None][:3]
    logic = {"true": True, "false": False, "not": not a, "and": a and b, "or": a or b, "imp": not a or b}
    return (logic | {"eq": a == b, "ite": b if a else c})[claim[0]]


@pytest.mark.parametrize("refutes", [e_refutes, cvc5_refutes])
@SEEDED
@given(claims())
def test_just_the_false_formulas_are_refuted(refutes, claim):
    identity = ["forall", 0, "Bool", ["eq", ["app", ["sym", 0], ["var", 0]], ["var", 0]]]
    check(refutes, [["Bool", "Bool"]], [claim, identity], not holds(claim, {}))


def app(*parts):
    return ["app", *(["sym", part] if isinstance(part, int) else part for part in parts)]


X, F, TWO = ["var", 0], ["var", 1], ["num", "2", "Nat"]
CASES = {
    "a lambda as an argument": (
        True,
        [[["S0", "S0"], "S0"], "S0"],
        [
            ["not", ["eq", app(0, ["lambda", 0, "S0", X]), ["sym", 1]]],
            ["forall", 1, ["S0", "S0"], ["eq", app(0, F), app(F, 1)]],
        ],
    ),
    "a choice between terms": (
        True,
        ["S0", "S0"],
        [["not", ["eq", ["ite", FALSE, ["sym", 0], ["sym", 1]], ["sym", 1]]]],
    ),
    "arithmetic from a fact": (
        True,
        ["Nat"],
        [["not", ["le", TWO, ["add", TWO, ["sym", 0]]]], ["forall", 0, "Nat", ["le", X, ["add", X, ["sym", 0]]]]],
    ),
    "a sort that may be empty": (False, [], [["forall", 0, "S0", FALSE]]),
    "a sort with an element": (True, ["S0"], [["forall", 0, "S0", FALSE], ["eq", ["sym", 0], ["sym", 0]]]),
}


@pytest.mark.parametrize("refutes", [e_refutes, cvc5_refutes])
@pytest.mark.parametrize("name", CASES)
def test_the_verdict_on(name, refutes):
    contradictory, symbols, facts = CASES[name]
    check(refutes, symbols, facts, contradictory)


def test_only_what_is_between_the_marks_is_the_proof():
    output = "fact_7\n% SZS status Unsatisfiable for x\n% SZS output start fact_3 SZS output end fact_8"
    assert szs.read_proof(output) == " fact_3 "
    assert szs.read_proof("# SZS status ResourceOut") is None


def test_vampires_crash_is_told_from_its_limit():
    assert szs.read_proof("% Time limit reached! \n% Termination reason: Time limit\n") is None
    with pytest.raises(ValueError, match="SIGSEGV"):
        szs.read_proof("% Aborted by signal SIGSEGV on \n% Termination reason: Unknown\n")


@SEEDED
@given(st.lists(st.sampled_from(["SZS status Theorem ", "SZS output start", "SZS output end", " fact_4 ", "\0"])))
def test_no_output_gives_a_proof_without_a_status_and_its_text(parts):
    output = "".join(parts)
    try:
        assert szs.read_proof(output) is not None
    except ValueError:
        return
    assert "Theorem" in output and "SZS output end" in output
