module
public import Lean.Data.Json
public import Mallet.Rules.PaperOptions

/-! The options of one call. -/

/-- Written as in `hammer (timeout := 30) -provers`. -/
public structure Mallet.Config extends Mallet.Rules.PaperOptions where
  /-- The limit, in seconds. It counts the time for which the call has its turn on the cores. -/
  timeout : Nat := 10
  /-- The most premises that are selected. If it is not set, 96 for every ten seconds of two cores. -/
  premises : Nat := UInt32.size
  /-- Whether provers are called. -/
  provers : Bool := true
  /-- Whether induction is tried. -/
  induction : Bool := true
  /-- How many work items run at once, and at most one for each core. Zero means one for each. -/
  threads : Nat := 0
  /-- `default`; one of the paper's: `aesop`, `auto`, `aesop+auto`, `full`, `cumul`; or rules, as in `z3 ext`.
  `default -z3` leaves one out. -/
  schedule : String := "default"
  /-- Whether a proof may use lemmas that rest on `sorry`, on added axioms or on native code. -/
  conditional : Bool := false
  deriving Lean.FromJson, Lean.ToJson

public def Mallet.Config.maxTimeout : Nat := 3600

/-- Tuned: how many premises are selected for every ten seconds of two cores. -/
public def Mallet.Config.premisesPerShare : Nat := 96

/-- The most that are selected unasked. -/
public def Mallet.Config.mostPremises : Nat := 1536

public def Mallet.Config.setsPremises (config : Config) : Bool := config.premises != ({} : Config).premises

/-- From the fields that differ from their defaults. -/
public def Mallet.Config.ofSettings (settings : Lean.Json) : Except String Config := do
  let defaults := Lean.toJson ({} : Config)
  for (name, _) in (← settings.getObj?).toArray do
    unless (defaults.getObjVal? name).isOk do throw s!"`hammer` has no option `{name}`."
  Lean.fromJson? (defaults.mergeObj settings)
