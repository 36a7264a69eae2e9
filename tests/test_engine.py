import http.client
import json
import os
import stat
import subprocess
import time
from contextlib import suppress
from dataclasses import replace

import psutil
import pytest

from mallet.errors import MalletError
from mallet.service import PROTOCOL
from mallet.service.engine import launch
from mallet.service.engine.address import HOST, run_file

# Three cubes that sum to 114: nobody knows any.
CUBES = ["add", *(["mul", ["sym", i], ["sym", i], ["sym", i]] for i in range(3))]
ENDLESS = {"symbols": ["Int"] * 3, "facts": [["eq", CUBES, ["num", "114", "Int"]]]}
INSTANCE = {
    "symbols": [["S0", "Bool"], "S0", "Bool"],
    "facts": [
        ["sym", 2],
        ["forall", 0, "S0", ["app", ["sym", 0], ["var", 0]]],
        ["not", ["app", ["sym", 0], ["sym", 1]]],
    ],
}


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return value


def provers_of(address):
    provers = []
    for child in psutil.Process(address.pid).children():
        # The indexer is a child too, and may end at any moment.
        with suppress(psutil.NoSuchProcess):
            provers += child.children()
    return provers


def begin_proving(address):
    connection = http.client.HTTPConnection(HOST, address.port)
    body = json.dumps({"problem": ENDLESS, "slices": ["z3"], "millis": 600_000})
    headers = {"Authorization": f"Bearer {address.token}", "Content-Type": "application/json"}
    connection.request("POST", f"/v{PROTOCOL}/prove", body, headers)
    return connection


def test_starts_at_once_share_one_engine(empty_cache):
    starts = [subprocess.Popen(["mallet", "engine", "start"]) for _ in range(4)]
    assert [start.wait() for start in starts] == [0] * 4
    engines = [
        p.pid
        for p in psutil.process_iter(["cmdline"])
        if (p.info["cmdline"] or [])[-2:] == ["mallet.service.engine", str(empty_cache)]
    ]
    assert engines == [launch.find(empty_cache).pid]


def test_an_idle_engine_leaves(empty_cache, monkeypatch):
    monkeypatch.setenv("MALLET_IDLE_SECONDS", "1")
    launch.start(empty_cache)
    eventually(lambda: not run_file(empty_cache, "json").exists())
    assert launch.find(empty_cache) is None


def test_a_killed_engine_is_replaced(empty_cache):
    first = launch.start(empty_cache)
    engine = psutil.Process(first.pid)
    engine.kill()
    engine.wait()
    assert launch.start(empty_cache).pid != first.pid


def test_only_the_owner_can_call(cache):
    address = launch.start(cache)
    assert stat.S_IMODE(run_file(cache, "json").parent.stat().st_mode) == 0o700
    listening = {c.laddr.ip for c in psutil.Process(address.pid).net_connections() if c.status == psutil.CONN_LISTEN}
    assert listening == {HOST}
    with pytest.raises(MalletError, match="401"):
        replace(address, token="guess").call("ping")


@pytest.mark.parametrize("name", ["z3", "cvc5"])
def test_a_prover_returns_its_facts_and_instances(cache, name):
    outcome = launch.start(cache).call("prove", {"problem": INSTANCE, "slices": [name], "millis": 10_000})
    assert (outcome["status"], outcome["used"], outcome["instances"]) == (
        "proved",
        [1, 2],
        [[[0, ["sym", 1]]]],
    )


def test_a_prover_is_stopped_at_its_limit(cache):
    address = launch.start(cache)
    assert address.call("prove", {"problem": ENDLESS, "slices": ["z3"], "millis": 200})["status"] == "timeout"
    assert eventually(lambda: not provers_of(address))


def test_hanging_up_stops_the_prover(cache):
    address = launch.start(cache)
    connection = begin_proving(address)
    eventually(lambda: provers_of(address))
    connection.close()
    assert eventually(lambda: not provers_of(address))


def test_a_killed_prover_is_reported(cache):
    address = launch.start(cache)
    connection = begin_proving(address)
    eventually(lambda: provers_of(address))[0].kill()
    assert json.load(connection.getresponse())["status"] == "crashed"


def test_a_deterministic_run_ends_by_its_resources(cache):
    request = {"problem": ENDLESS, "slices": ["z3"], "millis": 200, "seed": 0}
    outcome = launch.start(cache).call("prove", request)
    assert (outcome["status"], outcome["detail"]) == ("timeout", "it met its own limit")


def test_a_program_on_the_path_is_used_and_dies_with_its_call(empty_cache, tmp_path, monkeypatch):
    def prove(name, millis):
        return address.call("prove", {"problem": INSTANCE, "slices": [name], "millis": millis})

    def stand_in(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    address = launch.start(empty_cache)
    assert prove("e", 10_000)["used"] == [1, 2]
    stand_in("zipperposition", "echo nonsense")
    assert "nonsense" in prove("zipperposition", 10_000)["detail"]
    stand_in("vampire", f"sleep 600 & echo $! > '{tmp_path}/pid'; wait")
    assert prove("vampire", 1000)["status"] == "timeout"
    child = int((tmp_path / "pid").read_text())
    eventually(lambda: all(p.pid != child or p.info["status"] == "zombie" for p in psutil.process_iter(["status"])))
