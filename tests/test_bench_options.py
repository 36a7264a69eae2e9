"""What `mallet bench` measures is what its command line says."""

import json

import pytest

from tests.lean import compile_module
from tests.test_bench import trials_in
from tests.test_privacy import listening
from tests.toy import mallet

TEXT = """prelude
import Init.Tactics
axiom A : Prop
axiom B : Prop
axiom C : Prop
axiom ab : A → B
axiom bc : B → C
theorem both (a : A) : C := by
  have b := ab a
  exact bc b
theorem single : A → B := fun a => by exact ab a
"""
PLAIN = ["--no-hammer", "--tactic", "assumption"]


@pytest.fixture
def bench(cache, tmp_path):
    compile_module(tmp_path, "Chain", TEXT)
    (names := tmp_path / "names.jsonl").write_text('{"name": "both"}')
    command = ["bench", "Chain", "--source", tmp_path, "--names", names, "--out", tmp_path / "out"]
    return lambda *more, **rest: mallet(*command, *more, library=tmp_path, **rest)


def test_the_users_own_model_and_server_are_not_asked(bench, tmp_path):
    with listening() as (url, seen):
        bench("-s", "shipped", "--seconds", 60, MALLET_MODEL=url, MALLET_SERVER=url)
    (trial,) = trials_in(tmp_path / "out").values()
    assert trial["outcome"] == "proved" and not seen


def test_the_truth_of_a_state_is_that_of_its_own_proof(bench, tmp_path):
    bench("--states", *PLAIN)
    (trial,) = trials_in(tmp_path / "out").values()
    assert "b : B" in trial["goal"] and trial["premises"] == 1


def test_a_state_may_be_the_first_of_its_proof(bench, tmp_path):
    (tmp_path / "names.jsonl").write_text('{"name": "single"}')
    bench("--anywhere", *PLAIN)
    (trial,) = trials_in(tmp_path / "out").values()
    assert trial["goal"] == "a : A\n⊢ B"


def test_a_run_of_another_build_opens_but_is_not_resumed(bench, tmp_path):
    assert "another build" not in bench(*PLAIN) + bench(*PLAIN)
    (file,) = tmp_path.glob("out/trials/*.json")
    file.write_text(json.dumps(json.loads(file.read_bytes()) | {"build": "0.1.0-other"}))
    printed = bench(*PLAIN)
    assert "another build" in printed and "1 goals" in printed
    assert "another --out" in bench(*PLAIN, "--tactic", "rfl", fails=True)
    assert len(trials_in(tmp_path / "out")) == 1


def test_problems_with_no_name_are_tried_too(cache, tmp_path):
    statements = [
        "example (h : False) : False",
        "/-- An example. -/\nprivate theorem t: False",
        "instance : Inhabited Nat",
    ]
    context = {"srcContext": "namespace Mine\n", "theoremName": None, "module": None, "proofMetadata": None}
    rows = [json.dumps(context | {"theoremStatement": statement}) for statement in statements]
    (problems := tmp_path / "problems.jsonl").write_text("\n".join(rows))
    printed = mallet("bench", "--problems", problems, "--out", tmp_path / "out", *PLAIN, library=tmp_path)
    assert sorted(trial["outcome"] for trial in trials_in(tmp_path / "out").values()) == ["no proof", "proved"]
    assert "Left out" in printed and "Inhabited Nat" in printed
