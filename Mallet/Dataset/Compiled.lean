module
public import Mallet.Premise.Text
import Lean.LibrarySuggestions.Basic
import Mallet.Premise.Fact
import Mallet.Premise.Logic
import Mallet.Limits

/-! What a dataset takes from finished declarations: signatures, opening states, and the premises of proof terms. -/

public section
namespace Mallet.Dataset
open Lean Meta Premise

structure Premise where
  name : String
  kind : String
  signature : String
  isPrivate : Bool
  firstLine : Nat
  lastLine : Nat
  deriving ToJson

/-- Basic logic, metaprogramming, instances and what is deprecated. -/
def isBlacklisted (env : Environment) (module name : Name) : Bool :=
  LibrarySuggestions.isDeniedPremise env name (allowPrivate := true) || isInstanceCore env name ||
    (env.findConstVal? name).any (isBasicLogic env module ·.type)

/-- The naive variant has no blacklist. -/
def premisesOf (printing : Printing) (module : Name) (names : Array Name) : MetaM (Array Premise) := do
  let env ← getEnv
  names.filterMapM fun name => do
    if isAuxiliary env name || (printing == .plain && isBlacklisted env module name) then return none
    let (firstLine, lastLine) := linesOf env name
    -- A statement that is too big to print is still a premise.
    let signature := (← quietly? (withCurrHeartbeats (printSignature printing name))).getD s!"{kindOf env name} {name}"
    return some { name := name.toString, kind := kindOf env name, signature, isPrivate := isPrivateName name,
                  firstLine, lastLine }

structure Opening where
  name : String
  /-- One for each printing that was asked for. -/
  states : Array String
  premises : Array String
  deriving ToJson

def openingsOf (printings : Array Printing) (names : Array Name) : MetaM (Array Opening) := do
  let env ← getEnv
  names.filterMapM fun name => quietly? <| withCurrHeartbeats do
    let .thmInfo info ← getConstInfo name | failure
    return { name := name.toString, states := ← printings.mapM (printOpening · info.type)
             premises := (citedTheorems env info.value).map (·.toString) }

/-- Runs `action` outside any file. -/
def runIn {α : Type} (env : Environment) (action : MetaM α) : IO α :=
  Prod.fst <$> action.run'.toIO { fileName := "", fileMap := default } { env }

end Mallet.Dataset
