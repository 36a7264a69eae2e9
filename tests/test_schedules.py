"""The paper's schedules, lists of rules, and deterministic mode."""

import re

import pytest

from tests.lean import complaints, hammer, run_lean, scripts

pytestmark = pytest.mark.usefixtures("cache")

FACTS = """import Mallet
opaque P : Nat → Prop
opaque Q : Nat → Prop
opaque mix : Nat → Nat → Nat
axiom step {n} : P n → Q (n + 1)
axiom mix_comm (a b) : mix a b = mix b a
"""
# One half needs a premise applied; the other needs one as a rewrite rule, inside a term.
HALVES = "(h : P 1 ∨ P 2) (k : P (mix 1 2)) : (Q (1 + 1) ∨ Q (2 + 1)) ∧ P (mix 2 1)"


def call(schedule, goal, more=""):
    return f'example {goal} := by\n  hammer (schedule := "{schedule}") {more}\n'


def test_the_search_goes_on_past_a_proof_that_the_kernel_rejects():
    goal = "(A B : LE Nat) (h : ∀ x y, A.le x y → B.le x y) (k : ∀ x y, B.le x y → A.le x y) : A.le x y ↔ B.le x y"
    assert "(kernel)" in complaints(run_lean(f"theorem same {goal} := by grind"))[0]
    (script,) = hammer("import Mallet\n" + call("grind split", goal, "(threads := 1)"))
    assert script.startswith("constructor")


def test_every_schedule_proves_a_goal():
    names = ["aesop", "auto", "aesop+auto", "full", "cumul"]
    found = hammer(FACTS + "".join(call(name, "(n) (h : P n) : Q (n + 1)") for name in names))
    assert len(found) == len(names) and all("step" in script for script in found)


def test_a_search_combines_logic_with_the_provers():
    (script,) = hammer(FACTS + call("aesop+auto", HALVES, "only [step, mix_comm]"))
    assert "step" in script and "mix_comm" in script


def test_a_schedule_is_without_what_the_paper_leaves_out():
    calls = [
        call("aesop", "(k : P (mix 1 2)) : P (mix 2 1)", "(timeout := 1)"),
        call("aesop+auto", "(h : P 1) : Q (1 + 1)", "(timeout := 1) -provers"),
        call("auto", "(h : P 1) : Q (1 + 1)", "(proverPremises := 0)"),
    ]
    errors = complaints(run_lean(FACTS + "".join(calls)))
    assert len(errors) == 3 and all("found no proof" in error for error in errors)


def test_a_schedule_may_list_rules():
    goal = "(l : List Nat) : count l = l.length"
    counting = "def count : List Nat → Nat | [] => 0 | _ :: l => count l + 1\n"
    calls = [call(words, goal, "(timeout := 2)") for words in (" ext  induct", "ext", "rfl speed", "")]
    messages = run_lean(FACTS + counting + "".join(calls))
    failure, unknown, empty = complaints(messages)
    assert "induction" in scripts(messages)[0] and "grind" in failure and "induction" not in failure
    assert "no schedule `speed`" in unknown and "apply-step" in unknown and "no schedule ``" in empty


def test_a_schedule_may_leave_rules_out():
    goal = "(n : Nat) : n < n + 1"
    calls = [call(words, goal, "only") for words in ("omega -grind -simp -apply", "rfl -omega -simp -apply", "-speed")]
    messages = run_lean(FACTS + "".join(calls) + call("-z3", "(n) : Q n", "(timeout := 1)"))
    unknown, failure = complaints(messages)
    assert scripts(messages) == ["omega", "grind only"] and "no schedule `speed`" in unknown
    assert "grind" in failure and "Z3" not in failure


def test_only_a_rule_of_the_schedule_can_be_left_out():
    calls = [call(words, "(n) : Q n", "(timeout := 1)") for words in ("full -auto", "full -z3")]
    failure, refusal = complaints(run_lean(FACTS + "".join(calls)))
    assert "no schedule" not in failure and "provers" not in failure
    assert "no rule `z3`" in refusal and " auto" in refusal


def test_an_option_turns_off_every_rule_of_its_kind():
    goal = "(n) (l : List Nat) : Q (n + l.length)"
    calls = [call("default", goal, "(timeout := 2) -provers -induction"), call("z3 induct", goal, "(timeout := 2)")]
    without, with_them = complaints(run_lean(FACTS + "".join(calls)))
    assert "Z3" in with_them and "induction" in with_them
    assert not any(word in without for word in ("Z3", "cvc5", "TPTP", "induction"))


def test_premises_are_selected_again_for_a_subgoal():
    facts = """import Mallet
opaque Outer : Prop
opaque Inner : Nat → Prop
axiom inner (n) : Inner n
axiom outer : Inner 5 → Outer
set_option mallet.model "knn"
set_option trace.mallet.premises true
"""
    messages = run_lean(facts + call("aesop", ": Outer"))
    (at_first,) = (message.text for message in messages if "[mallet.premises]" in message.text)
    (script,) = scripts(messages)
    assert "inner" not in at_first and "outer" in script and "inner" in script


def test_deterministic_mode_repeats_its_attempts():
    text = f"""{FACTS}set_option mallet.deterministic true
set_option trace.mallet.attempt true
example {{α}} (f : α → α → α) (h : ∀ a b, f (f a b) a = b) (a b) : f a (f b a) = b := by hammer
example (n) : Q n := by hammer (timeout := 1)
"""
    first, second = run_lean(text), run_lean(text, LEAN_NUM_THREADS="1")
    assert len(scripts(first)) == len(complaints(first)) == 1
    assert scripts(first) == scripts(second)
    traces = ([message.text for message in run if "[mallet.attempt]" in message.text] for run in (first, second))
    one, other = (re.findall(r"\[mallet.attempt\] (.*?), (\d+) ms(.*)", "\n".join(trace)) for trace in traces)
    assert len(one) == pytest.approx(len(other), rel=0.05) and len(one) > 100
    # Lean's count of heartbeats drifts a little, which can swap the nearly tied items at the end of a failing search.
    for (item, millis, outcome), again in zip(one[:60], other[:60], strict=True):
        assert (item, outcome) == again[::2] and int(millis) == pytest.approx(int(again[1]), abs=2)


ORDER = """import Mallet
opaque T : Type
opaque le : T → T → Prop
opaque lt : T → T → Prop
axiom mul : T → T → T
axiom lt_iff {a b} : lt a b ↔ le a b ∧ ¬ le b a
axiom eq_iff {a b : T} : a = b ↔ le a b ∧ le b a
axiom left {b c} : lt b c → ∀ a, lt (mul b a) (mul c a)
axiom right {b c} : lt b c → ∀ a, lt (mul a b) (mul a c)
axiom both {a b c d} : lt a b → lt c d → lt (mul a c) (mul b d)
"""


def test_instances_on_both_sides_of_a_hypothesis_are_joined():
    goal = "(a b c d) (h : le a b) (k : le c d) : le (mul b d) (mul a c) ↔ a = b ∧ c = d"
    (script,) = hammer(ORDER + call("z3", goal, "only [lt_iff, eq_iff, left, right, both]"))
    assert "have" in script and "∀" not in script
