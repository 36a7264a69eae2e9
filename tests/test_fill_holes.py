"""`mallet fill` exits with 0 only if the file then compiles with no hole."""

import json
import os

import pytest

from tests.lean import complaints, run_lean
from tests.test_fill import fill

pytestmark = pytest.mark.usefixtures("cache")

EASY = "example : 1 = 1 := sorry\n"
LATER = 'macro "later" : tactic => `(tactic| sorry)\n'
REFUSED = {
    "Unparsed": (b"theorem unparsed : True :=", "line 1"),
    "Swallowed": (b"/- never closed\n" + EASY.encode(), "unterminated comment"),
    "Mistyped": (b"example : False := trivial", "line 1"),
    "Wide": (EASY.encode("utf-16"), "UTF-16"),
    "WideUnmarked": (EASY.encode("utf-16-le"), "UTF-16"),
    "Latin": (f"-- é\n{EASY}".encode("latin-1"), "UTF-8"),
    "Returns": (f"-- A remark\n{EASY}".replace("\n", "\r").encode(), "CR alone"),
}
HIDDEN = f"""{LATER}theorem by_macro : 1 = 1 := by later
example : 1 = 1 := by stop rfl
theorem by_axiom : False := sorryAx _ false
#guard_msgs (drop warning) in example : False := by later
set_option warn.sorry false
example : False := by later
def endless (n : Nat) : Nat := endless (n + 1) decreasing_by later
example : 2 = 2 := by admit
"""


def report_on(file, text):
    file.write_bytes(text.encode())
    done = fill("--write", "--json", file, cwd=file.parent)
    (report,) = json.loads(done.stdout)["files"]
    assert report["error"] is None
    return done.returncode, [(hole["line"], hole["status"]) for hole in report["holes"]]


def test_a_file_that_lean_refuses_is_an_error_that_names_the_cause(tmp_path):
    for name, (content, _) in REFUSED.items():
        (tmp_path / f"{name}.lean").write_bytes(content)
    done = fill("--write", "--json", ".", cwd=tmp_path)
    errors = {report["file"]: report["error"] for report in json.loads(done.stdout)["files"]}
    assert done.returncode == 2
    for name, (content, cause) in REFUSED.items():
        assert cause in errors[f"{name}.lean"] and (tmp_path / f"{name}.lean").read_bytes() == content


def test_a_path_that_is_not_utf_8_is_refused(tmp_path):
    (tmp_path / os.fsdecode(b"Caf\xe9.lean")).write_text(EASY)
    done = fill("--json", ".", cwd=tmp_path)
    assert done.returncode == 2 and b"Rename it" in done.stderr


def test_every_way_of_leaving_a_hole_counts(tmp_path):
    left = [(line, "skipped") for line in (2, 3, 4, 5, 7, 8)]
    assert report_on(tmp_path / "Hidden.lean", HIDDEN) == (1, [*left, (9, "proved")])
    assert "admit" not in (tmp_path / "Hidden.lean").read_text()


def test_a_lakefile_that_silences_the_warning_hides_no_hole(tmp_path):
    (tmp_path / "lakefile.toml").write_text(
        'name = "quiet"\n[leanOptions]\nwarn.sorry = false\n[[lean_lib]]\nname = "Quiet"\n'
    )
    assert report_on(tmp_path / "Quiet.lean", "example : False := by stop rfl") == (1, [(1, "skipped")])


def test_a_sorry_with_no_goal_or_no_proof_costs_no_other(tmp_path):
    text = f"""set_option warningAsError true
structure Positive where
  value : Nat
  proof : 0 < value := by sorry
example : 1 = 1 := by first | rfl | sorry
example (n : Nat) : n < 2 := sorry
{EASY}"""
    file = tmp_path / "Default.lean"
    assert report_on(file, text) == (1, [(4, "skipped"), (5, "skipped"), (6, "failed"), (7, "proved")])
    assert file.read_text().count("sorry") == 3


def test_after_exit_0_lean_has_no_complaint(tmp_path):
    assert report_on(file := tmp_path / "Marked.lean", f"\ufeff{EASY}") == (0, [(1, "proved")])
    assert complaints(run_lean(file.read_text(encoding="utf-8"))) == []


def test_a_theorem_is_elaborated_no_more_often_for_having_more_sorries(tmp_path):
    tally = f'  run_tac IO.FS.withFile "{tmp_path / "tally"}" .append (·.putStr "I")\n'
    steps = "".join(f"  have : {n} = {n} := sorry\n" for n in range(8))
    # The last script is left out, because the file counts on its hole.
    guarded = "/-- warning: declaration uses `sorry` -/\n#guard_msgs in example : True := sorry\n"
    text = f"import Lean.Elab.Tactic.BuiltinTactic\nexample : True := by\n{tally}{steps}  trivial\n"
    assert report_on(tmp_path / "Many.lean", text)[0] == 0
    # To read it, to catch its goals, and to check it.
    assert (tmp_path / "tally").read_text() == "III"
    status, holes = report_on(tmp_path / "Guarded.lean", EASY + guarded + EASY)
    assert (status, holes) == (1, [(1, "proved"), (3, "failed"), (4, "proved")])
