"""Numbers that are too large to compute end no Lean."""

import pytest

from tests.lean import complaints, hammer, run_lean

pytestmark = pytest.mark.usefixtures("cache")

START = "import Mallet\nset_option linter.unusedVariables false\ndef huge := 10 ^ 10\ndef tower (n : Nat) := 2 ^ n\n"
START += "def squared : Nat → Nat | 0 => 2 | n + 1 => let half := squared n; half * half\n"


def test_what_holds_of_any_number_is_proved_of_a_large_one():
    goals = [
        ": 0 < 2 ^ 10 ^ 10",
        ": 0 < tower huge",
        "(n : Nat) (h : n = 2 ^ 64) : 0 < 3 ^ n",
        "(n k : Nat) (h : k = 2 ^ 40) : n <<< k = n * 2 ^ k",
        "(x y : BitVec (2 ^ 36)) : x &&& y = y &&& x",
    ]
    assert len(hammer(START + "".join(f"example {goal} := by hammer\n" for goal in goals))) == len(goals)


def test_a_failure_names_the_term_and_claims_no_counterexample():
    goals = [
        ": 3 ^ 1000000006 % 1000000007 = 1",
        ": squared 50 % 3 = 2",
        "(n : Nat) (h : 10 ^ 12 ≤ n) (k : n < 10 ^ 12 + 1) : 2 ^ n % 7 = 2",
        "(n : Nat) (h : n = 2 ^ 64) : 0 < 3 ^ n % 2 - 1",
    ]
    errors = complaints(run_lean(START + "".join(f"example {goal} := by hammer (timeout := 1)\n" for goal in goals)))
    assert len(errors) == len(goals) and all("could end Lean" in error and "false" not in error for error in errors)


def test_a_large_modulus_does_not_stall_the_search():
    goal = "(a b : Nat) (h : a + a = 1000000007 * b + 1) : 500000000 < a"
    assert hammer(f"{START}example {goal} := by hammer (threads := 1)") != ["omega"]


def test_numbers_that_can_be_computed_still_are():
    goals = [": 2 ^ 200 % 7 = 4", "(x : UInt64) : x <<< 1000000000 = x", "(n : Nat) (h : n = 10 ^ 30) : n ^ 2 % 10 = 0"]
    found = hammer(START + "".join(f"example {goal} := by hammer\n" for goal in goals))
    assert len(found) == len(goals) and not any("generalize" in script for script in found)
