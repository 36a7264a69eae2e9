module
public import Lean.Data.Json

/-! The options of one call. -/

/-- Written as in `hammer (timeout := 30) -provers`. -/
public structure Mallet.Config where
  /-- The wall-clock limit, in seconds. -/
  timeout : Nat := 10
  /-- The most premises that are selected. Each strategy takes the best few of them. -/
  premises : Nat := 96
  /-- Whether provers are called. -/
  provers : Bool := true
  /-- Whether induction is tried. -/
  induction : Bool := true
  /-- How many attempts run at once. Zero means one for each core, up to eight. -/
  threads : Nat := 0
  /-- `default`, or one of the paper's: `aesop`, `auto`, `aesop+auto`, `full`, `cumul`. -/
  schedule : String := "default"
  /-- In best-first search and the paper's schedules: how many premises the provers get. -/
  proverPremises : Nat := 16
  /-- There too: how many premises are applied. -/
  applyPremises : Nat := 32
  /-- In best-first search: the chance of success, in percent, that a prover call is given. -/
  proverPriority : Nat := 10
  /-- There too: the chance that applying a premise is given. -/
  applyPriority : Nat := 20
  deriving Lean.FromJson, Lean.ToJson
