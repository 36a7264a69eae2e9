"""The tactics of similar proofs in the project are moves, and the goal's own proof is not."""

import json
import os
import subprocess

import pytest

from tests.lean import compile_module, complaints, hammer, plugin, run_lean, search_path
from tests.toy import mallet

pytestmark = pytest.mark.usefixtures("cache")

# No rule can prove these goals, and no selector offers the lemma that `unlock` uses.
LOCKED = """opaque Key : Nat → Prop
opaque Open : Nat → Prop
axiom _door {n} : Key n → Open n
macro "unlock" key:term : tactic => `(tactic| exact _door $key)
"""
ONE = "theorem one (first : Key 1) : Open 1 := by\n  unlock first\n"
BRIEFLY = 'hammer (schedule := "habit") (premises := 0) (timeout := 2)'
TWO = f"theorem two (n) (h : 0 < n) (second : Key 2) : Open 2 := by\n  {BRIEFLY}\n"
QUIET = "import Mallet\nset_option linter.unusedVariables false\n"


def test_a_tactic_from_above_is_used_with_this_goals_names():
    assert hammer(QUIET + LOCKED + ONE + TWO) == ["unlock second"]


def test_a_proof_below_is_not_read():
    assert "found no proof" in complaints(run_lean(QUIET + LOCKED + TWO + ONE))[0]


def test_steps_are_taken_from_inside_a_proof_and_the_search_fills_the_gaps():
    above = """namespace Rooms
theorem _root_.all (n) (keys : ∀ k, Key k) : Open n ∧ True := by
  induction n with
  | zero =>
    have key : Key 0 := by apply keys
    exact ⟨by unlock key, trivial⟩
  | succ n _ => exact ⟨_door (keys _), trivial⟩
end Rooms
"""
    goal = f"example (h : Key 5 ∧ Key 7) : Open 7 := by\n  {BRIEFLY}\n"
    (script,) = hammer(QUIET + LOCKED + above + goal)
    assert script.startswith("obtain") and "unlock h" in script


def test_an_unfinished_or_native_proof_is_no_habit():
    above = "theorem one : Open 1 := by sorry\ntheorem big : 2 ^ 20 % 7 = 4 := by native_decide\n"
    traced = f"set_option trace.mallet.attempt true in\nexample : Open 2 := by\n  {BRIEFLY}\n"
    messages = run_lean(QUIET + LOCKED + above + traced)
    attempts = "\n".join(message.text for message in messages if "[mallet.attempt]" in message.text)
    assert "grind" in attempts and ", habit," not in attempts


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n\r\n")], ids=["plain", "crlf"])
def test_a_tactic_from_another_module_of_the_project_is_used(tmp_path, saved):
    (folder := tmp_path / "my project").mkdir()
    compile_module(folder, "Doors", LOCKED + ONE)
    (folder / "Doors.lean").write_bytes(saved(LOCKED + ONE).encode())
    (folder / "Hall.lean").write_text("import Doors\n" + QUIET + TWO, encoding="utf-8")
    command = ["lean", plugin(), "-Dweak.mallet.acceptAxioms=true", "Hall.lean"]
    environment = os.environ | {"LEAN_PATH": search_path(folder)}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode == 0 and "unlock second" in done.stdout, done.stdout


def test_in_a_benchmark_the_real_proof_cannot_leak(tmp_path):
    compile_module(tmp_path, "Doors", LOCKED + ONE + "theorem two (second : Key 2) : Open 2 := by\n  unlock second\n")
    chosen = ["--set", "schedule=habit", "--set", "premises=0", "--seconds", 2, "--bucket", "all", "--source", tmp_path]
    printed = mallet("bench", "Doors", "--out", tmp_path / "out", *chosen, library=tmp_path)
    files = tmp_path.glob("out/trials/*.json")
    trials = {trial["name"]: trial for trial in (json.loads(file.read_bytes()) for file in files)}
    assert (trials["one"]["script"], trials["two"]["script"]) == (None, "unlock second")
    assert trials["one"]["rules"]["habit"]["moves"] == 0
    header, habit = (
        next(line for line in printed.splitlines() if word in line) for word in ("Wins expected", "| habit")
    )
    row = dict(zip(*([cell.strip() for cell in line.split("|")] for line in (header, habit)), strict=True))
    assert (
        (row["Wins"], row["Proofs"]) == ("1", "1") and float(row["Wins expected"]) >= 0 and row["Time"].endswith(" s")
    )
