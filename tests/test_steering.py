"""Hints, options, limits and failures."""

import pytest

from tests.lean import complaints, hammer, run_lean, scripts

pytestmark = pytest.mark.usefixtures("cache")

FACTS = """import Mallet
opaque P : Nat → Prop
opaque Q : Nat → Prop
axiom first {n} : P n → Q n
axiom second {n} : P n → Q n
@[simp] axiom q_zero : Q 0
axiom unrelated : P 7
@[irreducible] def twice (n : Nat) := n + n
"""


def error_of(example):
    (error,) = complaints(run_lean(FACTS + example))
    return error


def test_an_excluded_lemma_is_avoided():
    without_first, without_second = hammer(
        FACTS + "example (h : P 1) : Q 1 := by hammer [-first]\nexample (h : P 1) : Q 1 := by hammer [-second]"
    )
    assert "second" in without_first and "first" not in without_first
    assert "first" in without_second and "second" not in without_second


def test_an_excluded_simp_lemma_or_hypothesis_is_avoided():
    assert "no proof" in error_of("example : Q 0 := by hammer (timeout := 2) [-q_zero]")
    assert "no proof" in error_of("example (h : P 1) : Q 1 := by hammer (timeout := 2) [-h]")


def test_only_uses_nothing_else():
    assert "no proof" in error_of("example : Q 0 := by hammer (timeout := 2) only [first]")
    (script,) = hammer(FACTS + "example (h : P 1) : Q 1 := by hammer only [second]")
    assert "second" in script


def test_definitions_and_terms_are_hints():
    by_definition, by_term = hammer(
        FACTS
        + "example (n) : twice n = 2 * n := by hammer only [twice]\nexample : Q 7 := by hammer only [first unrelated]"
    )
    assert "twice" in by_definition
    assert "first unrelated" in by_term


def test_a_script_keeps_only_what_it_needs():
    (script,) = hammer(FACTS + "example (h : P 1) : Q 1 := by hammer only [unrelated, first, twice, q_zero]")
    assert "first" in script
    assert not any(name in script for name in ("unrelated", "twice", "q_zero"))


BAD_CALLS = [
    ("hammer [missing]", "missing"),
    ("hammer [-missing]", "missing"),
    ("hammer [3]", "not a proof"),
    ("hammer (timeout := 0)", "from 1 to 3600"),
    ("hammer (threads := 1000)", "at most 64"),
    ('hammer (schedule := "best")', "aesop+auto"),
    ("hammer (applyPriority := 100)", "from 1 to 99"),
    ("hammer (speed := 1)", "speed"),
]


def test_a_bad_call_is_refused():
    errors = complaints(run_lean(FACTS + "".join(f"example : True := by {call}\n" for call, _ in BAD_CALLS)))
    for (_, expected), error in zip(BAD_CALLS, errors, strict=True):
        assert expected in error


def test_a_failure_says_what_was_tried_and_what_to_do():
    error = error_of("example (n) : Q n := by hammer (timeout := 3) -provers")
    tried = error.partition("Tried: ")[2].splitlines()[0]
    assert "grind" in tried and not any(name in tried for name in ("Z3", "aesop", "extensionality"))
    assert "Best premises:" in error and "hammer (timeout := 9)" in error


def test_a_proof_that_cannot_be_rebuilt_lists_its_facts():
    # No core tactic does non-linear inequalities.
    error = error_of("example (x y : Rat) (h : x * x + y * y < 2 * x * y) : False := by hammer (timeout := 4) only")
    assert "found a proof, but" in error and "It used: h." in error


def test_with_no_engine_there_is_one_warning_and_a_proof(tmp_path):
    text = FACTS + "example (h : P 1) : Q 1 := by hammer"
    messages = run_lean(text, MALLET_CACHE=str(tmp_path), MALLET_ENGINE=str(tmp_path / "absent"))
    (warning,) = complaints(messages)
    assert "lake run mallet/setup" in warning
    assert len(scripts(messages)) == 1


@pytest.mark.parametrize("claim", ["Q (n + 1)", "Q (n + 1) ∧ twice n = 2 * n", "Q (n + 1) ∨ n = 2 ^ n"])
def test_only_the_unfinished_proofs_that_the_winner_cites_are_waited_for(tmp_path, claim):
    # The first proof ends only once the last has. The second outlasts the call's limit.
    signal = tmp_path / "signal"
    messages = run_lean(f"""{FACTS}
axiom third (n) : P n → Q (n + 1)
theorem idle : P 7 := by
  run_tac do
    for _ in [:600] do unless ← System.FilePath.pathExists "{signal}" do IO.sleep 100
    unless ← System.FilePath.pathExists "{signal}" do throwError "waited for"
  exact unrelated
theorem slow (n) : P n → Q (n + 1) := by
  sleep 3000
  exact third n
theorem quick (h : P n) : {claim} := by
  hammer (timeout := 2) [-third, -idle]
  run_tac IO.FS.writeFile "{signal}" ""
""")
    assert complaints(messages) == []
    (script,) = scripts(messages)
    assert "slow" in script


def test_the_time_limit_and_cancellation_stop_a_tactic_that_never_ends():
    messages = run_lean(f"""{FACTS}
open Lean Elab Tactic
elab_rules : tactic | `(tactic| grind $_:optConfig $[only]? $[[$_,*]]?) => do repeat Core.checkInterrupted
elab "cancelled " inner:tactic : tactic => do
  let run := Tactic.run (← getMainGoal) (evalTactic inner) |>.run'
  logInfo m!"interrupted: {{(← Mallet.within? 300 (Lean.withoutModifyingState run)).isNone}}"
example (n) (h : False) : Q n := by
  cancelled (clear h; hammer (timeout := 3600))
  exact h.elim
example (n) : Q n := by hammer (timeout := 1)
""")
    assert messages[0].text == "interrupted: true"
    assert "no proof in 1 s" in messages[1].text
