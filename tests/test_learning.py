"""Earlier proofs vote for their premises. k-NN shows that most plainly."""

import json
import sqlite3
from contextlib import closing

import pytest

from mallet import doctor
from mallet.errors import MalletError
from mallet.select.learned import FoundProof, LearnedProofs, Place
from tests import toy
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


def store_two_proofs(cache):
    learned = LearnedProofs(cache)
    for line, goal in ((1, 123456), (2, 654321)):
        place = Place(file="Base.lean", module="Base", line=line)
        learned.add(FoundProof(place=place, imports=["Init"], goal=[goal], premises=["p"], keys=[line]))
    return learned


def test_a_damaged_proof_stops_no_call_and_the_doctor_saves_the_others(empty_cache, tmp_path):
    empty_cache.mkdir()
    learned = store_two_proofs(empty_cache)
    learned.path.write_bytes(damaged := learned.path.read_bytes().replace(b"[123456]", b"[123x56]"))
    text = "prelude\nimport Mallet\nimport Init.Prelude\naxiom own : True\nexample : True := by suggestions; exact own"
    assert complaints(run_lean(text, MALLET_LEARN="1")) == []
    with pytest.MonkeyPatch.context() as patch:
        # The provers take long to check.
        patch.setattr(doctor, "SLICES", {})
        printed = toy.mallet("doctor", library=tmp_path, fails=True)
    assert "PROBLEM  learned proofs" in printed and printed.count("PROBLEM") == 1
    assert [proof.goal for proof in learned.everything()] == [[654321]] and doctor.check_learned() == "1 whole"
    assert [file.read_bytes() for file in empty_cache.glob("*.damaged-*")] == [damaged]


def test_no_damaged_byte_raises_where_proofs_vote_or_hides_a_lost_proof_from_the_doctor(empty_cache):
    def voters():
        return learned.facts(learned.before(Place(file="User.lean", module="User", line=1)))

    empty_cache.mkdir()
    learned = store_two_proofs(empty_cache)
    whole, found = learned.path.read_bytes(), 0
    for place in (place for place, byte in enumerate(whole) if byte):
        learned.path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x40]) + whole[place + 1 :])
        before = voters()
        try:
            doctor.check_learned()
            assert len(before) == 2, place
        except MalletError:
            found += 1
            assert doctor.check_learned() == f"{len(voters())} whole", place
    assert found > 100
