"""Fitting the model of the search, and using the fit."""

import json
import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.special import expit

from mallet.bench.results import Choice, Fork, Item, SearchLog, Verdict
from mallet.bench.theorems import of_file
from mallet.index.split import bucket_of
from mallet.lean.sources import Sources
from mallet.select.learned import LearnedProofs
from mallet.train.priorities import fit
from mallet.train.rounds import SHIPPED, read_priorities
from tests.lean import complaints, run_lean, scripts
from tests.toy import mallet

RELEASED = Path(__file__).with_name("released") / "priorities.json"


def item(key, closed=False, verdict=None, millis=10):
    outcome = {"closed": closed, "verdict": verdict, "millis": millis, "work": millis, "later": 0}
    return Item(goal=0, key=key, traits={key: 1}, may_close=True, may_open=verdict is not None, **outcome)


def searches(form, items):
    return [SearchLog(goals=[{"bias": 1, form: 1}], items=items, reviews=[], forks=[])] * 20


def predict(weights, traits):
    row = csr_array(np.array([list(traits.values())], np.float32))
    return weights.network(list(traits)).predict(row)[0]


def chances(priorities, *names):
    return expit(predict(priorities.outcomes, dict.fromkeys(["bias", *names], 1)))


def test_a_fit_learns_which_move_suits_which_goal():
    suits = {True: [item("move a", True)] * 8 + [item("move a")] * 2 + [item("move b", millis=200)] * 10}
    suits[False] = [item("move a")] * 10 + [item("move b", True, millis=200)] * 8 + [item("move b", millis=200)] * 2
    logs = searches("iff", suits[True] + [item("move idle")]) + searches("or", suits[False])
    fitted = fit({"toy": logs}, read_priorities(SHIPPED), afresh=True, seed=0)
    for form, good, bad in (("iff", "move a", "move b"), ("or", "move b", "move a")):
        assert chances(fitted, form, good)[0] == pytest.approx(0.8, abs=0.12) and chances(fitted, form, bad)[0] < 0.15
    assert np.exp(predict(fitted.outcomes, {"bias": 1, "or": 1, "move b": 1})[-1]) == pytest.approx(200, rel=0.35)
    assert fitted.budgets["move a"] < 200 < fitted.budgets["move b"]
    assert "move idle" not in fitted.outcomes.inputs


def test_a_step_that_lost_a_race_is_not_held_against_its_rule():
    won, untried, failed = (Verdict(won=won, weight=weight) for won, weight in ((True, 1), (False, 0), (False, 1)))
    items = [item(key, verdict=won) for key in ("move raced", "move beaten")] * 3
    items += [item("move raced", verdict=untried), item("move beaten", verdict=failed)] * 12
    fitted = fit({"toy": searches("iff", items)}, read_priorities(SHIPPED), afresh=True, seed=0)
    assert chances(fitted, "iff", "move raced")[2] > 0.7 > 0.35 > chances(fitted, "iff", "move beaten")[2]


def test_adapting_moves_towards_the_project_and_keeps_the_rest():
    shipped = read_priorities(SHIPPED)
    adapted = fit({"toy": searches("iff", [item("move omega", True)] * 20)}, shipped, afresh=False, seed=0)
    assert chances(adapted, "iff", "move omega")[0] > 0.4 > chances(shipped, "iff", "move omega")[0]
    assert adapted.outcomes.inputs["move z3"] == shipped.outcomes.inputs["move z3"] and adapted.policy == shipped.policy
    assert adapted.budgets["move z3"] == shipped.budgets["move z3"]


def test_the_blind_network_learns_only_from_goals_that_resisted_and_sees_none_of_them():
    def late(key, closed=False):
        return item(key, closed).model_copy(update={"traits": {key: 1, "work here": 1}})

    items = [item("move early", True), late("move early"), late("move late", True), late("move late")] * 5
    blind = fit({"toy": searches("iff", items)}, read_priorities(SHIPPED), afresh=True, seed=0).blind
    early, resisted = (expit(predict(blind, {"bias": 1, key: 1}))[0] for key in ("move early", "move late"))
    assert early < 0.15 and resisted == pytest.approx(0.5, abs=0.12) and "iff" not in blind.inputs


def test_the_policy_learns_which_step_a_proof_takes_where():
    def fork(form, taken):
        def choice(key):
            left = {"bias": 1, "shrank": float(key == taken), "aptness": 1}
            return Choice(traits={key: 1}, goals=[left], taken=key == taken, weight=1)

        return Fork(goal={"bias": 1, form: 1}, choices=[choice("move a"), choice("move b")])

    log = SearchLog(goals=[], items=[], reviews=[], forks=[fork("iff", "move a"), fork("or", "move b")] * 10)
    shipped = read_priorities(SHIPPED)
    fitted = fit({"toy": [log] * 20}, shipped, afresh=True, seed=0)

    def aptness(*names):
        return expit(predict(fitted.policy, dict.fromkeys(["bias", *names], 1)))

    assert min(aptness("iff", "move a")[0], aptness("or", "move b")[0]) > 0.7 > 0.3 > aptness("iff", "move b")[0]
    assert aptness("shrank")[1] > 0.8 > 0.2 > aptness()[1]
    assert "aptness" not in fitted.policy.inputs and (fitted.outcomes, fitted.budgets) == (
        shipped.outcomes,
        shipped.budgets,
    )


