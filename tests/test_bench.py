"""`mallet bench` and `mallet export`, on a Lake project that knows nothing of Mallet."""

import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import psutil
import pytest
from distributed import LocalCluster

from mallet.bench.summary import wilson
from tests.lean import compile_module
from tests.test_engine import eventually
from tests.toy import mallet

FIXTURES = Path(__file__).with_name("bench")
ODD = "«<script>&»"
AXIOMS = {"Big.succ", "later"}


@pytest.fixture(scope="module")
def project(tmp_path_factory, cache):
    """Runs `mallet` as under the project's `lake env`."""
    folder = tmp_path_factory.mktemp("a project")
    shutil.copy(FIXTURES / "Sample.lean", folder)
    (folder / "lakefile.toml").write_text('name = "sample"\n[[lean_lib]]\nname = "Sample"\n')
    subprocess.run(["lake", "build", "Sample"], cwd=folder, check=True)
    built = folder / ".lake" / "build" / "lib" / "lean"
    paths = {"LEAN_PATH": str(built), "LEAN_SRC_PATH": str(folder)}
    return lambda *arguments, fails=False: mallet(*arguments, library=built, fails=fails, **paths)


def trials_in(folder):
    trials = (json.loads(file.read_bytes()) for file in folder.glob("trials/*.json"))
    return {(trial["contender"], trial["name"]): trial for trial in trials}


def outcomes(folder, contender):
    """Of the theorems. An axiom has no proof to find."""
    own = {name: trial["outcome"] for (label, name), trial in trials_in(folder).items() if label == contender}
    assert all(own[name] == "no goal" for name in own.keys() & AXIOMS)
    return {name: outcome for name, outcome in own.items() if name not in AXIOMS}


def test_a_theorem_sees_only_what_precedes_it_and_the_kernel_decides(project, tmp_path):
    cheats = ["exact groundless", "exact later", "sorry"]
    peers = [part for tactic in [*cheats, "exact?"] for part in ("--tactic", tactic)]
    command = ["bench", "Sample", "--bucket", "all", "--out", tmp_path, "--set", "schedule=auto", *peers]
    assert "Any plain tactic, pooled" in project(*command, "-s", "truth", "-s", "none", "--seconds", 60)
    truth, none = (f'hammer (schedule := "auto") with {selector}' for selector in ("truth", "none"))
    assert outcomes(tmp_path, truth) == {"applied": "proved", "groundless": "no proof", ODD: "proved"}
    assert outcomes(tmp_path, none)["applied"] == "no proof"
    assert all(set(outcomes(tmp_path, cheat).values()) == {"no proof"} for cheat in cheats)
    suggested = trials_in(tmp_path)["exact?", "applied"]
    assert (suggested["script"], suggested["premises"], suggested["proof_lines"]) == ("exact Big.succ h", 1, 1)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<script" not in page and "«&lt;script&gt;&amp;»" in page and "exact Big.succ h" in page
    assert truth in [label.text for label in ElementTree.parse(tmp_path / "progress.svg").findall("{*}text")]


def test_the_naive_truth_has_no_blacklist(cache, tmp_path):
    text = """opaque Big : Nat → Prop
@[deprecated "Old." (since := "2020-01-01")] axiom seven : Big 7
set_option linter.deprecated false
theorem outdated : Big 7 := seven
"""
    compile_module(tmp_path, "Old", text)
    chosen = ["-s", "truth", "-s", "naive-truth", "--set", "schedule=apply", "--bucket", "all", "--seconds", 60]
    mallet("bench", "Old", "--source", tmp_path, "--out", tmp_path / "out", *chosen, library=tmp_path)
    trials, label = trials_in(tmp_path / "out"), 'hammer (schedule := "apply") with'
    assert trials[f"{label} truth", "outdated"]["outcome"] == "no proof"
    assert trials[f"{label} naive-truth", "outdated"]["script"] == "exact seven"


def test_a_state_comes_from_the_middle_of_a_proof(project, tmp_path):
    assert "1 goals" in project("bench", "Sample", "--bucket", "all", "--states", "--out", tmp_path, "--seconds", 30)
    (trial,) = trials_in(tmp_path).values()
    assert (trial["outcome"], trial["goal"]) == ("proved", "a b : Nat\nh : a < b\n⊢ a + a < b + b")
    assert "was run with states True" in project("bench", "Sample", "--out", tmp_path, "--seconds", 30, fails=True)


