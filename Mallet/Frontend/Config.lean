module

/-! The options of one call. -/

/-- Written as in `hammer (timeout := 30) -provers`. -/
public structure Mallet.Config where
  /-- The wall-clock limit, in seconds. -/
  timeout : Nat := 10
  /-- The most premises that are selected. Each strategy takes the best few of them. -/
  premises : Nat := 96
  /-- Whether cvc5 and Z3 are called. -/
  provers : Bool := true
  /-- Whether induction is tried. -/
  induction : Bool := true
  /-- How many attempts run at once. Zero means one for each core, up to eight. -/
  threads : Nat := 0
