module
public import Mallet.Frontend.Config
public import MalletTools.Worker.Document
import Lean.Meta.Closure
import Mallet.Frontend.Run
import Mallet.Frontend.Trust

/-! Runs `hammer` at one goal of a file, some of whose lemmas have scripts that are not yet pasted. -/

namespace Mallet.Worker
open Lean Elab Meta

/-- As in `src/mallet/api/goals.py`. -/
public structure Declaration where
  module : String
  name : String
  deriving FromJson, ToJson

/-- The module must match as well as the name: two files of a project may each have a `foo`. -/
def Declaration.resolve? (declaration : Declaration) (env : Environment) : Option Name := do
  let name := declaration.name.toName
  let module := (env.getModuleIdxFor? name).elim env.mainModule (env.header.moduleNames[·.toNat]!)
  guard (env.contains name && module.toString == declaration.module)
  return name

/-- The constants of this file that are among `names`, or that `names` cite, directly or not. -/
partial def restsOn (env : Environment) (names : Array Name) (found : NameSet := {}) : NameSet :=
  names.foldl (init := found) fun found name =>
    if found.contains name || env.isImportedConst name then found
    else restsOn env ((env.find? name).elim #[] (·.getUsedConstantsAsSet.toArray)) (found.insert name)

public structure Found where
  lines : List String
  /-- The lemmas that make the script conditional. If there are any, `message` says why. -/
  lemmas : Array Name := #[]
  message : String := ""
  /-- The filled declarations of this file that the proof rests on. -/
  assumed : Array Declaration := #[]

/-- A script, which is conditional or has been accepted by the kernel; or else what `hammer` would say. -/
public def proveOne (config : Config) (filled : Array Declaration) (goal : MVarId) : TermElabM (Except String Found) :=
  tryCatchRuntimeEx (handler := fun error => .error <$> error.toMessageData.toString) do
    let before := (← getEnv).setExporting false
    match ← Frontend.solve config { filled := filled.filterMap (·.resolve? before) } goal with
    | .failed message => throwError message
    | .conditional script lemmas message => return .ok { lines := script.lines, lemmas, message := ← message.toString }
    | .proved script =>
      let proof ← instantiateMVars (.mvar goal)
      discard <| mkAuxTheorem (← goal.getType) proof (zetaDelta := true) (cache := false)
      let env := (← getEnv).setExporting false
      let cited := if config.conditional || filled.isEmpty then #[] else proof.getUsedConstants
      let owners := NameSet.ofArray ((restsOn env cited).toArray.map (Frontend.ownerOf env))
      return .ok { lines := script.lines, assumed := filled.filter fun each => (each.resolve? env).any owners.contains }

end Mallet.Worker
