module
public import Mallet.Frontend.Config
public import Lean.Data.Options

/-! What LeanHammer's options, as in `hammer {autoPremises := 16}`, mean here. -/

namespace Mallet.Frontend.LeanHammer
open Lean

def proverCounts : List Name := [`autoPremises, `duperPremises, `smtPremises]
def counts : List Name := `aesopPremises :: `grindPremises :: proverCounts
def proverPriorities : List Name := [`aesopAutoPriority, `aesopDuperPriority, `aesopSmtPriority]

def numbers : List Name := counts ++ proverPriorities ++
  [`aesopPremisePriority, `aesopGrindPriority, `wallclockTimeout, `solverTimeout, `solverShortTimeout,
    `solverLongTimeout]
def switches : List Name :=
  [`disableAuto, `disableDuper, `disableSmt, `disableAesop, `disableGrind, `parallelism, `outputAllSuggestions]
def words : List Name := [`preprocessing, `solver, `goalHypPrefix, `negGoalLemmaName]

/-- The options of all its releases. -/
public def names : List Name := numbers ++ switches ++ words

/-- The name under which `set_option` gives an option a default. -/
public def defaultOf (name : Name) : Name := `hammer ++ name.appendAfter "Default"

public def check (name : Name) (value : DataValue) : Except String Unit := do
  unless names.contains name do
    throw s!"LeanHammer has no option `{name}`. Mallet's own come first, as in `hammer (timeout := 30)`."
  if numbers.contains name && !(value matches .ofNat _) then throw s!"`{name}` takes a number."
  if switches.contains name && !(value matches .ofBool _) then throw s!"`{name}` takes `true` or `false`."

/-- The configuration that `given` asks for, and the options among them that have no meaning here. -/
public def apply (given : Options) (config : Config) : Config × List Name := Id.run do
  let largest (among : List Name) : Option Nat := (among.filterMap given.get?).max?
  let percent (among : List Name) (usual : Nat) := (largest among).elim usual (max 1 <| min 99 ·)
  let noProvers := given.getBool `disableAuto || (given.getBool `disableDuper && given.getBool `disableSmt)
  -- LeanHammer selects as many as its hungriest part takes, so one count alone lowers nothing.
  let floor := if given.contains `aesopPremises && (largest proverCounts).isSome then 0 else config.premises
  let config := { config with
    premises := max floor ((largest counts).getD 0)
    applyPremises := (largest [`aesopPremises]).getD config.applyPremises
    proverPremises := (largest proverCounts).getD config.proverPremises
    applyPriority := percent [`aesopPremisePriority] config.applyPriority
    proverPriority := percent proverPriorities config.proverPriority
    provers := config.provers && !noProvers
    threads := if given.getBool `parallelism true then config.threads else 1
    timeout := match largest [`wallclockTimeout] with
      | none => config.timeout
      | some 0 => Config.maxTimeout
      | some seconds => min seconds Config.maxTimeout }
  let understood := counts ++ proverPriorities ++ [`aesopPremisePriority, `wallclockTimeout, `parallelism] ++
    if noProvers then [`disableAuto, `disableDuper, `disableSmt] else []
  return (config, names.filter fun name =>
    !understood.contains name && (given.find? name).any (!· matches .ofBool false))

end Mallet.Frontend.LeanHammer
