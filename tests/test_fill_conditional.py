"""A proof that rests on `sorry` is not a proof, unless that `sorry` has just been filled."""

import json

import pytest

from mallet.api import Position, Project
from tests.test_fill import fill

pytestmark = pytest.mark.usefixtures("cache")

# After a conditional proof, the search for a clean one takes all the time that is left.
SECONDS = "5"
# One of its holes can be filled, and that must not vouch for the other.
HASTY = """opaque Big : Nat → Prop
theorem hasty (n : Nat) : Big n := by
  have : 1 = 1 := sorry
  exact absurd (sorry : n < n) (Nat.lt_irrefl n)
example : Big 7 := sorry
"""
# Only the lemma knows the witness.
CLAIM = f"∃ n : Nat, n * n * n % 1000003 = {123456**3 % 1000003}"
LEMMA = f"theorem root : {CLAIM} := ⟨123456, sorry⟩\n"
USE = f"example : {CLAIM} := sorry\n"


def outcome(*arguments, cwd):
    done = fill("--json", "--timeout", SECONDS, *arguments, cwd=cwd)
    reports = json.loads(done.stdout)["files"]
    assert [report["error"] for report in reports] == [None] * len(reports)
    return done.returncode, [[hole["status"], *hole["lemmas"]] for report in reports for hole in report["holes"]]


def test_a_conditional_proof_is_shown_and_not_written_unless_that_is_asked_for(tmp_path):
    (file := tmp_path / "Hasty.lean").write_text(HASTY, encoding="utf-8")
    done = fill("--write", "--timeout", SECONDS, file, cwd=tmp_path)
    assert done.returncode == 1 and b"5:19: There is only a conditional proof. It uses `hasty`" in done.stderr
    assert file.read_bytes().endswith(b"7 := sorry\n") and file.read_bytes().count(b"sorry") == 2
    assert outcome("--write", "--conditional", file, cwd=tmp_path) == (1, [["failed"], ["proved"]])
    assert b"hasty" in file.read_bytes().partition(b"example")[2]


def test_the_api_gives_it_a_status_of_its_own(tmp_path):
    (tmp_path / "Hasty.lean").write_text(HASTY, encoding="utf-8")
    with Project(tmp_path) as project:
        result = project.prove(goal := Position("Hasty.lean", 5), int(SECONDS))
        assert (result.status, result.lemmas) == ("conditional", ("hasty",)) and "hasty" in result.script
        assert project.prove(goal, options={"conditional": True}).status == "proved"


def test_a_lemma_just_proved_is_clean_in_its_file_and_in_those_that_import_it(tmp_path):
    (tmp_path / "lakefile.toml").write_text('name = "mine"\n[[lean_lib]]\nname = "Mine"\n')
    (tmp_path / "Mine").mkdir()
    (tmp_path / "Mine/Root.lean").write_text(f"{LEMMA}private {LEMMA.replace('root', 'own')}{USE}", encoding="utf-8")
    (tmp_path / "Mine/Later.lean").write_text(f"import Mine.Root\n{USE}", encoding="utf-8")
    assert outcome(".", cwd=tmp_path) == (0, [["proved"]] * 4)


def test_a_proof_becomes_conditional_when_the_script_of_its_lemma_is_left_out(tmp_path):
    text = f"/-- warning: declaration uses `sorry` -/\n#guard_msgs in {LEMMA}{USE}"
    (file := tmp_path / "Guarded.lean").write_text(text, encoding="utf-8")
    assert outcome("--write", file, cwd=tmp_path) == (1, [["failed"], ["conditional", "root"]])
    assert file.read_text(encoding="utf-8") == text
