"""Lean's client never waits for ever, and a call that it drops leaves no prover behind."""

import json
import os
import subprocess
from contextlib import contextmanager

import psutil

from mallet.api import Project
from mallet.api.editing.fill import Filler
from mallet.api.editing.run import Run
from mallet.service.engine import launch
from tests.lean import plugin
from tests.test_engine import ENDLESS, begin_proving, eventually, provers_of

PRELUDE = "import Mallet\nopen Lean Mallet\n"


@contextmanager
def running(text, tmp_path):
    (file := tmp_path / "Call.lean").write_text(PRELUDE + text, encoding="utf-8")
    with subprocess.Popen(["lean", plugin(), file], stdout=subprocess.PIPE, text=True) as lean:
        try:
            yield lean
        finally:
            lean.kill()


def test_a_frozen_engine_is_replaced(empty_cache, tmp_path):
    frozen = psutil.Process(launch.start(empty_cache).pid)
    frozen.suspend()
    try:
        with running('run_meta logInfo m!"{(← Engine.call "ping" .null).status}"', tmp_path) as lean:
            assert lean.communicate(timeout=90)[0].strip() == "200"
        assert launch.find(empty_cache).pid != frozen.pid
    finally:
        if frozen.is_running():
            frozen.kill()


def test_fill_outlasts_a_frozen_engine(tmp_path, empty_cache):
    frozen = psutil.Process(launch.start(empty_cache).pid)
    frozen.suspend()
    # Little to index.
    (file := tmp_path / "Cold.lean").write_text("prelude\nimport Init.Tactics\nexample : True := sorry")
    with Project(tmp_path) as project:
        report = Filler(project, Run(timeout=60)).edit(file)
    assert [hole.status for hole in report.holes] == ["proved"]
    assert launch.find(empty_cache).pid != frozen.pid


def test_a_frozen_engine_can_be_stopped(empty_cache, monkeypatch):
    frozen = psutil.Process(launch.start(empty_cache).pid)
    frozen.suspend()
    monkeypatch.setattr(launch, "PING_SECONDS", 0.1)
    assert launch.stop(empty_cache)
    frozen.wait(60)


def test_a_cancelled_call_stops_its_provers_while_lean_lives_on(cache, tmp_path):
    address, signal = launch.start(cache), tmp_path / "cancel"
    request = json.dumps({"problem": ENDLESS, "slices": ["z3", "z3"], "millis": 600_000})
    text = f"""run_meta do
  let token ← IO.CancelToken.new
  let _ ← spawn token do discard <| Engine.call "prove" (json% {request})
  while !(← System.FilePath.pathExists {json.dumps(str(signal))}) do IO.sleep 10
  token.set
  IO.sleep 600000"""
    with running(text, tmp_path) as lean:
        eventually(lambda: len(provers_of(address)) == 2)
        signal.touch()
        assert eventually(lambda: not provers_of(address)) and lean.poll() is None


def test_more_provers_than_cores_run_at_once(cache):
    address = launch.start(cache)
    connections = [begin_proving(address) for _ in range(min(os.cpu_count(), 16) + 1)]
    assert eventually(lambda: len(provers_of(address)) == len(connections))
    for connection in connections:
        connection.close()
    assert eventually(lambda: not provers_of(address))


def test_work_that_waits_for_a_proof_above_leaves_it_a_core(tmp_path):
    signal = json.dumps(str(tmp_path / "signal"))
    text = f"""open Search
elab "await_signal" : tactic => do while !(← System.FilePath.pathExists {signal}) do IO.sleep 10
elab "signal_from_a_core" : tactic => do
  let (clock, begun) := (← Clock.new, ← IO.mkRef 0)
  for _ in [:coreCount] do
    let token ← childToken
    discard <| spawn token <| withCore clock token do begun.modify (· + 1); discard <| IO.wait (← getEnv).checked
  while (← begun.get) < coreCount do IO.sleep 10
  withCore clock (← childToken) (IO.FS.writeFile {signal} "")
theorem above : True := by await_signal; trivial
theorem below : True := by signal_from_a_core; trivial"""
    (file := tmp_path / "Cores.lean").write_text("import Mallet.Search.Cores\n" + PRELUDE + text, encoding="utf-8")
    lean = subprocess.run(["lean", "-j4", plugin(), file], capture_output=True, text=True, timeout=120)
    assert (lean.returncode, lean.stdout) == (0, "")
