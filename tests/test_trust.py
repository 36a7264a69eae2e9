"""A proof that rests on `sorry`, an added axiom or native code is only conditional."""

import pytest

from tests.lean import compile_module, complaints, run_lean, scripts, search_path

pytestmark = pytest.mark.usefixtures("cache")

STRICT = "import Mallet\nset_option mallet.acceptAxioms false\nopaque P : Nat → Prop\n"
BRIEFLY = "hammer (timeout := 2)"


def errors_of(text, **environment):
    return [message.text for message in run_lean(text, **environment) if message.severity == "error"]


def test_an_imported_lemma_with_no_proof_is_accepted_only_on_request(tmp_path):
    compile_module(tmp_path, "Hasty", "theorem hasty (a b : Nat) : a / b * b = a := sorry")
    goal = "example : 7 / 2 * 2 = 7 := by"
    calls = ["hammer", "hammer [hasty]", "hammer +conditional"]
    text = "import Mallet\nimport Hasty\n" + "".join(f"{goal} {call}\n" for call in calls)
    messages = run_lean(text, LEAN_PATH=search_path(tmp_path))
    (error,) = complaints(messages)
    assert error.startswith("3: `hammer` found only a conditional proof") and "`hasty`, whose proof is" in error
    assert "hammer [hasty]" in error and "The goal is false" in error and len(scripts(messages)) == 2


def test_a_clean_proof_is_preferred():
    facts = """@[simp] theorem quick (n) (h : P n ∧ P 0) : P 0 ∧ P n := sorry
theorem clean (n) (h : P n ∧ P 0) : P 0 ∧ P n := by
  hammer
#print axioms clean
"""
    messages = run_lean(STRICT + facts)
    assert len(scripts(messages)) == 1 and "sorryAx" not in messages[-1].text and "clean" in messages[-1].text


def test_a_lemma_whose_own_call_fails_proves_nothing():
    chained = f"theorem first (n) : P n := by {BRIEFLY}\ntheorem second : P 3 := by {BRIEFLY}\n"
    first, second = errors_of(STRICT + chained)
    assert "found no proof" in first and "conditional" in second and "`first`" in second


def test_axioms_and_native_code_are_treated_alike():
    facts = """axiom assumed : P 1
theorem derived : P (0 + 1) ∧ True := ⟨assumed, trivial⟩
@[irreducible] def sum := (List.range 5000).sum
opaque Q : Prop := True
theorem computed (h : sum = 12497500 → Q) : Q := h (by native_decide)
"""
    by_axiom = f"example : P 1 := by {BRIEFLY} [-assumed]\n"
    by_code = f'example (h : sum = 12497500 → Q) : Q := by {BRIEFLY} (schedule := "apply")\n'
    accepting = "set_option mallet.acceptAxioms true\n"
    axiom, code = errors_of(STRICT + facts + by_axiom + accepting + by_axiom + by_code)
    assert "`derived`, which rests on the axiom `assumed`" in axiom and "mallet.acceptAxioms" in axiom
    assert "`computed`, which trusts native code" in code


def test_what_the_statement_rests_on_is_no_objection():
    text = "axiom T : Type\naxiom t : T\ntheorem same (x : T) : [x] ≠ [] := nofun\nexample : [t] ≠ [] := by hammer"
    messages = run_lean(STRICT + text)
    assert complaints(messages) == [] and len(scripts(messages)) == 1
