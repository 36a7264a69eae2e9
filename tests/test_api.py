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
HINTED = "opaque P : Nat → Prop\naxiom above (n) : P n\nexample : P 7 := by sorry"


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
    with pytest.raises(MalletError, match="a proposition alone"):
        project.prove(Statement("theorem t : True := by sorry"))
    with pytest.raises(MalletError, match="no option `speed`"):
        project.prove(Statement("True"), options={"speed": 1})


def test_a_goal_that_lean_misreads_says_so(project):
    assert "does not know `unimported`, `n`" in project.prove(Statement("unimported + 1 = n")).message
    assert "does not know" not in project.prove(Statement("∀ n : Nat, n = 1")).message
    with pytest.raises(MalletError, match=r"(?s)expected end of input.*a proposition alone"):
        project.prove(Statement("(a : Nat) : a = a"))
    broken = Position("Absent.lean", 1, text="example : Nat.nowhere = 1 := sorry")
    assert "its statement has an error" in project.prove(broken, 1, {"schedule": "rfl"}).message


def test_hints_are_read_as_the_tactic_reads_them(project):
    def prove(*hints, premises=0):
        goal = Position("Absent.lean", 3, text=HINTED)
        return project.prove(goal, 5, {"schedule": "rfl", "premises": premises, "conditional": True}, hints=hints)

    assert prove().status == "failed" and "above" in prove("above").script and "above 7" in prove("above 7").script
    assert [prove(*hints, premises=2).status for hints in ([], [" -above"])] == ["proved", "failed"]
    for bad in ["nowhere", "-nowhere", "7", "above _", "", "above, above", "above] <;> sorry", "above\n#eval 1"]:
        with pytest.raises(MalletError, match=r"(?s)The hint `.*` cannot be used.*Give the name"):
            prove(bad)
    assert prove("(sorry : P 7)").status == "failed"
    with pytest.raises(MalletError, match="as a list"):
        project.prove(Statement("True"), hints="foo")
    assert not (project.workspace.folder / "Absent.lean").exists()


def test_a_result_has_its_counterexample_or_its_partial_script(project):
    def prove(claim, *hints):
        text = f"opaque P : Nat → Prop\nexample {claim} := sorry"
        return project.prove(Position("Absent.lean", 2, text=text), 1, hints=hints)

    assert prove("(a b : Nat) (h : 0 < b) : a - b + b = a").counterexample == {"a": "0", "b": "1"}
    assert prove(": 2 + 2 = 5").counterexample == {}
    assert list(prove("(a : Nat) (h : a = 1) (a : Nat) : a = 1").counterexample.values()) == ["1", "0"]
    assert prove("(a : Nat) (h : a = 1) : 0 < a", "-h").counterexample is None
    halfway = prove("(n : Nat) : n ≤ n + 1 ∧ P n")
    assert (halfway.status, halfway.counterexample, halfway.place.column) == ("failed", None, 39)
    (left,) = halfway.partial.goals
    pasted = halfway.goal.text.replace("sorry", "\n" + halfway.partial.script)
    (hole,) = project.sorries("Absent.lean", text=pasted)
    assert left.endswith("⊢ P n") and project.prove(hole, 1, {"schedule": "rfl"}).state.endswith(left)


def test_a_worker_follows_edits_and_elaborates_only_from_there_to_the_goal(project, tmp_path):
    def outline(text):
        found = project.outline("Edited.lean", text=text)
        places = [(each.line, each.column) for each in [*found.sorries, *found.other_holes]]
        return places, sorted(each.name for each in found.unfinished)

    runs = tmp_path / "runs"
    above = f'#eval IO.FS.withFile "{runs}" .append (·.putStr "x")\nexample : True := by stop trivial\ndef n := 1\n'
    assert outline(above + "theorem a : n = 1 := sorry") == ([(4, 21), (2, 21)], ["a"])
    (worker,) = workers()
    assert outline(above + "\ntheorem b : n = 1 := by sorry") == ([(5, 24), (2, 21)], ["b"])
    windows = "\ufeff" + (above + "  + 1\ntheorem b : n = 2 := by sorry").replace("\n", "\r\n")
    assert project.prove(*project.sorries("Edited.lean", text=windows)).status == "proved"
    assert runs.read_text() == "x"
    below = windows + "\n" + above.partition("\n")[0] + "\ntheorem c : n = 3 := sorry"
    assert project.prove(Position("Edited.lean", 5, text=below)).status == "proved" and runs.read_text() == "x"
    assert project.prove(Position("Edited.lean", 7, text=below)).counterexample == {} and runs.read_text() == "xx"
    assert outline(below) == ([(5, 24), (7, 21), (2, 21)], ["b", "c"]) and runs.read_text() == "xx"
    assert outline("-- A comment.\n" + above) == ([(3, 21)], []) and workers() == [worker]
    assert outline("import Init.Core\nexample : True := sorry") == ([(2, 18)], []) and workers() != [worker]


def test_an_edit_of_what_an_import_imports_is_noticed(cache, tmp_path, monkeypatch):
    monkeypatch.setenv("LAKE_CACHE_DIR", str(tmp_path / "lake"))
    library = '[[lean_lib]]\nname = "P"\nsrcDir = "src"\n'
    (tmp_path / "lakefile.toml").write_text(f'name = "p"\nenableArtifactCache = true\n{library}')
    (folder := tmp_path / "src" / "P").mkdir(parents=True)
    (folder / "Base.lean").write_text('module\nmacro "one" : term => `(1)')
    (folder / "Middle.lean").write_text("module\nimport P.Base\n@[expose] public def n := one")
    goal = Position("Goal.lean", 3, text="module\nimport P.Middle\nexample : n = 1 := sorry")
    with Project(tmp_path) as own:
        assert own.prove(goal).status == "proved"
        (folder / "Other.lean").write_text("def m := 1")
        with monkeypatch.context() as patched:
            patched.delattr("subprocess.run")
            assert own.prove(goal).status == "proved"
        (folder / "Base.lean").write_text('module\nmacro "one" : term => `(2)')
        assert own.prove(goal).counterexample == {}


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