def test_a_crash_or_hang_costs_one_theorem_and_a_second_run_does_the_rest(project, tmp_path):
    faulty = """run_tac do
  let target ← Lean.Elab.Tactic.getMainTarget
  unless target.hasFVar do IO.Process.forceExit 3
  if target.isAppOf `Big then IO.sleep 600000"""
    out = tmp_path / "out"
    command = ["bench", "Sample", "--bucket", "all", "--out", out, "--no-hammer", "--tactic", faulty, "--seconds", 5]
    project(*command, "--import", "Lean")
    assert outcomes(out, faulty) == {"applied": "time", "groundless": "crash", ODD: "no proof"}
    lost, *kept = sorted(out.glob("trials/*.json"), key=lambda file: "no proof" not in file.read_text("utf-8"))
    lost.write_text("{")
    assert lost.name in project(*command, "--import", "Lean", fails=True)
    lost.unlink()
    stamps = [file.stat().st_mtime_ns for file in kept]
    project(*command, "--import", "Lean")
    assert lost.exists() and [file.stat().st_mtime_ns for file in kept] == stamps


def test_problems_in_the_format_of_minictx(project, tmp_path):
    text = (FIXTURES / "problems.jsonl").read_text(encoding="utf-8")
    (problems := tmp_path / "my problems.jsonl").write_text(f"{text}\n", encoding="utf-8-sig", newline="\r\n")
    command = ["bench", "--problems", problems, "--out", tmp_path / "out", "--no-hammer", "--tactic", "grind [triple]"]
    project(*command)
    assert outcomes(tmp_path / "out", "grind [triple]") == {"Mine.triple_succ": "proved", "untrue": "no proof"}
    problems.write_text(f'{text}{{"theoremName": "x"}}', encoding="utf-8")
    refusal = project(*command, fails=True)
    assert "Line 3" in refusal and "srcContext: Field required" in refusal
    problems.write_text("\n")
    assert "is empty" in project(*command, fails=True)


def test_a_statement_may_have_default_tactics_and_proofs_of_its_own(project, tmp_path):
    statement = "theorem spare (a : Array Nat) (h : 3 < a.size := by decide) : a[1]'(by omega) < a[1]'(by omega) + 1"
    problem = {"srcContext": "", "theoremStatement": statement, "theoremName": "spare"}
    (problems := tmp_path / "problems.jsonl").write_text(json.dumps(problem))
    project("bench", "--problems", problems, "--out", tmp_path / "out", "--no-hammer", "--tactic", "omega")
    assert outcomes(tmp_path / "out", "omega") == {"spare": "proved"}


def test_a_bad_option_is_refused_and_no_trial_is_stored(project, tmp_path):
    refusal = project("bench", "Sample", "--bucket", "all", "--out", tmp_path, "--set", "speed=1", fails=True)
    assert "no option `speed`" in refusal and not trials_in(tmp_path)


def test_more_selectors_than_the_engine_keeps_are_refused(project, tmp_path):
    selectors = [f"-smodel{number}.json" for number in range(13)]
    assert "at most 12 selectors" in project("bench", "Sample", "--out", tmp_path, *selectors, fails=True)


def test_the_interval_of_a_known_case():
    assert wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)


@pytest.mark.parametrize(
    ("dialect", "reader"), [("tff0", ["eprover", "--auto"]), ("th0", ["cvc5", "--lang=tptp", "--enum-inst"])]
)
def test_an_exported_theorem_is_proved_by_another_program(project, dialect, reader):
    problem = project("export", "Sample", "applied", "--format", dialect, "--premises", 4)
    assert '"Big.succ"' in problem and '"applied"' not in problem
    verdict = subprocess.run(reader, input=problem, capture_output=True, text=True, timeout=60)
    assert "SZS status Unsatisfiable" in verdict.stdout


def test_a_cluster_finishes_though_a_worker_is_killed(project, library, tmp_path):
    signal = tmp_path / "pid"
    stalling = f"""run_tac (do
  unless ← System.FilePath.pathExists "{signal}" do
    IO.FS.writeFile "{signal}" (toString (← IO.Process.getPID))
    IO.sleep 600000 : IO Unit)
grind [double]"""

    def kill_the_busy_worker():
        lean = psutil.Process(int(eventually(lambda: signal.exists() and signal.read_text())))
        worker = lean.parent()
        assert worker in psutil.Process().children(recursive=True)
        worker.kill()
        lean.kill()

    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster, ThreadPoolExecutor() as beside:
        remote = ["--scheduler", cluster.scheduler_address]
        mallet(
            "extract", "Toy", "--within", "Toy", "--no-tactics", "--out", tmp_path / "data", *remote, library=library
        )
        killing = beside.submit(kill_the_busy_worker)
        chosen = ["--no-hammer", "--tactic", stalling, "--import", "Lean", "--seconds", 60]
        project("bench", "Sample", "--bucket", "all", "--out", tmp_path / "out", *chosen, *remote)
        killing.result()
    assert "Red.at_0" in set(pd.read_parquet(tmp_path / "data" / "states").theorem)
    assert outcomes(tmp_path / "out", stalling) == {"applied": "no proof", "groundless": "no proof", ODD: "proved"}
