"""`hammer` through the real language server."""

import psutil
import pytest

from mallet.service.engine import launch
from tests.editor import editing
from tests.lean import complaints, run_lean
from tests.test_engine import eventually, provers_of

pytestmark = pytest.mark.usefixtures("cache")

PROVABLE = """import Mallet
def size : List Nat → Nat | [] => 0 | _ :: l => size l + 1
example (l : List Nat) : size l = l.length ∧ "𝔸" = "𝔸" := by refine ⟨?_, rfl⟩; hammer
"""
ENDLESS = """import Mallet
example (x y z : Int) : x * x * x + y * y * y + z * z * z ≠ 114 := by hammer (schedule := "z3") (timeout := 3600)
"""
STUCK = {
    "sorry": "example (a b : Nat) (h : a ∣ b) (k : b ∣ a) : a = b := by\n  sorry\n",
    "sorry, ": "example (n : Nat) : n ≤ n + 1 ∧ True := ⟨sorry, trivial⟩\n",
    "sorry\n": "example (n : Nat) : Fin (n + 1) := Fin.mk n sorry\n",
    "constructor": "example (n : Nat) : n ≤ n + 1 ∧ 0 ≤ n := by\n  constructor -- two parts\n",
    "intro": "example : ∀ n : Nat, n ≤ n + 1 := by intro n\n",
}
CALLS = """import Mallet
set_option trace.mallet.attempt true
opaque P : Nat → Prop
def zeros : Nat → List Nat | 0 => [] | n + 1 => 0 :: zeros n
-- Three calls.
theorem one (n) : (zeros n).length = n := by hammer
theorem two (n) : P (n + 1) := by hammer (timeout := 1)
theorem three (a b : Nat) (h : a ∣ b) (k : b ∣ a) : a = b := by hammer
"""


def compiles_alone(text):
    return "hammer" not in text and complaints(run_lean(text.replace("import Mallet", ""))) == []


def is_idle(editor):
    (watchdog,) = psutil.Process(editor.server.pid).children()
    (worker,) = watchdog.children()
    # A search that goes on may wait a second for its provers.
    return worker.cpu_percent(interval=4) < 3


def test_an_edit_ends_the_search_and_the_code_action_compiles(cache):
    with editing(ENDLESS) as editor:
        address = launch.start(cache)
        eventually(lambda: provers_of(address))
        editor.type(PROVABLE)
        editor.click("hammer", "Try this")
        # A prover's run is short and ends by itself, but the search would go on for an hour.
        assert eventually(lambda: is_idle(editor) and not provers_of(address))
    assert editor.text.startswith(PROVABLE.removesuffix("hammer\n")) and compiles_alone(editor.text)


def test_two_clicks_lead_from_a_sorry_or_an_unsolved_goal_to_a_proof():
    with editing("import Mallet\ndef three : Nat := sorry\n") as editor:
        assert editor.actions_at("sorry") == {}
        editor.type("import Mallet\n")
        for word, example in STUCK.items():
            editor.type(editor.text + example)
            editor.click(word, "Prove")
            editor.click("hammer", "Try this")
        assert editor.wait() == [] and editor.actions_at("intro") == {} and compiles_alone(editor.text)
        editor.type("import Mallet\nopaque P : Prop\nexample (n : Nat) : n ≤ n + 1 ∧ P := by hammer (timeout := 1)\n")
        editor.click("hammer", "Begin with")
        assert ["sorry" in each["message"] for each in editor.wait()] == [True]


def test_an_edit_above_searches_nothing_again_unless_it_could_help(learning_cache):
    def searched(editor):
        """The names of the theorems that were searched for, and of those that failed."""
        lines, said = editor.text.split("\n"), editor.wait()
        traced = {lines[each["range"]["start"]["line"]].split()[1] for each in said if "goal 0" in each["message"]}
        return traced, {lines[each["range"]["start"]["line"]].split()[1] for each in said if each["severity"] == 1}

    with editing(CALLS) as editor:
        assert searched(editor) == ({"one", "two", "three"}, {"two"})
        editor.type(CALLS.replace("opaque P", "-- A comment.\ndef unrelated := 3\nopaque P"))
        assert searched(editor) == (set(), {"two"})
        assert sum(each["message"].startswith("Try this") for each in editor.diagnostics) == 2
        editor.type(CALLS.replace("-- Three calls.", "axiom any (n) : P n").replace("0 :: zeros n", "zeros n ++ [0]"))
        assert "two" in searched(editor)[0] and "one" not in searched(editor)[1]
