"""`mallet fill` changes no declaration's type, and builds on no statement that it has shown false."""

import json

import pytest

from tests.lean import run_lean
from tests.test_fill import fill

pytestmark = pytest.mark.usefixtures("cache")

DEFINITIONS = """variable (n : Nat) (hn : 5 < n)
def first : Fin n := ⟨0, sorry⟩
def second (h : 3 < n) : Fin n := ⟨1, sorry⟩
instance third : Nonempty (Fin n) := sorry
#check first
#check second
#check third
"""


def statuses_after(file, text, *arguments):
    file.write_text(text, encoding="utf-8")
    (report,) = json.loads(fill("--write", "--json", *arguments, file, cwd=file.parent).stdout)["files"]
    assert report["error"] is None
    return [hole["status"] for hole in report["holes"]]


def test_a_definition_gains_no_argument(tmp_path):
    def types(text):
        return [message.text for message in run_lean(text) if message.severity != "warning"]

    statuses = statuses_after(file := tmp_path / "Variables.lean", DEFINITIONS, "--timeout=4")
    assert types(file.read_text(encoding="utf-8")) == types(DEFINITIONS)
    assert statuses == ["failed", "proved", "failed"]


def test_a_statement_shown_false_is_no_premise_for_the_next_hole(tmp_path):
    text = "theorem wrong (a b : Nat) : a - b + b = a := sorry\nexample (a b : Nat) : a = a - b + b := sorry\n"
    assert statuses_after(tmp_path / "Wrong.lean", text, "--conditional") == ["failed", "failed"]
