"""Properties of our parsers, printers and encodings."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mallet.arrays import Numbering, Ragged, locate, tally, top
from mallet.index.facts import Fact, Facts
from mallet.provers import instances, sexpr
from mallet.provers.first_order import FirstOrderEncoding
from mallet.provers.outcome import Budget
from mallet.provers.problem import Problem, read_term, write_term
from mallet.provers.worker import solve

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

SEXPRS = st.recursive(st.from_regex(r"[a-z0-9@=+.-]+|\|[a-z ()]*\|", fullmatch=True), st.lists)
JSON = st.recursive(
    st.integers(-1, 3) | st.sampled_from(["sym", "var", "num", "app", "forall", "cast", "ite", "eq", "Nat", "7"]),
    st.lists,
)


def show(expression):
    return expression if isinstance(expression, str) else f"({' '.join(map(show, expression))})"


def arithmetic(sort, leaves=(), operations=("add", "sub", "mul", "div", "mod")):
    atoms = st.integers(0, 9).map(lambda n: ["num", str(n), sort]) | st.one_of(*map(st.just, leaves))
    return st.recursive(
        atoms, lambda inner: st.tuples(st.sampled_from(operations), inner, inner).map(list), max_leaves=8
    )


def evaluate(term, sort):
    """As Lean does: subtraction of naturals stops at zero, `n / 0 = 0`, and remainders are not negative."""
    if term[0] == "num":
        return int(term[1])
    a, b = evaluate(term[1], sort), evaluate(term[2], sort)
    remainder = a % abs(b) if b else a
    difference = max(a - b, 0) if sort == "Nat" else a - b
    return {
        "add": a + b,
        "sub": difference,
        "mul": a * b,
        "mod": remainder,
        "div": (a - remainder) // (b or 1),
    }[term[0]]


@given(SEXPRS)
def test_an_s_expression_reads_back(expression):
    assert sexpr.parse(show(expression)) == expression


@given(st.text("()ab |\n"))
def test_any_text_is_read_or_refused(text):
    with suppress(ValueError):
        parsed = sexpr.parse(text)
        assert "|" in text or sexpr.parse(show(parsed)) == parsed


@given(JSON)
def test_any_json_is_a_term_or_is_refused(written):
    with suppress(ValueError):
        term = read_term(written, ["Nat", ("Nat", "Nat")], {})
        assert read_term(write_term(term), ["Nat", ("Nat", "Nat")], {}) == term


@given(arithmetic("Int", [["sym", 0], ["app", ["sym", 1], ["sym", 0]]], ("add", "sub", "mul")))
def test_a_term_reads_back_from_the_provers_language(written):
    term = read_term(written, ["Int", ("Int", "Int")], {})
    encoding = FirstOrderEncoding([term])
    assert instances.read_term(sexpr.parse(encoding.term(term)), "Int", encoding, {}) == term


@pytest.mark.parametrize("prover", ["z3", "cvc5", "cvc5-higher-order"])
@pytest.mark.parametrize("sort", ["Nat", "Int"])
@given(data=st.data())
def test_provers_compute_as_lean_does(prover, sort, data):
    term = data.draw(arithmetic(sort))
    value = evaluate(term, sort)
    numeral = ["num", str(abs(value)), sort]
    claim = ["eq", term, numeral if value >= 0 else ["neg", numeral]]
    assert solve(Problem(symbols=[], facts=[["not", claim]]), prover, Budget(10_000)).status == "proved"
    assert solve(Problem(symbols=[], facts=[claim]), prover, Budget(10_000)).status == "unknown"


KEYS = st.integers(0, 2**52 - 1)


@given(st.lists(st.builds(Fact, premises=st.lists(KEYS), features=st.lists(st.integers(0, 2**29 - 1))), max_size=3))
def test_facts_read_back(facts):
    read = Facts.from_bytes(Facts.of(facts).to_bytes())
    assert read.each() == facts
    assert read.premises.take(np.arange(len(facts)))[0].tolist() == [key for fact in facts for key in fact.premises]


@given(st.integers(0, 5000), st.integers(0, 300), st.integers(1, 2000))
def test_the_top_scores_are_those_that_a_sort_gives(size, count, levels):
    scores = np.random.default_rng(size).integers(-levels // 4, levels, size)
    expected = sorted(np.flatnonzero(scores > 0), key=lambda place: (scores[place], place), reverse=True)
    assert top(scores, count).tolist() == expected[:count]


@given(st.lists(st.lists(KEYS | st.integers(0, 20))))
def test_equal_hashes_get_equal_numbers_and_no_others_do(batches):
    numbering = Numbering()
    numbers = [numbering(np.array(keys, np.int64)) for keys in batches]
    assert [numbering.keys.items[own].tolist() for own in numbers] == batches
    assert len(numbering) == len(set().union(*batches)) == numbering.known(np.array([1 << 60]))[0]


@given(st.lists(st.lists(st.integers(0, 99)), min_size=1), st.data())
def test_ragged_rows_are_taken_in_order(rows, data):
    chosen = data.draw(st.lists(st.integers(0, len(rows) - 1)))
    values, owners = Ragged.of(rows, np.int32).take(np.array(chosen, np.int64))
    assert list(zip(owners, values, strict=True)) == [(i, value) for i, row in enumerate(chosen) for value in rows[row]]


@given(st.lists(st.integers(-2, 5)), st.integers(1, 6))
def test_top_agrees_with_sorting(scores, count):
    expected = sorted((i for i, score in enumerate(scores) if score > 0), key=lambda i: (scores[i], i), reverse=True)
    assert top(np.array(scores), count).tolist() == expected[:count]


@given(st.lists(st.integers(0, 40)), st.lists(st.integers(0, 60)))
def test_locate_and_tally_agree_with_a_plain_search(keys, wanted):
    arrays = np.array(keys, np.int32), np.array(wanted, np.int64)
    found = [keys[place] if place >= 0 else None for place in locate(*arrays)]
    assert found == [key if key in keys else None for key in wanted]
    assert tally(arrays[0], np.ones(len(keys)), arrays[1]).tolist() == [keys.count(key) for key in wanted]
