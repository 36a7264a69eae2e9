"""What a failure says must be true, and worth reading."""

import re

import pytest

from tests.lean import run_lean

pytestmark = pytest.mark.usefixtures("cache")

PROGRAMS = """def insert' (x : Nat) : List Nat → List Nat
  | [] => [x]
  | y :: ys => if x ≤ y then x :: y :: ys else y :: insert' x ys
def sort : List Nat → List Nat | [] => [] | x :: xs => insert' x (sort xs)
def clip : List Nat → List Nat | [] => [] | x :: xs => min x 100 :: clip xs
def halves : Nat → Bool | 0 => true | 1 => false | n + 2 => halves n
"""


def errors_of(text):
    return [message.text for message in run_lean(f"import Mallet\n{text}") if message.severity == "error"]


def test_an_unfinished_decision_refutes_nothing():
    text = """opaque Fine (n : Nat) : Prop := n = n
instance (n : Nat) : Decidable (Fine n) := isFalse sorry
example (n : Nat) : Fine n := by hammer (schedule := "counterexample") (timeout := 2)
"""
    (error,) = errors_of(text)
    assert "found no proof" in error and "is false" not in error


def test_no_false_or_trivial_lemma_is_asked_for():
    goals = ["(xs) : sort (clip xs) = clip (sort xs)", "(n) : halves n = true ↔ ∃ k, n = k + k"]
    calls = "".join(f'example {goal} := by hammer (schedule := "lemmas") (timeout := 2)\n' for goal in goals)
    sorting, halving = errors_of(f"set_option mallet.deterministic true\n{PROGRAMS}{calls}")
    assert "clip xs = xs" not in sorting and "0 = k + k" not in halving


def test_progress_is_shown_only_if_it_is_real():
    goals = ["(n : Nat) : n ≤ n + 1 ∧ P n", "(n : Nat) : P n ∨ n < 5", "(l : List Nat) : total l = 0 ∨ P (total l)"]
    facts = "opaque P : Nat → Prop\ndef total : List Nat → Nat | [] => 0 | n :: l => n + total l\n"
    text = facts + "".join(f"example {goal} := by hammer (timeout := 1)\n" for goal in goals)
    half, *nothing = errors_of(text)
    steps, _, left = half.partition("It got this far:")[2].partition("That leaves:")
    assert "constructor" in steps and steps.count("sorry") == 1 and "⊢ P n" in left
    assert len(nothing) == 2 and not any("It got this far" in error for error in nothing)


def test_a_failure_fits_on_a_screen():
    facts = " ".join(f"(h{n} : P (n + {n}))" for n in range(1, 60))
    (error,) = errors_of(f"opaque P : Nat → Prop\nexample (n) {facts} : P (n + 1) ∧ P n := by hammer (timeout := 2)")
    assert "⊢ P n" in error and error.count("\n") < 24


def test_data_is_refused_unless_any_value_will_do():
    goals = ["Nat → Prop", "Inhabited (Nat × Nat)", "Unit"]
    text = "import Mallet\n" + "".join(f"example : {goal} := by hammer (timeout := 1)\n" for goal in goals)
    assert [message.line for message in run_lean(text) if "asks for data" in message.text] == [2]


def test_a_provers_model_gives_values_that_no_test_would_draw():
    goal = "(a : Nat) (b : Int) (h : 7 * a + b = 123456) (k : a % 97 = 13) (l : b < -700) : b % 5 ≠ 1"
    calls = "".join(f"example {goal} := by hammer (timeout := 2) {flag}\n" for flag in ("", "-provers"))
    calls = calls.replace("hammer", 'hammer (schedule := "counterexample")')
    with_provers, without = errors_of(f"set_option mallet.deterministic true\n{calls}")
    a, b = map(int, re.findall(r"[ab] := (-?\d+)", with_provers))
    assert 7 * a + b == 123456 and a % 97 == 13 and b < -700 and b % 5 == 1
    assert "is false" not in without
