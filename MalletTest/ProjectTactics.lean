import Mallet.Rules.ProjectTactics
import MalletTest.Proposals

/-! A project's own tactics. -/

#guard Mallet.Rules.splitTactics " tidy, simp [a, b] <;> omega ,, exact ⟨1, rfl⟩" ==
  ["tidy", "simp [a, b] <;> omega", "exact ⟨1, rfl⟩"]

macro "halves" : tactic => `(tactic| refine ⟨?_, ?_⟩)

set_option mallet.tactics "not_imported, halves, simp [Nat.add_comm, h]"

/--
info: halves ⇒ 2
simp [Nat.add_comm, h] ⇒ 0
-/
#guard_msgs in
example (a b : Nat) (h : 0 < a) : a + b = b + a ∧ 0 < a := by
  proposals "project" []
  omega

/--
info:
`mallet.tactics` names `not_imported`, which this file cannot parse. Import the tactic, or correct the option.
-/
#guard_msgs (whitespace := lax) in
run_meta Lean.logInfo (← Mallet.Rules.adviceOnTactics)
