"""The provers' verdicts on translated goals, with no replay to hide a wrong one."""

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.lean import complaints, run_lean

PRELUDE = """import Mallet
open Lean Meta Elab Tactic Mallet
elab "verdict" names:ident* : tactic => withMainContext do
  let problem ← Prover.problemOf (← getMainGoal) (← names.mapM (realizeGlobalConstNoOverload ·))
  let slices := ["z3", "cvc5", "cvc5-higher-order"]
  let answer ← Engine.call "prove" (json% { problem: $(problem.toJson), slices: $slices, millis: 1000, seed: 0 })
  -- A goal that lost its target or a hypothesis would be unprovable for the wrong reason.
  let hypotheses ← (← getPropHyps).allM fun h => return problem.axioms.any (·.proof? == some (.fvar h))
  let isWhole := hypotheses && problem.axioms.any (·.origin matches .negatedTarget)
  logInfo (if isWhole then (answer.body.getObjValD "status").compress else "untranslated")
  (← getMainGoal).admit
set_option warn.sorry false
set_option linter.unusedVariables false
class Magma (M : Type) where op : M → M → M
class Commutative (M : Type) extends Magma M where comm : ∀ a b, op a b = op b a
inductive Colour | red | green
def half : Nat → Nat | n + 2 => half n + 1 | _ => 0
structure Real where value : Nat
instance : Add Real := ⟨fun a _ => a⟩
def Dual := Nat
instance : LE Dual := ⟨fun a b : Nat => b ≤ a⟩
instance : OfNat Dual 0 := ⟨(0 : Nat)⟩
"""

TRUE = {
    "truncated subtraction": "(a b : Nat) (h : a ≤ b) : a - b = 0 := by verdict",
    "division by zero": "(a : Int) : a / 0 = 0 ∧ a % 0 = a := by verdict",
    "negative division": ": (-7 : Int) / 2 = -4 ∧ (7 : Int) % -2 = 1 := by verdict",
    "rationals": "(x : Rat) (h : 0 < x) : x / 2 < x := by verdict",
    "between rationals": "(x y : Rat) (h : x < y) : ∃ z, x < z ∧ z < y := by verdict",
    "a monotone function": "(f : Rat → Rat) (h : ∀ a b, a ≤ b → f a ≤ f b) (x) : f x ≤ f (x + 1 / 2) := by verdict",
    "a rational square": "(x : Rat) : 0 ≤ x * x := by verdict",
    "a law of products": "(p : Rat → Prop) (h : ∀ a b, p (a * b)) (x y : Rat) : p (x * y) := by verdict",
    "an element with a proof": "(n) (g : 0 < n) (p : Fin n → Prop) (h : ∀ i, p i) : p ⟨0, g⟩ := by verdict",
    "an element under a condition": "{α} (l : List α) (p : α → Prop) (h : ∀ a, p a) : ∀ i (g : i < l.length), p l[i]"
    " := by verdict",
    "casts": "(f : Nat → Nat) (n : Nat) : (0 : Int) ≤ f n := by verdict",
    "polymorphism": "(xs : List Nat) (ys : List Bool) : xs.reverse.length + ys.length = xs.length + ys.reverse.length"
    " := by verdict List.length_reverse",
    "class laws": "{M} [Commutative M] (a b : M) : Magma.op a b = Magma.op b a := by verdict Commutative.comm",
    "constructors": "(c : Colour) (h : c ≠ .red) : c = .green := by verdict",
    "injectivity": "(a b : Nat) (h : some a = some b) : a = b := by verdict",
    "equations": "(n) : half (n + 2) = half n + 1 := by verdict half",
    "lambdas": "(g : (Nat → Nat) → Nat) (h : ∀ f, g f = f 0) : g (fun n => n + 1) = 1 := by verdict",
    "an element in no fact": "{α} (a : α) (p : α → Prop) (h : ∀ x, p x) : ∃ x, p x := by verdict",
    "a nonempty type": "{α} [Nonempty α] (p : α → Prop) (h : ∀ x, p x) : ∃ x, p x := by verdict",
    "an awkward hypothesis": "(p : Prop) (f : ∀ n, Fin (n + 1)) (h : (∀ n, HEq (f n) (f 0)) ∧ p) : p := by verdict",
}
FALSE = {
    "negative naturals": ": ∃ n : Nat, n + 1 = 0 := by verdict",
    "subtraction": "(a b : Nat) : a - b + b = a := by verdict",
    "cancelling zero": "(x : Rat) : x / x = 1 := by verdict",
    "an empty type": "{α} (p : α → Prop) (h : ∀ x, p x) : ∃ x, p x := by verdict",
    "a type synonym": "(a : Dual) : 0 ≤ a := by verdict",
    "another instance": "{M} (i j : Magma M) (a : M) : i.op a a = j.op a a := by verdict",
    "a rational root": ": ∃ x : Rat, x * x = 2 := by verdict",
    "no rational root": "(h : ∀ x : Rat, x ^ 2 ≠ 2) : False := by verdict",
    "a root by division": "(h : ∀ x : Rat, 0 < x → 2 / x ≠ x) : False := by verdict",
    "reals of one's own": "(x y : Real) : x + y = y + x := by verdict",
    "an assumed order": "[LE Nat] (n : Nat) : n ≤ n := by verdict",
    "a partial function": "(n) (h : ∀ k (g : k < n), (Fin.mk k g).val = k) : ∃ i : Fin n, True := by verdict",
    "functions on naturals": "(h : ∀ f : Nat → Nat, 0 ≤ f 0) : False := by verdict",
}


