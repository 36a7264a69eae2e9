module
public import Mallet.Frontend.Config
public import Lean.Data.Options
import Mallet.Premise.Options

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

def traces : List (Name × Name) := [
  (`hammer.premises, `premises), (`premiseSelection.debug, `premises), (`premiseSelection.cloud.debug, `premises),
  (`premiseSelection.cloud.debug.full, `premises), (`hammer.debug, `prover), (`auto.tptp.printQuery, `prover),
  (`auto.tptp.result, `prover), (`hammer.profiling, `time), (`premiseSelection.cloud.profiling, `time)]

def idleSwitches : List Name := [`hammer.singleTacticParallel, `auto.getHints.failOnParseError,
  `premiseSelection.checkMaxUnindexedPremises, `premiseSelection.indexByIndividualPremise]

/-- For an option that LeanHammer registers: given a value, the options here that take it. -/
public def meaningOf? (option : Name) : Option (DataValue → Except String (List Name)) :=
  let taking (sample : DataValue) (kind : String) (stored : List Name) := some fun (value : DataValue) =>
    if value.sameCtor sample then .ok stored else .error s!"`{option}` takes {kind}."
  let switch := taking true "`true` or `false`"
  if let some name := names.find? (defaultOf · == option) then some fun value => check name value *> pure [option]
  else if let some (_, own) := traces.find? (`trace ++ ·.1 == option) then switch [`trace.mallet ++ own]
  else if option == Premise.leanHammerServer then taking "" "an address in quotes" [`mallet.model, option]
  else if option == `premiseSelection.maxUnindexedPremises then taking (0 : Nat) "a number" []
  else if idleSwitches.contains option then switch []
  else none

/-- The configuration that `chosen` asks for, and the options among them that have no meaning here. -/
public def apply (chosen : Options) (config : Config) : Config × List Name := Id.run do
  let largest (among : List Name) : Option Nat := (among.filterMap chosen.get?).max?
  let percent (among : List Name) (usual : Nat) := (largest among).elim usual (max 1 <| min 99 ·)
  let noProvers := chosen.getBool `disableAuto || (chosen.getBool `disableDuper && chosen.getBool `disableSmt)
  -- LeanHammer selects as many as its hungriest part takes, so one count alone lowers nothing.
  let most := (largest counts).getD 0
  let usual := if config.setsPremises then config.premises else Config.premisesPerShare
  let setsBoth := chosen.contains `aesopPremises && (largest proverCounts).isSome
  let config := { config with
    premises := if setsBoth || most > usual then most else config.premises
    applyPremises := (largest [`aesopPremises]).getD config.applyPremises
    proverPremises := (largest proverCounts).getD config.proverPremises
    applyPriority := percent [`aesopPremisePriority] config.applyPriority
    proverPriority := percent proverPriorities config.proverPriority
    provers := config.provers && !noProvers
    threads := if chosen.getBool `parallelism true then config.threads else 1
    timeout := match largest [`wallclockTimeout] with
      | none => config.timeout
      | some 0 => Config.maxTimeout
      | some seconds => min seconds Config.maxTimeout }
  let understood := counts ++ proverPriorities ++ [`aesopPremisePriority, `wallclockTimeout, `parallelism] ++
    if noProvers then [`disableAuto, `disableDuper, `disableSmt] else []
  return (config, names.filter fun name =>
    !understood.contains name && (chosen.find? name).any (!· matches .ofBool false))

end Mallet.Frontend.LeanHammer
