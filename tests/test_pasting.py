"""One suggestion for each place, which compiles there without a warning."""

import pytest

from tests.lean import complaints, hammer, run_lean, scripts

pytestmark = pytest.mark.usefixtures("cache")

START = """import Mallet
set_option warningAsError true
def zeros : Nat → List Nat | 0 => [] | n + 1 => 0 :: zeros n
"""
BOTH = "example (a b : Nat) (h : a ∣ b) (k : b ∣ a) (n) : a = b ∧ (zeros n).length = n := by\n"


def test_a_call_that_serves_several_goals_offers_one_script():
    calls = [
        BOTH + "  constructor <;> hammer",
        BOTH + "  constructor\n  all_goals hammer",
        "example (a b : Nat) : a + b = b + a ∧ a ≤ a + b := by constructor <;> hammer",
    ]
    *_, alike = found = hammer(START + "\n".join(calls))
    assert len(found) == len(calls) and "solve" not in alike


def test_a_script_with_cases_pastes_wherever_the_call_stands():
    start = START + "inductive Even : Nat → Prop | zero : Even 0 | step : Even n → Even (n + 2)\n"
    goal = "example (h : Even n) : ∃ k, n = k + k := by"
    places = [
        "first | hammer | skip",
        "first\n  | hammer | done",
        "skip <;> -- the rest\n    hammer",
        "cases Nat.zero_lt_one with | refl => hammer | step h => cases h",
    ]
    found = hammer(start + "".join(f"{goal}\n  {place}\n" for place in places))
    assert len(found) == len(places) and all("\n" in script for script in found)


def test_a_call_that_is_not_in_the_text_replaces_nothing():
    text = """macro "both" : tactic => `(tactic| constructor <;> hammer)
macro "mine" : tactic => `(tactic| hammer)
def first (l : List Nat) (h : 0 < l.length := by hammer) := l[0]
example (n : Nat) : n ≤ n + 1 ∧ 0 ≤ n := by both
example := first [1, 2]
example (n : Nat) : n ≤ n + 1 := by mine
"""
    messages = run_lean(START + text)
    (offered,) = (message for message in messages if message.script)
    assert complaints(messages) == [] and offered.end_column - offered.column == len("mine")
    assert sum("no call here to replace" in message.text for message in messages) == 3


def test_scripts_paste_where_warnings_are_errors():
    goals = [
        "(p q : Prop) (h : p) : q → p",
        "(n) : (zeros n).sum = 0",
        "(xs : List Nat) : (xs.map (· + 1)).reverse.length = xs.length",
        ": ∀ a b : Nat, a ∣ b → b ∣ a → a = b",
    ]
    found = hammer(START + "".join(f"example {goal} := by\n  hammer\n" for goal in goals))
    assert len(found) == len(goals) and not any("expose_names" in script or ".eq_" in script for script in found)


def test_calls_side_by_side_each_have_their_own_time():
    # The first ones keep every core busy for longer than the last one's limit.
    hard = "(x y z : Int) : x * x * x + y * y * y + z * z * z ≠ 114 := by hammer (timeout := 1)"
    text = START + "".join(f"theorem hard{number} {hard}\n" for number in range(6))
    messages = run_lean(text + "theorem easy (n) : (zeros n).length = n := by hammer (timeout := 3)")
    assert len(complaints(messages)) == 6 and len(scripts(messages)) == 1