@pytest.fixture(scope="module")
def verdicts(cache):
    goals = TRUE | FALSE
    messages = run_lean(PRELUDE + "".join(f"example {goal}\n" for goal in goals.values()))
    assert complaints(messages) == []
    return dict(zip(goals, (message.text.strip('"') for message in messages), strict=True))


@pytest.mark.parametrize("name", TRUE)
def test_a_true_goal_is_proved(verdicts, name):
    assert verdicts[name] == "proved"


@pytest.mark.parametrize("name", FALSE)
def test_a_false_goal_is_translated_and_not_proved(verdicts, name):
    assert verdicts[name] in ("unknown", "timeout")


def terms(sort, size):
    """Over `a b : sort`, with the operations on which Lean and SMT-LIB differ."""
    leaves = st.sampled_from(["a", "b", *(f"({n} : {sort})" for n in (0, 1, 2, 3, -1, -3) if n >= 0 or sort == "Int")])
    shapes = st.sampled_from([*(f"({{}} {op} {{}})" for op in "+-*/%"), "(if {} < a then {} else b)"])
    return st.recursive(leaves, lambda inner: st.builds(str.format, shapes, inner, inner), max_leaves=size)


@st.composite
def decidable_claims(draw):
    sort = draw(st.sampled_from(["Nat", "Int", "Fin 4"]))
    relations = st.sampled_from(["{} = {}", "{} ≤ {}", "{} < {}", "{} ≠ {}"])
    atoms = st.builds(str.format, relations, terms(sort, 3), terms(sort, 2)) | st.sampled_from(
        ["p = true", "p = false"]
    )
    connectives = st.sampled_from(["({} ∧ {})", "({} ∨ {})", "({} → {})", "({} ↔ ¬ {})"])
    body = draw(st.recursive(atoms, lambda inner: st.builds(str.format, connectives, inner, inner), max_leaves=3))
    a, b = (draw(st.integers(-3 if sort == "Int" else 0, 3)) for _ in "ab")
    return sort, a, b, draw(st.sampled_from(["∀", "∃"])), body


@settings(derandomize=True, max_examples=2, deadline=None, phases=[Phase.generate], suppress_health_check=HealthCheck)
@given(st.lists(decidable_claims(), min_size=16, max_size=16, unique=True))
def test_provers_never_contradict_leans_evaluation(cache, claims):
    text = PRELUDE
    for sort, a, b, quantifier, body in claims:
        claim = f"({quantifier} p : Bool, {body})"
        text += f"#eval let (a, b) : {sort} × {sort} := ({a}, {b}); decide {claim}\n"
        # The side that is false must not be proved.
        for side in (claim, f"¬ {claim}"):
            text += f"example (a b : {sort}) (ha : a = {a}) (hb : b = {b}) : {side} := by verdict\n"
    messages = run_lean(text)
    assert complaints(messages) == []
    answers = [message.text.strip('"') for message in messages]
    triples = list(zip(answers[::3], answers[1::3], answers[2::3], strict=True))
    for claim, (value, affirmed, denied) in zip(claims, triples, strict=True):
        assert (denied if value == "true" else affirmed) in ("unknown", "timeout"), claim
    assert any("proved" in triple for triple in triples)


@pytest.mark.parametrize(("sort", "pairs"), [("Nat", [(2, 5), (7, 0)]), ("Int", [(-7, 2), (7, -2), (-7, -2), (-7, 0)])])
def test_provers_prove_the_value_that_lean_computes(cache, sort, pairs):
    term, text = "(a - b) + 100 * (a / b) + 10000 * (a % b)", PRELUDE
    for a, b in pairs:
        value = f"(by_elab pure (toExpr (let (a, b) : {sort} × {sort} := ({a}, {b}); {term})))"
        text += f"example (a b : {sort}) (ha : a = {a}) (hb : b = {b}) : {term} = {value} := by verdict\n"
    assert [message.text for message in run_lean(text)] == ['"proved"'] * len(pairs)