def test_a_study_finds_the_steps_that_the_author_took(tmp_path):
    name = next(name for name in ("halves", "parts", "sides") if bucket_of(name) == "train")
    claim = "(f : Nat → Nat) (a b : Nat) (h : f a = b) (k : b ≤ f b) : f a ≤ f b"
    (file := tmp_path / "Own.lean").write_text(f"theorem {name} {claim} := by\n  rw [h]\n  exact k\n", "utf-8")
    mallet("train", "schedule", "--files", file, "--rounds", 0, "--out", tmp_path / "fit", library=tmp_path)
    trials = [json.loads(file.read_bytes()) for file in tmp_path.glob("fit/round-0/trials/*.json")]
    (trial,) = (trial for trial in trials if trial["contender"] == "from the start")
    (fork,) = trial["log"]["forks"]
    taken = [choice["traits"] for choice in fork["choices"] if choice["taken"]]
    assert 0 < len(taken) < len(fork["choices"]) and trial["log"]["items"] == []
    assert {name for traits in taken for name in traits if name.startswith("rule ")} <= {
        "rule rewrite",
        "rule simp",
        "rule subst",
    }


def test_lean_computes_what_python_fitted():
    shipped, chance = read_priorities(SHIPPED).outcomes, random.Random(0)
    traits = {name: chance.randrange(1, 9) / 4 for name in chance.sample(sorted(shipped.inputs), 40)}
    listed = ", ".join(f"({json.dumps(name, ensure_ascii=False)}, {value})" for name, value in traits.items())
    (message,) = run_lean(f"""import Mallet
open Mallet.Search in
#eval do
  let network := (← IO.ofExcept Model.shipped.get).outcomes
  return [Output.closes, .opens, .leads, .cost].map (network.read (network.add {{}} [{listed}, ("unknown", 1)]))
""")
    assert json.loads(message.text) == pytest.approx(predict(shipped, traits).tolist(), abs=1e-3)


def test_a_second_round_searches_with_the_first_fit_and_lean_reads_the_last(library, tmp_path):
    command = ["train", "schedule", "Toy", "--out", tmp_path, "--study", 1, "--sample", 2, "--source", library]
    mallet(*command, library=library)
    first = {file: file.stat().st_mtime_ns for file in (tmp_path / "round-1").rglob("*.json")}
    printed = mallet(*command, "--rounds", 2, library=library)
    assert first == {file: file.stat().st_mtime_ns for file in first}
    trials = [json.loads(file.read_bytes()) for file in tmp_path.glob("round-2/trials/*.json")]
    assert {bucket_of(trial["name"]) for trial in trials} == {"train"}
    assert read_priorities(tmp_path / "priorities.json") != read_priorities(tmp_path / "round-1" / "priorities.json")
    text = f"import Mallet\n{printed.splitlines()[-1]}\nexample : 1 = 1 := by hammer"
    assert len(scripts(run_lean(text))) == 1


def test_the_proofs_of_a_fit_are_stored_only_if_that_is_asked_for(library, empty_cache, tmp_path):
    command = ["train", "schedule", "Toy", "--study", 0, "--sample", 2, "--source", library]
    mallet(*command, "--out", tmp_path / "plain", library=library)
    assert LearnedProofs(empty_cache).everything() == []
    mallet(*command, "--out", tmp_path / "learning", "--learn", library=library)
    proofs = LearnedProofs(empty_cache).everything()
    assert proofs and all(proof.place.file.endswith("Toy.lean") and proof.premises for proof in proofs)


@pytest.fixture(scope="module")
def sources():
    return Sources(None, [])


WORDS = st.lists(st.from_regex(r"[A-Z][a-z']{0,4}", fullmatch=True), max_size=3)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(spaces=WORDS, start=st.sampled_from(["", "\ufeff"]), ending=st.sampled_from(["\n", "\r\n"]))
def test_the_theorems_of_a_file_get_their_full_names(sources, tmp_path_factory, spaces, start, ending):
    lines = [f"namespace {space}" for space in spaces]
    lines += ["/- theorem gone", "end -/", "section", "@[simp] protected theorem inner.{u}: True := trivial", "end"]
    lines += ["lemma _root_.top : True := trivial", *(f"end {space}" for space in spaces[::-1]), "theorem last : True"]
    (file := tmp_path_factory.mktemp("my files") / "Some.lean").write_bytes((start + ending.join(lines)).encode())
    names = [theorem.name for theorem in of_file(file, file.parent, sources)]
    assert names == [".".join([*spaces, "inner"]), "top", "last"]


@pytest.mark.usefixtures("cache")
def test_priorities_of_version_1_still_decide_what_runs_first(tmp_path):
    calls, stored = "", json.loads(RELEASED.read_bytes())
    for rule in ("grind", "omega"):
        favoured = stored | {"rules": stored["rules"] | {rule: {"weights": {"bias": 15}, "millis": 0}}}
        (path := tmp_path / f"{rule} first.json").write_text(json.dumps(favoured), encoding="utf-8-sig")
        calls += f'set_option mallet.priorities "{path}"\n'
        calls += "example (n : Nat) (h : 2 < n) : 4 < 3 * n := by hammer (threads := 1)\n"
    messages = run_lean(f'import Mallet\n{calls}set_option mallet.priorities "absent"\nexample : True := by hammer')
    assert scripts(messages) == ["grind", "omega"]
    assert "mallet train schedule" in complaints(messages)[0]
