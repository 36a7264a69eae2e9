"""Every kind of selector, from training to its answer in Lean."""

import json
from dataclasses import replace

import pytest

from mallet.errors import MalletError
from mallet.index.store import Store
from mallet.select.baselines import BASELINES
from mallet.select.learned import FoundProof, LearnedProofs, Place
from mallet.select.library import Library
from mallet.select.models import load_selector
from mallet.select.ranker import SHIPPED
from mallet.select.selector import Ranking
from mallet.train.questions import as_a_user, in_place, of_learned, read_subgoals
from tests import toy
from tests.lean import compile_module, complaints, run_lean, scripts, search_path, suggested
from tests.toy import mallet

TRAINED = ["ranker", "fused", "forest", "encoder"]
HEADER = "prelude\nimport Mallet\nimport Toy\n"
GOAL = "example (h : Pink 1) : Pink (1 + 1) := by\n  suggestions\n  sorry\n"


@pytest.fixture(scope="module")
def models(library, encoder):
    paths = {name: encoder.with_name(f"{name}.json") for name in TRAINED} | {"encoder": encoder}
    for name, kind in {"ranker": ["ranker"], "fused": ["ranker", "--encoder", encoder], "forest": ["forest"]}.items():
        mallet("train", *kind, "Toy", "--within", "Toy", "--out", paths[name], library=library)
    return {name: name for name in ["shipped", *BASELINES]} | {name: str(path) for name, path in paths.items()}


@pytest.fixture(scope="module")
def with_and_without_later_theorems(tmp_path_factory, library, toolchain, cache):
    """Two versions of a library. One goes on after `Pink.at_5`, in that file and in another."""
    libraries = []
    for count, roots in ((6, ["Own"]), (12, ["Own", "Later"])):
        folder = tmp_path_factory.mktemp("version")
        compile_module(folder, "Own", f"prelude\nimport Toy\n{toy.family('Pink', count)}", library)
        compile_module(folder, "Later", "prelude\nimport Own\ntheorem again : Pink 5 → Pink 6 := Pink.at_5", library)
        path = (str(folder), str(library), *toolchain.search_path)
        libraries.append(Library(replace(toolchain, search_path=path), Store(cache), roots))
    return libraries


@pytest.mark.parametrize("name", ["shipped", *BASELINES, *TRAINED])
def test_later_theorems_change_no_answer(with_and_without_later_theorems, models, cache, name):
    answers = []
    for library in with_and_without_later_theorems:
        selector, state = load_selector(models[name], cache), ""
        row = library.catalog.names.index("Pink.at_5")
        if selector.embeddings:
            library.embed(selector.embeddings, list(library.modules))
            state = library.opening_states({"Own": [row]}, "plain")["Pink.at_5"]
        ((_, question),) = library.questions("Own", [row])
        ranking = selector.rank(replace(question, state=state), 32)
        answers.append((ranking.names(question.view), ranking.scores.tolist()))
    assert answers[0] == answers[1]
    names = answers[0][0]
    assert "Pink.at_5" not in names and bool(names) == (name != "none")
    # A forest knows only the premises that it was trained on.
    assert "Pink.succ" in names or name in ("none", "forest")


STEPS = """prelude
import Toy
theorem far (h : Red 0) : Red 1 ∧ (Green 3 → Green 4) := by
  have step : Red 1 := Red.at_0 h
  exact ⟨step, fun h => Green.at_3 h⟩
"""


@pytest.fixture(scope="module")
def steps(tmp_path_factory, library, toolchain, cache):
    compile_module(folder := tmp_path_factory.mktemp("steps"), "Steps", STEPS + toy.family("Pink"), library)
    path = (str(folder), str(library), *toolchain.search_path)
    return Library(replace(toolchain, search_path=path), Store(cache), ["Steps"])


def premises_of(questions):
    return {tuple(Ranking(each.truth, each.truth).names(each.view)) for each in questions}


def test_a_state_in_the_middle_of_a_proof_has_its_own_premises(steps):
    subgoals = read_subgoals(steps, {"Steps": [steps.catalog.names.index("far")]})["Steps"]
    for ask in (in_place, as_a_user):
        assert premises_of(ask(steps, "Steps", subgoals)) == {("Red.at_0",), ("Green.at_3",)}


