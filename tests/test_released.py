"""What users stored with a release. Releases wrote everything in `released/` but the two Lean files, so none of it
may be made anew to pass a test. `test_priorities.py` opens the priorities."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from mallet.bench.results import Trial
from mallet.index.store import Store
from mallet.select.learned import LearnedProofs, Place
from mallet.select.library import Library
from mallet.select.models import load_selector
from mallet.train.dataset import Dataset
from mallet.train.pairs import Pairs
from tests.lean import compile_module, suggested
from tests.toy import mallet

RELEASED = Path(__file__).with_name("released")
#: The first premises of the theorem `asked`, with their scores.
RANKINGS = json.loads((RELEASED / "rankings.json").read_bytes())


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """A copy, in case opening a thing migrates it. The library is compiled in it."""
    folder = shutil.copytree(RELEASED, tmp_path_factory.mktemp("released") / "my files")
    for module in ("Garden", "Beds"):
        compile_module(folder, module, (folder / f"{module}.lean").read_text(encoding="utf-8"))
    return folder


@pytest.fixture(scope="module")
def garden(stored, toolchain):
    own = replace(toolchain, search_path=(str(stored), *toolchain.search_path))
    return Library(own, Store(stored / "cache"), ["Garden"])


@pytest.mark.parametrize("model", RANKINGS)
def test_a_model_ranks_as_it_did(stored, garden, model):
    selector, row, state = load_selector(str(stored / model), stored / "cache"), garden.catalog.names.index("asked"), ""
    if selector.embeddings:
        garden.embed(selector.embeddings, ["Garden"])
        state = garden.opening_states({"Garden": [row]}, "plain")["asked"]
    ((_, question),) = garden.questions("Garden", [row])
    ranking = selector.rank(replace(question, state=state), len(RANKINGS[model]))
    assert ranking.names(question.view) == list(RANKINGS[model])
    # An encoder's arithmetic differs a little between processors.
    assert ranking.scores.tolist() == pytest.approx(list(RANKINGS[model].values()), abs=2e-3)


def test_a_dataset_opens_whole_and_can_be_trained_on(stored):
    dataset = Dataset(stored / "dataset")
    modules = dataset.read("modules")[0]["module"].to_pylist()
    premises, states = (
        [row for module in modules if dataset.has(part, module) for row in dataset.read(part, module)[0].to_pylist()]
        for part in ("premises", "states")
    )
    assert (len(modules), len(premises), len(states)) == (6, 91, 26)
    (step,) = (state for state in states if state["tactic"] == "exact Fern.lasts h")
    assert step["state"].endswith("⊢ Fern (next d)") and step["tactic_premises"] == ["Fern.lasts"]
    assert len(Pairs(dataset, "premises").train) == len({s["theorem"] for s in states if s["trainable"]})


def test_a_benchmark_run_opens_whole(stored):
    trials = [Trial.model_validate_json(file.read_bytes()) for file in sorted(stored.glob("bench/trials/*.json"))]
    assert {(trial.name, trial.contender): (trial.script, trial.millis) for trial in trials} == {
        ("rose_bed", "hammer"): ("apply Rose.wet_next\nassumption", 227),
        ("fern_bed", "hammer"): ("apply Fern.lasts\nassumption", 305),
        ("rose_bed", "assumption"): (None, 1),
        ("fern_bed", "assumption"): (None, 0),
    }
    before = {file: file.read_bytes() for file in stored.glob("bench/trials/*")}
    options = ["--bucket", "all", "--source", stored, "--tactic", "assumption", "--seconds", 30]
    printed = mallet(
        "bench", "Beds", "--out", stored / "bench", *options, library=stored, MALLET_CACHE=str(stored / "cache")
    )
    assert "266 ms" in printed and before == {file: file.read_bytes() for file in stored.glob("bench/trials/*")}


def test_a_learned_proof_still_votes(empty_cache):
    empty_cache.mkdir()
    shutil.copy(RELEASED / "learned-1.sqlite", empty_cache)
    learned = LearnedProofs(empty_cache)
    assert len(learned.facts(learned.before(Place(file="Other.lean", module="Other", line=1)))) == 1
    # Nothing in the statement of `secret` points to `Shown`.
    text = """prelude
import Mallet
import Init.Tactics
set_option mallet.model "knn"
opaque Hidden : Prop
def Shown (_ : Nat) : Prop := Hidden
axiom secret : Hidden
example : Shown 2 := by
  suggestions
  sorry
"""
    assert "secret" in suggested(text, MALLET_LEARN="1") and "secret" not in suggested(text, MALLET_LEARN="0")
