module
public import Lean.Data.Json
public import Mallet.Search.Breadth

/-! The options of one call. -/

/-- Written as in `hammer (timeout := 30) -provers`. -/
public structure Mallet.Config extends Mallet.Search.Breadth where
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
  /-- `default`; one of the paper's: `aesop`, `auto`, `aesop+auto`, `full`, `cumul`; or attempts, as in `z3 ext`. -/
  schedule : String := "default"
  deriving Lean.FromJson, Lean.ToJson

/-- From the fields that differ from their defaults. -/
public def Mallet.Config.ofSettings (settings : Lean.Json) : Except String Config := do
  let defaults := Lean.toJson ({} : Config)
  for (name, _) in (← settings.getObj?).toArray do
    unless (defaults.getObjVal? name).isOk do throw s!"`hammer` has no option `{name}`."
  Lean.fromJson? (defaults.mergeObj settings)