def test_modules_that_cannot_be_imported_together_are_all_trained_on(library, toolchain, cache, tmp_path):
    for module, colour in (("One", "Red"), ("Two", "Green")):
        compile_module(tmp_path, module, STEPS.replace("Red", colour), library)
    path = (str(tmp_path), str(library), *toolchain.search_path)
    both = Library(replace(toolchain, search_path=path), Store(cache), ["One", "Two"])
    subgoals = read_subgoals(both, {module: both.theorems(module).tolist() for module in ("One", "Two")})
    assert premises_of(in_place(both, "Two", subgoals["Two"])) == {("Green.at_0",), ("Green.at_3",)}
    assert ("Red.at_0",) in premises_of(in_place(both, "One", subgoals["One"]))


def test_a_learned_proof_is_trained_on_unless_its_theorem_is_held_out(steps, tmp_path):
    catalog, learned, rows = steps.catalog, LearnedProofs(tmp_path), steps.theorems("Steps")
    for row in rows:
        place = Place(file="/project/Steps.lean", module="Steps", line=int(catalog["last_line"][row]))
        keys = [int(catalog["key"][catalog.names.index("Red.succ")])]
        learned.add(FoundProof(place=place, imports=["Toy"], goal=[int(row) << 8], premises=["Red.succ"], keys=keys))
    questions = list(of_learned(steps, learned.everything()))
    train = steps.bucket("Steps", "train").tolist()
    assert [each.entries[0] >> 8 for each in questions] == train != rows.tolist()
    assert premises_of(questions) == {("Red.succ",)}


def test_recall_comes_as_a_table_json_and_a_plot(library, models, tmp_path):
    chosen = [part for name in ("none", "truth", "knn", "encoder") for part in ("-s", models[name])]
    outputs = ["--json", tmp_path / "recall.json", "--plot", tmp_path / "recall.png"]
    table = mallet("recall", "Toy", "--within", "Toy", "-k", 1, "-k", 8, *chosen, *outputs, library=library)
    assert "recall@8" in table and (tmp_path / "recall.png").read_bytes().startswith(b"\x89PNG")
    none, truth, *others = (score["recalls"][1] for score in json.loads(outputs[1].read_bytes())["scores"])
    assert (none["high"], truth["low"]) == (0, 100)
    assert all(0 <= other["low"] <= other["mean"] <= other["high"] <= 100 for other in others)


@pytest.mark.parametrize("name", ["mepo", "encoder", "fused"])
def test_lean_uses_the_chosen_model_on_new_premises(library, models, name):
    mallet("index", "Toy", library=library, MALLET_MODEL=models[name])
    text = f"{HEADER}{toy.family('Pink', 2)}{GOAL}"
    names = suggested(text, LEAN_PATH=search_path(library), MALLET_MODEL=models[name])
    assert "Pink.succ" in names[:16]
    assert names != suggested(text, LEAN_PATH=search_path(library))


def test_the_option_beats_the_variable(library):
    text = f'{HEADER}{toy.family("Pink", 2)}set_option mallet.model "knn" in\n{GOAL}'
    assert "Pink.succ" in suggested(text, LEAN_PATH=search_path(library), MALLET_MODEL="none")


def test_with_a_bad_model_the_shipped_one_stands_in(library, tmp_path):
    (tmp_path / "model.json").write_text("{}")
    text = f"import Mallet\n{toy.family('Pink', 0)}example (h : Pink n) : Pink (n + 1) := by hammer"
    messages = run_lean(text, MALLET_MODEL=str(tmp_path / "model.json"))
    (warning,) = complaints(messages)
    assert "model.json" in warning and "mallet train" in warning and len(scripts(messages)) == 1


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[: len(text) // 2],
        lambda text: text.replace('"version": 2', '"version": 3'),
        lambda text: "left_child=9".join(text.rsplit("left_child=", 1)),
        lambda text: text.replace("left_child=", "left_child=9", 1),
        lambda _: "[1, 2]",
    ],
)
def test_a_damaged_ranker_names_the_file_and_the_cure(cache, tmp_path, damage):
    (tmp_path / "model.json").write_text(damage(SHIPPED.read_text()))
    with pytest.raises(MalletError, match=r"model\.json.*mallet train"):
        load_selector(str(tmp_path / "model.json"), cache)


def test_a_model_that_an_editor_saved_still_opens(cache, tmp_path):
    (tmp_path / "model.json").write_text(SHIPPED.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert load_selector(str(tmp_path / "model.json"), cache).training_seconds
