import shutil

import datasets
import pandas as pd
import pytest

from mallet.errors import MalletError
from mallet.train.dataset import Dataset
from mallet.train.pairs import Pairs
from tests.lean import compile_module
from tests.toy import mallet


def states_of(folder, theorem):
    states = pd.read_parquet(folder / "states")
    return states[states.theorem == theorem].to_dict("records")


def signatures(folder):
    return dict(pd.read_parquet(folder / "premises")[["name", "signature"]].to_numpy())


def test_a_signature_has_its_docstring_full_names_and_no_notation(dataset):
    printed = signatures(dataset)
    assert printed["double"] == "/-- Twice a number. -/\ndef double (n : Nat) : Nat"
    assert printed["Nat.add_comm"] == "theorem Nat.add_comm (n m : Nat) : Eq (HAdd.hAdd n m) (HAdd.hAdd m n)"
    assert "and_true" not in printed


def test_every_tactic_has_its_state(dataset):
    opening, simplifying, finishing = states_of(dataset, "by_rewriting")
    assert opening["state"] == simplifying["state"] == "a b : Nat\nh : LE.le a b\n⊢ LT.lt (wrap a) (HAdd.hAdd b 1)"
    assert finishing["state"].endswith("⊢ LT.lt a (HAdd.hAdd b 1)")
    assert (finishing["tactic"], list(finishing["tactic_premises"])) == (
        "exact Nat.lt_add_one_of_le h",
        ["Nat.lt_add_one_of_le"],
    )
    assert finishing["signature"].startswith("theorem by_rewriting")


def test_a_term_proof_has_its_opening_state(dataset):
    (opening,) = states_of(dataset, "by_term")
    assert list(opening["premises"]) == ["Nat.add_comm"]


def test_a_premise_that_only_a_definitional_step_names_is_found(dataset):
    assert set(states_of(dataset, "by_rewriting")[0]["premises"]) == {"wrap_eq", "Nat.lt_add_one_of_le"}
    assert "double" in states_of(dataset, "by_unfolding")[0]["premises"]
    # The proof term, which is all that the naive variant reads, has no trace of it.
    assert "wrap_eq" not in states_of(dataset.with_name("naive"), "by_rewriting")[0]["premises"]


def test_the_naive_variant_has_notation_and_no_blacklist(dataset):
    printed = signatures(dataset.with_name("naive"))
    assert printed["Nat.add_comm"].endswith("n + m = m + n") and "and_true" in printed


def test_hugging_face_opens_it(dataset, tmp_path):
    opened = datasets.Dataset.from_parquet(str(dataset / "states" / "*.parquet"), cache_dir=str(tmp_path))
    assert "by_term" in opened["theorem"]


def test_a_failing_module_costs_no_other_and_a_second_run_does_the_rest(library, tmp_path):
    sources, out = tmp_path / "sources", tmp_path / "out"
    sources.mkdir()
    text = (library / "Toy.lean").read_text(encoding="utf-8")
    (sources / "Toy.lean").write_text(text + "theorem broken : False := missing", encoding="utf-8")
    definitions = (library / "Definitions.lean").read_text(encoding="utf-8")
    (sources / "Definitions.lean").write_text(definitions, encoding="utf-8-sig", newline="\r\n")
    command = ["extract", "Toy", "--out", out, "--within", "Toy", "--within", "Definitions", "--source", sources]
    assert "Cannot elaborate Toy" in mallet(*command, library=library, fails=True)
    assert len(states_of(out, "by_rewriting")) == 3
    before = (out / "states" / "Definitions.parquet").stat().st_mtime_ns
    (sources / "Toy.lean").write_text(text, encoding="utf-8")
    mallet(*command, library=library)
    assert states_of(out, "Red.at_0") and (out / "states" / "Definitions.parquet").stat().st_mtime_ns == before


def test_an_alias_of_a_held_out_theorem_is_not_trainable(cache, tmp_path):
    # By its hash, `t7` is in a held-out bucket and the other two are in train.
    proofs = {"t7": "Nat.le_succ n", "t1": "t7 n", "t2": "Nat.le_add_right n 1"}
    theorems = "".join(f"theorem {name} (n : Nat) : n ≤ n + 1 := {proof}\n" for name, proof in proofs.items())
    compile_module(tmp_path, "Twins", f"prelude\nimport Init.Data.Nat.Basic\n{theorems}")
    mallet("extract", "Twins", "--out", tmp_path / "out", "--within", "Twins", "--no-tactics", library=tmp_path)
    states = pd.read_parquet(tmp_path / "out" / "states")
    assert list(states[states.bucket == "train"].theorem) == ["t1", "t2"]
    assert list(states[states.trainable].theorem) == ["t2"]


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("manifest.json", lambda content: content.replace(b"1", b"2")),
        ("modules.parquet", lambda _: b"text"),
        ("states/Toy.parquet", lambda content: content[:-20]),
        ("premises/Toy.parquet", lambda content: content[:60] + b"?" * 8 + content[68:]),
    ],
)
def test_a_damaged_dataset_names_the_file_and_the_cure(dataset, tmp_path, name, damage):
    copy = shutil.copytree(dataset, tmp_path / "copy")
    (copy / name).write_bytes(damage((copy / name).read_bytes()))
    with pytest.raises(MalletError, match=f"{name}.*mallet extract"):
        Pairs(Dataset(copy))


def test_a_foreign_table_or_folder_is_refused(dataset, library, tmp_path):
    copy = shutil.copytree(dataset, tmp_path / "copy")
    pd.DataFrame({"state": ["⊢ True"]}).to_parquet(copy / "states" / "Toy.parquet")
    with pytest.raises(MalletError, match=r"Toy\.parquet.*mallet extract"):
        Pairs(Dataset(copy))
    assert "holds other files" in mallet("extract", "Toy", "--out", library, library=library, fails=True)
