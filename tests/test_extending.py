"""A project's attributes and rules, and what more time buys."""

import pytest

from tests.lean import compile_module, complaints, run_lean, scripts, search_path, suggested

pytestmark = pytest.mark.usefixtures("cache")

FACTS = "import Mallet\nopaque P : Nat → Prop\nopaque Q : Nat → Prop\naxiom step {n} : P n → Q n\n"


def asked(call):
    return f"example (h : P 1) : Q 1 := by {call}\n"


def test_a_lemma_may_be_marked_as_always_or_never_to_be_used():
    alone = asked('hammer (premises := 0) (schedule := "apply") (timeout := 1)')
    always = f"section\nattribute [local hammer_always] step\n{alone}end\n"
    never = "attribute [hammer_never] step\n" + asked("hammer (timeout := 1)") + asked("hammer [step]")
    messages = run_lean(FACTS + always + alone + never + "attribute [hammer_always] Nat\n")
    unmarked, banned, misplaced = complaints(messages)
    assert len(scripts(messages)) == 2 and all("step" in script for script in scripts(messages))
    assert "found no proof" in unmarked and "found no proof" in banned and "not a theorem or a definition" in misplaced


def test_the_selector_leaves_out_what_is_never_to_be_used():
    ask = asked("suggestions; sorry")
    assert "step" in suggested(FACTS + ask)
    assert "step" not in suggested(FACTS + "attribute [hammer_never] step\n" + ask)


def test_a_rule_of_another_module_joins_the_search_and_can_be_left_out(tmp_path):
    rule = """@[hammer_rule] def stepping : Mallet.Moves := fun goal => do
  return if (← goal.getType).isAppOf ``Q then #["refine step ?_"] else #[]
"""
    compile_module(tmp_path, "Steps", FACTS + rule, search_path(tmp_path))
    calls = [
        asked(f'hammer (premises := 0) (timeout := 2) (schedule := "{words}")') for words in ("default", "-stepping")
    ]
    text = "import Mallet\nimport Steps\n" + "".join(calls) + "@[hammer_rule] def wrong := 1\n"
    messages = run_lean(text, LEAN_PATH=search_path(tmp_path))
    without, mistyped = complaints(messages)
    assert scripts(messages)[0].startswith("refine step ?_")
    assert "found no proof" in without and "Mallet.Moves" in mistyped


def test_more_time_selects_more_premises_and_the_search_reaches_them():
    decoys = "".join(f"axiom decoy{number} : P {number + 2}\n" for number in range(150))
    listed = ", ".join([*(f"``decoy{number}" for number in range(150)), "``step"])
    text = f"""{FACTS}{decoys}set_option mallet.deterministic true
open Lean Elab Tactic Mallet.Frontend in
example (h : P 1) : Q 1 := by
  run_tac withMainContext do
    for timeout in [10, 60] do
      let call ← Call.start {{ timeout }} {{}} none (← Mallet.childToken) (← getMainGoal)
      logInfo m!"{{call.selection.get.suggestions.size}}"
    let config := {{ timeout := 60, schedule := "apply-step" }}
    let (.proved script, _) ← investigate config {{}} (← getMainGoal) #[{listed}] | failure
    logInfo script.render
"""
    messages = run_lean(text.replace("import Mallet\n", "import Mallet\nimport Mallet.Frontend.Run\n"))
    assert complaints(messages) == []
    brief, long, script = (message.text for message in messages)
    assert int(brief) == 96 and int(long) > 300 and "step" in script
