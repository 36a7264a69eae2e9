"""Earlier proofs vote for their premises. k-NN shows that most plainly."""

import json
import sqlite3
from contextlib import closing

import pytest

from mallet.select.learned import FoundProof, LearnedProofs, Place
from tests.lean import complaints, run_lean, scripts, suggested

# Nothing in the statement of `secret` points to `Shown`.
LIBRARY = """import Mallet
set_option mallet.model "knn"
opaque Hidden : Prop
def Shown (_ : Nat) : Prop := Hidden
axiom secret : Hidden
"""
GOAL = "example : Shown 2 := by\n  suggestions\n  sorry\n"
HAMMERED = "example : Shown 1 := by hammer [secret]\n"


@pytest.mark.usefixtures("cache")
def test_a_finished_proof_above_counts_at_once():
    assert "secret" not in suggested(f"{LIBRARY}axiom one : Shown 1\n{GOAL}")
    assert "secret" in suggested(f"{LIBRARY}set_option Elab.async false\ntheorem one : Shown 1 := secret\n{GOAL}")


def test_a_proof_that_hammer_found_counts_below_it_unless_that_is_turned_off(cache):
    def stored():
        with closing(sqlite3.connect(LearnedProofs(cache).path)) as database:
            return [(line, json.loads(names)) for line, names in database.execute("select line, premises from proofs")]

    def proves_with_secret(text, learn):
        messages = run_lean(text, MALLET_LEARN=learn)
        return complaints(messages) == [] and "secret" in scripts(messages)[0]

    below = f"{LIBRARY}\n\n{GOAL}"
    assert proves_with_secret(LIBRARY + HAMMERED, learn="0")
    assert not LearnedProofs(cache).path.exists() and "secret" not in suggested(below, MALLET_LEARN="1")
    assert proves_with_secret(LIBRARY + "\n" + HAMMERED, learn="1")
    ((line, premises),) = stored()
    assert line == LIBRARY.count("\n") + 2 and "secret" in premises
    assert "secret" in suggested(below, MALLET_LEARN="1")
    assert "secret" not in suggested(below, MALLET_LEARN="0")
    assert "secret" not in suggested(LIBRARY + GOAL, MALLET_LEARN="1")


def test_a_proof_votes_only_where_it_could_have_been_known(tmp_path):
    def learn(module, line, goal, imports=()):
        place = Place(file=f"{module}.lean", module=module, line=line)
        learned.add(FoundProof(place=place, imports=list(imports), goal=[goal], premises=["p"], keys=[line]))

    def voters(module, line):
        ids = learned.before(Place(file=f"{module}.lean", module=module, line=line))
        return sorted((fact.features[0], fact.premises[0]) for fact in LearnedProofs(tmp_path).facts(ids).values())

    learned = LearnedProofs(tmp_path)
    learn("Base", 10, goal=1)
    learn("User", 5, goal=2, imports=["Base"])
    assert voters("Base", 10) == [] and voters("Base", 11) == voters("User", 5) == [(1, 10)]
    assert voters("User", 6) == voters("Bas", 1) == [(1, 10), (2, 5)]
    # The same goal, proved again after an edit, votes once.
    learn("Base", 20, goal=1)
    assert voters("Base", 11) == [] and voters("Base", 21) == [(1, 20)]
