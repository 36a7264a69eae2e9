import runpy
import threading
from pathlib import Path

import psutil
import pytest

from mallet.api import MalletError, Position, Project, Statement
from tests.test_engine import eventually

ENDLESS = Statement("∀ x y z : Int, x * x * x + y * y * y + z * z * z ≠ 114")
SOURCE = """opaque P : Nat → Prop
axiom above (n) : P n
theorem middle (n : Nat) : n = n ∧ P n := by
  refine ⟨rfl, ?_⟩; exact above n
theorem below (n) : P n := above n
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory, cache):
    with Project(tmp_path_factory.mktemp("no lakefile")) as opened:
        yield opened


def workers():
    return [child for child in psutil.Process().children() if child.name() == "lean" and child.status() != "zombie"]


def test_the_example_runs(cache, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(Path(__file__).parents[1] / "examples/prove.py"))
    printed = capsys.readouterr().out
    assert printed.count("Nat.dvd_antisymm") == 2 and "false for a := 0, b := 1" in printed
    assert not workers()


def test_two_workers_share_three_documents(cache, tmp_path):
    modules = ["Init.Core", "Init.Core", "Init.Tactics", "Init.Prelude"]
    with Project(tmp_path, workers=2) as own:
        results = list(own.prove_all(Statement("True", imports=[module]) for module in modules))
        assert [result.status for result in results] == ["proved"] * 4 and len(workers()) == 2
    assert not workers() and own.prove(Statement("True")).status == "cancelled"


def test_a_position_sees_what_precedes_it(project):
    (project.workspace.folder / "File.lean").write_text(SOURCE, encoding="utf-8")
    goal = Position("File.lean", 4, 18)
    names = [premise.name for premise in project.select(goal, 8)]
    assert "above" in names and not {"middle", "below"} & set(names)
    result = project.prove(goal, timeout=5)
    assert result.state.endswith("⊢ P n") and "above" in result.script
    assert (result.status, result.lemmas) == ("conditional", ("above",))
    with pytest.raises(MalletError, match="line 5"):
        project.prove(Position("File.lean", 5))


def test_a_bad_goal_costs_no_other_and_one_worker_serves_all(project):
    texts = ["1 = 1", "unknown_name 1", "True := trivial\n#eval 1", "Nat", "2 = 2"]
    results = list(project.prove_all(map(Statement, texts)))
    assert [result.status for result in results] == ["proved", "error", "error", "skipped", "proved"]
    assert "unknown_name" in results[1].message and len(workers()) == 1
    with pytest.raises(MalletError, match="list of names"):
        project.prove(Statement("True", imports=["Init\n#eval 1"]))
    with pytest.raises(MalletError, match="no option `speed`"):
        project.prove(Statement("True"), options={"speed": 1})


def test_cancelling_ends_the_search_and_a_killed_worker_is_replaced(project):
    project.prove(Statement("True"))
    threading.Timer(0.5, (cancel := threading.Event()).set).start()
    assert project.prove(ENDLESS, 3600, cancel=cancel).status == "cancelled"
    project.prove(Statement("True"))
    (worker,) = workers()
    threading.Timer(0.5, worker.kill).start()
    with pytest.raises(MalletError, match="Lean stopped"):
        project.prove(ENDLESS, 3600)
    assert project.prove(Statement("True")).status == "proved"


def test_a_worker_leaves_with_its_caller(project):
    project.prove(Statement("True"))
    (worker,) = project._idle
    worker._process.stdin.close()
    assert eventually(lambda: not workers())
