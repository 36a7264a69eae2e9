import subprocess
from dataclasses import replace

import pytest

from mallet.corpus.store import Store
from mallet.errors import MalletError
from tests.lean import compile_module

BASE = """module
public theorem one (n : Nat) : n ≤ n + 1 := Nat.le_succ n
public theorem two (n : Nat) : n ≤ n + 1 := {}
"""


@pytest.fixture
def project(tmp_path, toolchain):
    folder = tmp_path / "a project"
    folder.mkdir()
    compile_module(folder, "Base", BASE.format("Nat.le_add_right n 1"))
    compile_module(folder, "Other", "theorem three : 3 < 4 := by decide")
    return folder, replace(toolchain, search_path=(str(folder), *toolchain.search_path))


def test_an_edited_proof_renews_its_module_alone(project, tmp_path):
    folder, toolchain = project
    store = Store(tmp_path)
    before = store.digests(toolchain, ["Base", "Other"])
    list(store.index(toolchain, before))
    compile_module(folder, "Base", BASE.format("one n"))
    after = Store(tmp_path).digests(toolchain, ["Base", "Other"])
    assert [module for module in after if store.load(after[module]) is None] == ["Base"]
    ((_, facts),) = store.index(toolchain, {"Base": after["Base"]})
    assert facts.names == ["one", "two"]
    assert facts.rows["key"][0] in facts.premises.values


def test_a_damaged_entry_counts_as_missing(project, tmp_path):
    _, toolchain = project
    store = Store(tmp_path)
    digests = store.digests(toolchain, ["Base"])
    list(store.index(toolchain, digests))
    (entry,) = tmp_path.glob("index-*/*.facts")
    entry.write_bytes(entry.read_bytes()[:-9])
    assert store.load(digests["Base"]) is None


def test_a_bad_module_costs_no_other(project, tmp_path):
    folder, toolchain = project
    compile_module(folder, "Clash", "theorem three : True := trivial")
    (folder / "Broken.olean").write_bytes(b"not an olean")
    store = Store(tmp_path)
    outcomes = dict(store.index(toolchain, store.digests(toolchain, ["Broken", "Clash", "Other"])))
    assert isinstance(outcomes["Broken"], MalletError)
    assert outcomes["Clash"].names == outcomes["Other"].names == ["three"]


def test_an_unknown_module_is_named(cache):
    done = subprocess.run(["mallet", "index", "No.Such"], capture_output=True, text=True)
    assert done.returncode == 1
    assert "No.Such" in done.stderr and "Traceback" not in done.stderr
