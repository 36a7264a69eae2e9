"""Each fault ends in a right answer or a clear error, with no process left and nothing stored lost."""

import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from mallet.service.engine import launch
from mallet.service.engine.address import run_file
from tests.lean import compile_module, complaints, run_lean, scripts, search_path
from tests.test_engine import eventually, provers_of

# A small corner of Lean's library, so that a cold index is quick.
FACTS = """prelude
import Mallet
import Init.Data.Nat.Basic
opaque P : Nat → Prop
axiom step {n} : P n → P (n + 1)
"""
EASY = FACTS + 'example (h : P 1) : P (1 + 1) := by hammer (schedule := "apply") (timeout := 120)'
ENDLESS = FACTS + "example (x y z : Int) : x * x * x + y * y * y + z * z * z ≠ 114 := by "


def processes_of(cache):
    everyone = psutil.process_iter(["environ", "status", "cmdline"])
    own = (each for each in everyone if (each.info["environ"] or {}).get("MALLET_CACHE") == str(cache))
    return [each for each in own if each.info["status"] != "zombie" and each.pid != os.getpid()]


@pytest.fixture
def cache(empty_cache):
    yield empty_cache
    launch.stop(empty_cache)
    assert eventually(lambda: not processes_of(empty_cache))


def proves_cleanly(**environment):
    messages = run_lean(EASY, **environment)
    return complaints(messages) == [] and "step" in scripts(messages)[0]


def test_eight_leans_start_cold_at_once(cache):
    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(lambda _: proves_cleanly(), range(8)))
    assert len([each for each in processes_of(cache) if "mallet.service.engine" in each.info["cmdline"]]) == 1


def test_a_prover_or_the_engine_is_killed_in_a_call(cache):
    address = launch.start(cache)
    with ThreadPoolExecutor() as pool:
        # The run of `auto` is long enough to be seen, also on a busy machine.
        call = 'hammer (schedule := "auto") (timeout := 6)'
        running = pool.submit(run_lean, ENDLESS + call)
        while not running.done():
            for prover in provers_of(address):
                with suppress(psutil.NoSuchProcess):
                    prover.kill()
            time.sleep(0.02)
        assert "crashed: the prover died" in complaints(running.result())[0]
        running = pool.submit(run_lean, ENDLESS + call)
        eventually(lambda: provers_of(address))
        psutil.Process(address.pid).kill()
        (error,) = complaints(running.result())
    # No other call has been made, so that one has started the new engine.
    assert "found no proof" in error and eventually(lambda: (new := launch.find(cache)) and new.pid != address.pid)
    assert proves_cleanly()


def test_a_prover_that_hangs_babbles_or_lies_proves_nothing(cache, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    lie = "echo '% SZS status Unsatisfiable\n% SZS output start Proof\nfact_0 fact_999\n% SZS output end Proof'"
    for script, expected in (("sleep 600", "no proof"), ("echo nonsense", "nonsense"), (lie, "could not rebuild")):
        (tmp_path / "vampire").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "vampire").chmod(0o755)
        launch.start(cache)
        messages = run_lean(FACTS + 'example : P 0 := by hammer (schedule := "tptp") (timeout := 3) only')
        assert expected in complaints(messages)[0] and not scripts(messages)


def test_truncated_files_are_made_again_and_learned_proofs_are_left(cache):
    assert proves_cleanly(MALLET_LEARN="1")
    launch.stop(cache)
    run_file(cache, "json").write_text('{"port": 1, "token": ""}')
    for file in (file for file in cache.rglob("*") if file.is_file()):
        os.truncate(file, file.stat().st_size // 3)
    learned = (cache / "learned-1.sqlite").read_bytes()
    assert proves_cleanly(MALLET_LEARN="1")
    assert (cache / "learned-1.sqlite").read_bytes() == learned


def test_a_library_is_rebuilt_under_a_running_engine(cache, tmp_path):
    address = launch.start(cache)
    for lemma in ("old_step", "new_step"):
        compile_module(tmp_path, "Library", FACTS.replace("import Mallet\n", "").replace("step", lemma))
        user = EASY.replace(FACTS, "prelude\nimport Mallet\nimport Library\n")
        messages = run_lean(user, LEAN_PATH=search_path(tmp_path))
        assert complaints(messages) == [] and lemma in scripts(messages)[0]
    assert launch.find(cache).pid == address.pid


def test_a_full_cache_costs_only_time(cache):
    # No file that the engine writes may pass a few kilobytes.
    subprocess.run(["sh", "-c", "ulimit -f 8 && mallet engine start"], check=True)
    assert proves_cleanly(MALLET_LEARN="1")
    assert not list(cache.glob("index-*/.*"))


def test_a_cache_that_cannot_be_written_names_the_cure(tmp_path):
    # Permissions would not stop root.
    (tmp_path / "a file").touch()
    messages = run_lean(EASY, MALLET_CACHE=str(tmp_path / "a file/cache"))
    (warning,) = complaints(messages)
    assert "Set MALLET_CACHE to a writable folder" in warning and scripts(messages)
