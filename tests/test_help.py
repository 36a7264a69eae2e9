"""What `hammer` says when it fails, and the commands that look after it."""

import os
import subprocess
import time

import pytest

from mallet.service.engine import launch
from tests.lean import complaints, run_lean

FALSE_GOALS = {
    "(a b : Nat) (h : 0 < b) : a - b + b = a": "false for a := 0, b := 1.",
    "{α : Type u} (l : List α) : l.reverse = l": "false for α := Nat, l := [",
    "(a : Int) : a * a ≤ a": "false for a := -1.",
    "(p q : Prop) (h : p ∨ q) : p": "false for p := False, q := True.",
    "(f : Nat → Nat) (n : Nat) : f n ≤ n": "false for f := fun ",
    "(t : Tree) : t.mirror = t": "false for t := ",
    "(i : Fin 3) : i.val < 2": "false for i := ",
    ": 2 + 2 = 5": "The goal is false.",
}
TREES = """import Mallet
inductive Tree | leaf | node (left right : Tree) deriving DecidableEq
def Tree.mirror : Tree → Tree | leaf => leaf | node l r => node r.mirror l.mirror
opaque P : Nat → Prop
"""


def mallet(*arguments, **environment):
    done = subprocess.run(["mallet", *arguments], env=os.environ | environment, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def test_a_false_goal_gets_a_counterexample(cache):
    text = "".join(f'example {goal} := by hammer (schedule := "counterexample")\n' for goal in FALSE_GOALS)
    for expected, error in zip(FALSE_GOALS.values(), complaints(run_lean(TREES + text)), strict=True):
        assert expected in error


def test_there_is_none_unless_every_hypothesis_holds(cache):
    goals = ["(n : Nat) (h : 100 < n) : 5 < n", "(n : Nat) (h : ∀ k, k < n) : n = 7", "(n : Nat) (h : P n) : n = 1"]
    text = "".join(f'example {goal} := by hammer (schedule := "counterexample") (timeout := 1)\n' for goal in goals)
    messages = run_lean(TREES + text)
    assert len(messages) == 3 and not any("is false" in message.text for message in messages)


@pytest.mark.usefixtures("cache")
def test_the_doctor_passes_a_sound_machine_and_names_a_cure(tmp_path):
    status, printed = mallet("doctor")
    assert status == 0 and "ok       z3: proves" in printed and "ok       e: proves" in printed
    (tmp_path / "a file").touch()
    status, printed = mallet("doctor", MALLET_CACHE=str(tmp_path / "a file"), MALLET_MODEL="absent.json")
    assert status == 1 and "Set MALLET_CACHE" in printed and "There is no model absent.json" in printed


def test_pruning_keeps_what_is_in_use_and_what_cannot_be_made_again(empty_cache):
    old, new, learned = (empty_cache / name for name in ("index-1/old.facts", "index-1/new.facts", "learned-1.sqlite"))
    old.parent.mkdir(parents=True)
    for file in (old, new, learned):
        file.write_bytes(bytes(1 << 20))
    for file in (old, learned):
        os.utime(file, (time.time() - 40 * 24 * 3600,) * 2)
    assert "2.0 MiB" in mallet("cache")[1]
    assert mallet("cache", "prune") == (0, "Freed 1.0 MiB.\n")
    assert [file.exists() for file in (old, new, learned)] == [False, True, True]


def test_an_engine_of_another_version_is_left_to_its_own_projects(empty_cache, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import mallet\nmallet.__version__ = '9.9'")
    other = {"PYTHONPATH": os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])}
    assert mallet("engine", "start", **other)[0] == 0
    try:
        text = "prelude\nimport Mallet\nimport Init.Prelude\nexample : True := by suggestions; trivial"
        assert complaints(run_lean(text)) == []
        assert f"process {launch.find(empty_cache).pid}." not in mallet("engine", "status", **other)[1]
    finally:
        assert mallet("engine", "stop", **other) == (0, "Stopped.\n")
