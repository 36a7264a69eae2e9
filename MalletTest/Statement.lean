import Lean.Elab.Tactic.Basic
import Mallet.Search.Statement

/-! Which goals are one node of the graph. -/

open Lean Meta Elab Tactic Mallet.Search

/-- Says whether the first two goals are the same, and if so, which names correspond. -/
elab "compare" : tactic => do
  let one :: other :: _ ← getGoals | failure
  if (← statementOf [one]) != (← statementOf [other]) then return ← logInfo "unlike"
  logInfo m!"{((← namesOf one).zip (← namesOf other)).qsort (·.1 < ·.1)}"

/-- info: [(a, c), (b, d), (h, m), (k, l)] -/
#guard_msgs in
example : (∀ a b : Nat, a < b → b < 5 → a < 9) ∧ ∀ a b : Nat, b < 5 → a < b → a < 9 := by
  refine ⟨fun a b h k => ?_, fun c d l m => ?_⟩
  compare
  all_goals omega

/-- info: unlike -/
#guard_msgs in
example : (∀ a b : Nat, a < b → b < 5 → a < 9) ∧ ∀ a b : Nat, b < a → a < 5 → a < 9 := by
  refine ⟨fun a b h k => ?_, fun c d l m => ?_⟩
  compare
  all_goals omega
