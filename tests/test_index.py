import subprocess
from dataclasses import replace

import pytest

from mallet import doctor
from mallet.errors import MalletError
from mallet.index.store import Store
from tests.lean import compile_module

BASE = """module
public theorem one (n : Nat) : n ≤ n + 1 := Nat.le_succ n
public theorem two (n : Nat) : n ≤ n + 1 := {}
"""


def each_damage(content):
    yield from (b"", content[:-9], bytes(len(content)))
    for place, byte in enumerate(content):
        yield content[:place] + bytes([byte ^ 1]) + content[place + 1 :]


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


def test_the_modules_that_speak_of_the_goal_are_read_first(toolchain, tmp_path):
    store = Store(tmp_path)
    digests = store.digests(
        toolchain, ["Init.Data.Bool", "Init.Data.Nat.Gcd", "Init.Data.List.Zip", "Init.Data.Nat.Dvd"]
    )

    def order(*focus):
        return [module for module, _ in store.index(toolchain, digests, focus)]

    assert order() == list(digests)
    assert order("Eq", "Nat", "List.zipWith")[0] == "Init.Data.List.Zip"
    assert set(order("Eq", "Nat", "Dvd.dvd")[:2]) == {"Init.Data.Nat.Gcd", "Init.Data.Nat.Dvd"}


def test_only_pure_logic_is_left_out(cache, toolchain):
    store = Store(cache)
    modules = ["Init.Prelude", "Init.Core", "Init.Classical", "Init.SimpLemmas", "Init.PropLemmas", "Init.ByCases"]
    read = store.facts(toolchain, store.digests(toolchain, [*modules, "Init.Omega.Int", "Init.Grind.Norm"]))
    theorems = {
        module: {name for name, row in zip(facts.names, facts.rows, strict=True) if row["is_theorem"]}
        for module, facts in read.items()
    }
    selectable = set().union(*theorems.values())
    assert {"Nat.mod_lt", "Nat.le_trans", "Quotient.sound", "Classical.choose_spec", "Subtype.ext"} <= selectable
    logic = {"Eq.trans", "and_comm", "Classical.em", "if_pos", "eq_of_heq", "of_decide_eq_true", "ite_not", "cast_eq"}
    assert not logic & selectable
    assert not theorems["Init.Omega.Int"] and not theorems["Init.Grind.Norm"]


def test_a_projects_lemma_counts_even_if_it_names_no_constant(project, tmp_path):
    folder, toolchain = project
    lemma = "theorem cancel {α} (f : α → α) (h : ∀ x, f (f x) = x) (a b) (e : f a = f b) : a = b := by grind"
    compile_module(folder, "Abstract", lemma)
    store = Store(tmp_path)
    assert store.facts(toolchain, store.digests(toolchain, ["Abstract"]))["Abstract"].names == ["cancel"]


def test_no_damaged_byte_is_believed(project, tmp_path):
    _, toolchain = project
    digests = Store(tmp_path).digests(toolchain, ["Base"])
    list(Store(tmp_path).index(toolchain, digests))
    (facts,), (stamps,) = (list(tmp_path.glob(f"index-*/{name}")) for name in ("*.facts", "stamps*"))
    for damaged in each_damage(facts.read_bytes()):
        facts.write_bytes(damaged)
        assert Store(tmp_path).load(digests["Base"]) is None
    for damaged in each_damage(stamps.read_bytes()):
        stamps.write_bytes(damaged)
        assert Store(tmp_path).digests(toolchain, ["Base"]) == digests


def test_damaged_signatures_are_printed_again(project, tmp_path):
    folder, toolchain = project
    compile_module(folder, "Small", "prelude\nimport Init.Prelude\naxiom small : Eq Nat.zero Nat.zero")
    store = Store(tmp_path)
    digests = store.digests(toolchain, ["Small"])
    printed = list(store.signatures(toolchain, digests, "plain"))
    (entry,) = tmp_path.glob("index-*/*.plain*")
    entry.write_bytes(entry.read_bytes().replace(b"small", b"smell"))
    assert list(store.signatures(toolchain, digests, "plain")) == printed


def test_the_doctor_deletes_what_is_damaged(project, tmp_path, monkeypatch):
    _, toolchain = project
    monkeypatch.setenv("MALLET_CACHE", str(tmp_path))
    store = Store(tmp_path)
    list(store.index(toolchain, store.digests(toolchain, ["Base", "Other"])))
    damaged, whole = tmp_path.glob("index-*/*.facts")
    damaged.write_bytes(damaged.read_bytes().replace(b'["', b"[("))
    assert "1 damaged" in doctor.check_index()
    assert whole.exists() and not damaged.exists()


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
