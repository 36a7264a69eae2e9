"""The selector, as Lean's `suggestions` sees it."""

import os
import subprocess

import pytest

from tests.lean import compile_module, complaints, run_lean, search_path, suggested

pytestmark = pytest.mark.usefixtures("cache")

LIBRARY = "opaque Big : Nat → Prop\naxiom Big.succ {n} : Big n → Big (n + 1)\n"
GOAL = "example (h : Big 1) : Big 2 := by\n  suggestions\n  sorry\n"


def test_a_library_lemma_is_among_the_first():
    goal = "example (a b : List Bool) : (a ++ b).reverse = b.reverse ++ a.reverse := by\n  suggestions\n  sorry"
    names = suggested(f"import Mallet\n{goal}")
    assert "List.reverse_append" in names[:5]


def test_the_file_counts_up_to_the_cursor_with_no_cap():
    padding = "".join(f"axiom padding{i} : {i} < {i + 1}\n" for i in range(2500))
    names = suggested(f"import Mallet\n{LIBRARY}{padding}{GOAL}axiom later : Big 2")
    assert "Big.succ" in names[:5] and "later" not in names


def test_only_imported_modules_count(tmp_path):
    compile_module(tmp_path, "Library", LIBRARY)
    compile_module(tmp_path, "Extra", "import Library\naxiom Big.two : Big 2")
    path = search_path(tmp_path)
    subprocess.run(["mallet", "index", "Extra"], check=True, env=os.environ | {"LEAN_PATH": path})
    assert "Big.two" in suggested(f"import Mallet\nimport Extra\n{GOAL}", LEAN_PATH=path)
    names = suggested(f"import Mallet\nimport Library\n{GOAL}", LEAN_PATH=path)
    assert "Big.succ" in names and "Big.two" not in names


def test_what_only_mallet_imports_is_not_suggested():
    goal = "example (m : Std.HashMap Nat Nat) : (m.insert 1 2).contains 1 := by\n  suggestions\n  sorry"
    names = suggested(f"import Mallet\n{goal}")
    assert names and not any(name.startswith("Std.HashMap") for name in names)


BUNDLED = """structure Map where toFun : Nat → Nat
structure Pair where size : Nat
class Acts where act : Nat → Nat
opaque Fine : Nat → Prop
axiom Map.fine (f : Map) {n} : Fine n → Fine (f.toFun n)
def unrelated : Map := ⟨id⟩
"""
USES = """def shift : Map := ⟨(· + 1)⟩
def pair : Pair := ⟨1⟩
@[reducible] def acts : Acts := ⟨id⟩
theorem next (n) (h : Fine n) : Fine (n + 1) := let _ := (pair, acts); shift.fine h
"""
ASKS = """example (m) (h : Fine (m * 2)) : Fine (m * 2 + 1) := by
  run_tac do Lean.logInfo m!"{(← Mallet.Premise.select (← Lean.Elab.Tactic.getMainGoal) 8 60000).definitions}"
  suggestions
  sorry
"""


@pytest.mark.parametrize("imported, own", [(USES, ""), ("", USES)])
def test_a_morphism_that_a_similar_proof_names_comes_in_a_list_of_its_own(tmp_path, imported, own):
    compile_module(tmp_path, "Maps", BUNDLED + imported)
    text = f"import Mallet\nimport Maps\n{own}{ASKS}"
    definitions, theorems = (m.text for m in run_lean(text, LEAN_PATH=search_path(tmp_path)) if m.severity != "warning")
    assert definitions.startswith("[shift") and "pair" not in definitions and "acts" not in definitions
    assert "Map.fine" in theorems and "shift" not in theorems.split()


def test_grind_gains_from_it():
    assert (
        complaints(run_lean(f"import Mallet\n{LIBRARY}example (h : Big n) : Big (n + 1) := by grind +suggestions"))
        == []
    )


def test_a_first_call_works_while_the_index_is_made(empty_cache):
    messages = run_lean(f"import Mallet\n{LIBRARY}example (h : Big n) : Big (n + 1) := by hammer")
    assert complaints(messages) == []
    assert "Big.succ" in messages[-1].script or "h.succ" in messages[-1].script


def test_what_only_generated_code_cites_is_not_suggested():
    types = "inductive Colour | red | green | blue deriving DecidableEq\n"
    types += "def Colour.next : Colour → Colour | red => green | green => blue | blue => red\n"
    types += "set_option Elab.async false\ntheorem red_ne : Colour.red ≠ .green := by simp\n"
    types += "theorem next_ne (c : Colour) : c.next ≠ c := by cases c <;> (intro h; cases h)\n"
    names = suggested(f"import Mallet\n{types}example (c : Colour) : c.next.next ≠ c := by\n  suggestions\n  sorry")
    assert "next_ne" in names and not [name for name in names if "noConfusion" in name or "ctorIdx" in name]
