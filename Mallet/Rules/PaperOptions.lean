module

/-! The paper's k₁ and k₂, and their priorities. -/

/-- The options of the paper's schedules. -/
public structure Mallet.Rules.PaperOptions where
  /-- How many premises the provers get. -/
  proverPremises : Nat := 16
  /-- How many premises are applied. -/
  applyPremises : Nat := 32
  /-- The chance of success, in percent, that a prover call is given. -/
  proverPriority : Nat := 10
  /-- The chance that applying a premise is given. -/
  applyPriority : Nat := 20
