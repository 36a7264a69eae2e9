"""No compiler checks the names that the rules take from Mathlib, so `mallet doctor` does, from one list."""

import json
import os
import re
from pathlib import Path

import pytest

from mallet import doctor
from mallet.errors import MalletError
from tests.lean import compile_module, complaints, run_lean, search_path

PACKAGE = Path(__file__).parents[1] / "Mallet"
#: These name Lean's options, its generated lemmas, and namespaces.
NOT_SCANNED = ("Compat", "Compat.lean", "Engine", "Frontend", "Premise", "Trace.lean")
#: With two backticks, Lean checks a name. A plain word names a local, or a key of Mallet's own.
LITERAL = re.compile(r"(?<!`)`((?!mallet\.|pp\.|Std\.)(?:[A-Z]|[a-z]\w*[._A-Z])[\w.'₀?!]*)")
#: The roots of libraries, and the last components of lemmas of any type.
PARTS = {
    "Init",
    "Std",
    "Lean",
    "Batteries",
    "Mathlib",
    "induction_on",
    "partial_correctness",
    "dual_left",
    "dual_right",
}

LATER_MATHLIB = """def Set (α : Type) := α → Prop
def Set.ofPred {α : Type} (p : α → Prop) : Set α := p
theorem sq_nonneg : True := trivial
@[deprecated sq_nonneg (since := "2026-07-01")] theorem mul_nonneg : True := trivial
macro "positivity" : tactic => `(tactic| trivial)
"""


def test_the_list_has_every_unchecked_name_of_the_rules():
    files = [file for file in PACKAGE.rglob("*.lean") if file.relative_to(PACKAGE).parts[0] not in NOT_SCANNED]
    code = re.sub(r"/-.*?-/|--[^\n]*", "", "\n".join(file.read_text("utf-8") for file in files), flags=re.DOTALL)
    names = json.dumps(sorted(set(LITERAL.findall(code)) - PARTS), ensure_ascii=False)
    unlisted = f"""import Mallet
open Lean in
run_meta for name in {names}.map String.toName do
  unless Mallet.Compat.Mathlib.constants.contains name || (← getEnv).contains name do logError m!"{{name}}"
"""
    assert "Filter.Tendsto" in names and complaints(run_lean(unlisted)) == []


def test_the_doctor_says_what_a_later_mathlib_lacks(tmp_path, monkeypatch):
    monkeypatch.chdir(os.sep)
    assert doctor.check_mathlib() == "not used here"
    (tmp_path / "Mathlib").mkdir()
    monkeypatch.setenv("LEAN_PATH", search_path(tmp_path))
    assert "only a part of it is built" in doctor.check_mathlib()
    compile_module(tmp_path, "Mathlib", LATER_MATHLIB)
    with pytest.raises(MalletError) as complaint:
        doctor.check_mathlib()
    lacking = set(str(complaint.value).removeprefix("It lacks ").partition(". ")[0].split(", "))
    assert lacking >= {"Real.sqrt", "mul_nonneg (deprecated)", "the tactic linarith"}
    assert not lacking & {"Set", "setOf", "sq_nonneg", "the tactic positivity"}
