"""A script of several lines is indented as a person would, and still compiles."""

from mallet.api import Project
from mallet.api.editing.edits import splice
from tests.lean import complaints, run_lean

BEFORE = """theorem by_term (n : Nat) :
    n = n := sorry
example : 1 = 1 := by sorry -- kept
example (n : Nat) : n = n ∧ n = n := by
  constructor
  · have long_name : n = n := by admit
    sorry
  · cases n with
    | zero => sorry
    | succ n => exact id sorry
example (a b : Nat) : a + b = a + b :=
  calc a + b = a + b := by sorry
             _ = _ := rfl
example : 1 = 1 := by have : 2 = 2 := by sorry
                      sorry
"""
AFTER = """theorem by_term (n : Nat) :
    n = n := by
  skip
  rfl
example : 1 = 1 := by
  skip
  rfl -- kept
example (n : Nat) : n = n ∧ n = n := by
  constructor
  · have long_name : n = n := by
      skip
      rfl
    skip
    rfl
  · cases n with
    | zero =>
      skip
      rfl
    | succ n => exact id (by
      skip
      rfl)
example (a b : Nat) : a + b = a + b :=
  calc a + b = a + b := by
               skip
               rfl
             _ = _ := rfl
example : 1 = 1 := by have : 2 = 2 := by
                        skip
                        rfl
                      skip
                      rfl
"""


def two_steps(script):
    """In the brackets that `script` has. What `hammer` finds may be one line or several."""
    opening = next(word for word in ("by ", "(by ", "") if script.startswith(word))
    return f"{opening}skip\n{' ' * len(opening)}rfl{')' * opening.startswith('(')}"


def test_a_block_begins_on_a_line_of_its_own(tmp_path, cache):
    (tmp_path / "Blocks.lean").write_text(BEFORE, encoding="utf-8")
    with Project(tmp_path) as project:
        results = {(r.goal.line, r.goal.column): r for r in project.prove_all(project.sorries("Blocks.lean"))}
    scripts = {place: two_steps(result.script) for place, result in results.items()}
    assert splice(BEFORE, scripts, {place: result.indent for place, result in results.items()}) == AFTER
    assert not [line for line in complaints(run_lean(AFTER)) if "unused" not in line]
