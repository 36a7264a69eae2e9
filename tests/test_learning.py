"""Earlier proofs vote for their premises. k-NN shows that most plainly."""

import pytest

from tests.lean import complaints, run_lean, suggested

pytestmark = pytest.mark.usefixtures("cache")

# Nothing in the statement of `secret` points to `Shown`.
LIBRARY = """import Mallet
set_option mallet.model "knn"
opaque Hidden : Prop
def Shown (_ : Nat) : Prop := Hidden
axiom secret : Hidden
"""
GOAL = "example : Shown 2 := by\n  suggestions\n  sorry\n"
HAMMERED = "example : Shown 1 := by hammer [secret]\n"


def test_a_finished_proof_above_counts_at_once():
    assert "secret" not in suggested(f"{LIBRARY}axiom one : Shown 1\n{GOAL}")
    assert "secret" in suggested(f"{LIBRARY}set_option Elab.async false\ntheorem one : Shown 1 := secret\n{GOAL}")


def test_a_proof_that_hammer_found_counts_below_it_unless_that_is_turned_off():
    below = f"{LIBRARY}\n\n{GOAL}"
    assert not any("error" in line for line in complaints(run_lean(LIBRARY + HAMMERED, MALLET_LEARN="0")))
    assert "secret" not in suggested(below, MALLET_LEARN="1")
    run_lean(LIBRARY + "\n" + HAMMERED, MALLET_LEARN="1")
    assert "secret" in suggested(below, MALLET_LEARN="1")
    assert "secret" not in suggested(below, MALLET_LEARN="0")
    assert "secret" not in suggested(LIBRARY + GOAL, MALLET_LEARN="1")
