"""Fitting the priorities of the search, and using the fit."""

import json
import math

import pytest

from mallet.bench.results import Attempt
from mallet.index.split import bucket_of
from mallet.select.learned import LearnedProofs
from mallet.train.priorities import Correction, Priorities, fit
from tests.lean import complaints, run_lean, scripts
from tests.toy import mallet


def runs(rule, count, won, *features, millis=10):
    values = dict.fromkeys(["bias", *features], 1.0)
    return [Attempt(rule=rule, prior=0.0, features=values, millis=millis, won=won)] * count


def test_a_fit_follows_much_evidence_and_keeps_the_prior_on_little():
    often = runs("often", 900, True, "iff") + runs("often", 100, False, "iff") + runs("often", 1000, False, "or")
    rules = fit(often + runs("seldom", 1, True) + runs("unknown", 50, None, millis=7)).rules
    weights = rules["often"].weights
    assert weights["bias"] + weights["iff"] == pytest.approx(math.log(9), abs=0.4)
    assert weights["bias"] + weights["or"] < -3
    assert 0 < rules["seldom"].weights["bias"] < 0.3 and rules["seldom"].millis is None
    assert rules["often"].millis == 10
    assert rules["unknown"] == Correction(weights={}, millis=None, runs=0, wins=0)


def test_priorities_are_fitted_on_the_train_bucket_and_lean_reads_them(library, tmp_path):
    printed = mallet("train", "schedule", "Toy", "--out", tmp_path, "--sample", 3, "--source", library, library=library)
    trials = [json.loads(file.read_bytes()) for file in tmp_path.glob("theorems/trials/*.json")]
    assert {bucket_of(trial["name"]) for trial in trials} == {"train"}
    rules = Priorities.model_validate_json((tmp_path / "priorities.json").read_bytes()).rules
    assert sum(rule.wins for rule in rules.values()) >= sum(trial["outcome"] == "proved" for trial in trials) > 0
    text = f"import Mallet\n{printed.splitlines()[-1]}\nexample : 1 = 1 := by hammer"
    assert len(scripts(run_lean(text))) == 1


def test_the_proofs_of_a_fit_are_stored_only_if_that_is_asked_for(library, empty_cache, tmp_path):
    command = ["train", "schedule", "Toy", "--sample", 2, "--source", library]
    mallet(*command, "--out", tmp_path / "plain", library=library)
    assert LearnedProofs(empty_cache).everything() == []
    mallet(*command, "--out", tmp_path / "learning", "--learn", library=library)
    proofs = LearnedProofs(empty_cache).everything()
    assert proofs and all(proof.place.file.endswith("Toy.lean") and proof.premises for proof in proofs)


@pytest.mark.usefixtures("cache")
def test_the_priorities_decide_what_runs_first(tmp_path):
    calls = ""
    for rule in ("grind", "omega"):
        favoured = Priorities(rules={rule: Correction(weights={"bias": 9}, millis=0, runs=0, wins=0)})
        (path := tmp_path / f"{rule} first.json").write_text(favoured.model_dump_json(), encoding="utf-8-sig")
        calls += f'set_option mallet.priorities "{path}"\nexample (n : Nat) : n < n + 1 := by hammer (threads := 1)\n'
    messages = run_lean(f'import Mallet\n{calls}set_option mallet.priorities "absent"\nexample : True := by hammer')
    assert scripts(messages) == ["grind", "omega"]
    assert "mallet train schedule" in complaints(messages)[0]
