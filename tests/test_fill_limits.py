"""`mallet fill` for CI: named declarations, a total time, the tactic's options, and a line for each hole."""

import pytest

from mallet.api import Project
from mallet.api.editing.fill import Filler
from mallet.api.editing.run import Run
from tests.test_api import ENDLESS
from tests.test_fill import fill

pytestmark = pytest.mark.usefixtures("cache")

TEXT = """def size : List Nat → Nat
  | [] => 0
  | _ :: l => size l + 1
namespace Mine
theorem easy : 1 = 1 := sorry
private theorem hard (l : List Nat) : size l = l.length := sorry
theorem not_easy : 2 = 2 := sorry
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "Some.lean").write_text(TEXT, encoding="utf-8")
    return tmp_path / "Some.lean"


def test_only_the_named_are_tried_with_the_options_given_and_each_gets_a_line(file):
    options = ["-o", "schedule=rfl", "-o", "timeout=3"]
    done = fill("--only", "easy", "--only", "Mine.hard", *options, "--write", ".", cwd=file.parent)
    easy, hard, summary = done.stderr.decode().splitlines()
    assert (done.returncode, summary) == (1, "Proved 1 of 2 sorries. Files written: 1.")
    assert easy == "mallet: Some.lean:5:24: Mine.easy: Proved." and "6:59: Mine.hard: `hammer` found no proof" in hard
    assert file.read_text(encoding="utf-8").endswith(TEXT[TEXT.index("private") :])


@pytest.mark.parametrize(
    ("argument", "advice"),
    [("--only=asy", b"do not declare `asy`"), ("-oprover=false", b"no option `prover`"), ("-oprovers", b"NAME=VALUE")],
)
def test_a_wrong_name_or_option_is_an_error(file, argument, advice):
    done = fill(argument, ".", cwd=file.parent)
    assert (done.returncode, done.stdout) == (2, b"") and advice in done.stderr


def test_what_is_found_within_the_total_time_is_kept(file, monkeypatch):
    def run_out_after_one(done, total):
        if done == 1:
            monkeypatch.setattr(run.deadline, "is_set", lambda: True)

    run = Run(write=True)
    with Project(file.parent) as project:
        first, second = (Filler(project, run).edit(file, run_out_after_one) for _ in range(2))
    assert [hole.status for hole in first.holes] == ["proved", "cancelled", "cancelled"] and not second.tried
    assert file.read_text(encoding="utf-8").count("sorry") == 2


def test_the_total_time_ends_a_search(file):
    file.write_text(f"example : {ENDLESS.text} := sorry", encoding="utf-8")
    done = fill("--timeout=3600", "--total-time=2", ".", cwd=file.parent)
    assert done.returncode == 1 and b"The total time ran out" in done.stderr
