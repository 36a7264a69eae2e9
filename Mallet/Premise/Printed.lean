module
public import Mallet.Premise.Text
import Lean.LibrarySuggestions.Basic
import Mallet.Premise.Fact
import Mallet.Premise.Logic
import Mallet.Limits

/-! The signatures of compiled declarations, for datasets and for selectors that read text. -/

public section
namespace Mallet.Premise
open Lean Meta

structure Printed where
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
def premisesOf (printing : Printing) (module : Name) (names : Array Name) : MetaM (Array Printed) := do
  let env ← getEnv
  names.filterMapM fun name => do
    if isAuxiliary env name || (printing == .plain && isBlacklisted env module name) then return none
    let (firstLine, lastLine) := linesOf env name
    -- A statement that is too big to print is still a premise.
    let signature := (← quietly? (withCurrHeartbeats (printSignature printing name))).getD s!"{kindOf env name} {name}"
    return some { name := name.toString, kind := kindOf env name, signature, isPrivate := isPrivateName name,
                  firstLine, lastLine }

/-- With the extensions that printing needs. -/
def importForPrinting (modules : Array Name) : IO Environment :=
  importModules (modules.map ({ module := · })) {} (loadExts := true)

/-- Runs `action` outside any file. -/
def runIn {α : Type} (env : Environment) (action : MetaM α) : IO α :=
  Prod.fst <$> action.run'.toIO { fileName := "", fileMap := default } { env }

end Mallet.Premise
