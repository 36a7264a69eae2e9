"""`mallet fill`, in a project that neither requires nor imports Mallet."""

import json
import shutil
import stat
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mallet.api import Project
from mallet.api.editing.edits import splice
from mallet.api.editing.fill import Filler
from mallet.api.editing.run import Run

pytestmark = pytest.mark.usefixtures("cache")

HOLES = """\ufeffimport Mine.Base
/- sorry, «é» -/
def text := "sorry\u2028" -- sorry
macro "later" : tactic => `(tactic| sorry)

theorem by_tactic (l : List Nat) : size l = l.length := by
  sorry
theorem by_term (a b : Nat) (h : a ∣ b) (k : b ∣ a) : a = b := sorry -- 𝔸
example (𝔸 : Nat) : 𝔸 ≤ 𝔸 + 1 ∧ 0 + 𝔸 = 𝔸 := ⟨sorry, sorry⟩
example (p q : Prop) (h : p) (l : List Nat) : (q → p) ∧ size l = l.length := by constructor <;> sorry
def number : Nat := sorry
example (n : Nat) : n < 2 := by sorry""".replace("\n", "\r\n")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my project")
    shutil.copy(Path(__file__).parents[1] / "lean-toolchain", folder)
    (folder / "lakefile.toml").write_text(
        'name = "mine"\n[leanOptions]\nautoImplicit = false\n[[lean_lib]]\nname = "Mine"\n'
    )
    (folder / "Mine").mkdir()
    (folder / "Mine/Base.lean").write_text(
        "def size : List Nat → Nat\n  | [] => 0\n  | _ :: l => size l + 1\n", "utf-8"
    )
    return folder


def fill(*arguments, cwd):
    return subprocess.run(["mallet", "fill", *arguments], cwd=cwd, capture_output=True, check=False)


def test_it_changes_the_sorries_and_nothing_else(project):
    file = project / "Mine/Holes.lean"
    file.write_bytes(HOLES.encode())
    file.chmod(0o640)
    done = fill("--write", "--json", "Mine/Holes.lean", cwd=project)
    (report,) = json.loads(done.stdout)["files"]
    assert (done.returncode, report["error"], report["written"]) == (1, None, True), report
    assert [hole["status"] for hole in report["holes"]] == ["proved"] * 5 + ["skipped", "failed"]
    assert "false for n := 2" in report["holes"][-1]["message"]
    after = file.read_bytes().decode()
    # Lean refuses a byte order mark.
    assert after.startswith(HOLES[1 : HOLES.index("  sorry")]) and after.endswith(
        HOLES[HOLES.index("\r\ndef number") :]
    )
    assert after.count("sorry") == HOLES.count("sorry") - 5 and "\n" not in after.replace("\r\n", "")
    assert " -- 𝔸\r\n" in after and "⟨(by " in after and stat.S_IMODE(file.stat().st_mode) == 0o640


def test_without_write_it_prints_a_patch_in_any_locale(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    (file := tmp_path / "a file.lean").write_bytes(text := "example : 1 = 1 := by -- é\r\n  sorry".encode())
    (tmp_path / ".lake").mkdir()
    (tmp_path / ".lake/Other.lean").write_bytes(text)
    done = fill(".", cwd=tmp_path)
    assert done.returncode == 0 and file.read_bytes() == text
    subprocess.run(["git", "apply", "-p0"], input=done.stdout, cwd=tmp_path, check=True)
    assert file.read_bytes() == text.replace(b"sorry", b"rfl")
    assert b"Other" not in done.stdout and b"a file.lean:2:2: Proved." in done.stderr


def test_a_file_that_does_not_compile_with_the_projects_options_is_left(project):
    (file := project / "Mine/Broken.lean").write_text(
        text := "example : 1 = 1 := sorry\nexample : n + 0 = n + 0 := rfl\n"
    )
    done = fill("--write", file, cwd=project.parent)
    assert done.returncode == 2 and b"does not compile" in done.stderr and b"line 2" in done.stderr
    assert file.read_text() == text


def test_a_file_that_is_edited_meanwhile_is_left(tmp_path):
    def edit(done, total):
        if done == total:
            file.write_text("-- mine")

    (file := tmp_path / "Edited.lean").write_text("example : 1 = 1 := sorry")
    with Project(tmp_path) as own:
        report = Filler(own, Run(write=True)).edit(file, edit)
    assert "changed meanwhile" in report.error and file.read_text() == "-- mine"


def test_another_lean_is_refused_by_name_and_costs_no_other_project(tmp_path):
    (tmp_path / "lakefile.toml").write_text('name = "old"')
    (tmp_path / "lean-toolchain").write_text("leanprover/lean4:v4.9.0\r\n")
    (tmp_path / "Old.lean").write_text("example : True := sorry")
    (other := tmp_path / "other").mkdir()
    (other / "lakefile.toml").write_text('name = "new"')
    (other / "New.lean").write_text("example : True := sorry")
    done = fill(".", cwd=tmp_path)
    assert done.returncode == 2 and b"supports Lean 4.33.0" in done.stderr and b"4.9.0" in done.stderr
    assert b"New.lean" in done.stdout


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.text("a𝔸 \n\r\u2028\x0c"), min_size=2, max_size=5), st.booleans())
def test_splicing_keeps_all_around_the_sorries(pieces, has_mark):
    heads = ["sorry".join(pieces[:count]) for count in range(1, len(pieces))]
    scripts = {(head.count("\n") + 1, len(head.rpartition("\n")[2])): "X\nY" for head in heads}
    mark = "\ufeff" * has_mark
    filled = splice(mark + "sorry".join(pieces), scripts).removeprefix(mark)
    *parts, last = filled.split("Y")
    assert [part.partition("X")[0] for part in parts] + [last] == pieces
    columns = {letter: [line.index(letter) for line in filled.split("\n") if letter in line] for letter in "XY"}
    assert columns["X"] == columns["Y"]
