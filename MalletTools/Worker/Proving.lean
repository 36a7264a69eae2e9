module
public import Mallet.Frontend.Config
public import Mallet.Search.Context
public import MalletTools.Worker.Document
import Lean.Meta.Closure
import Mallet.Frontend.Hints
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

/-- What the caller has learned about declarations that are unfinished in the text. -/
public structure Known where
  /-- It has a script for each of their holes. -/
  filled : Array Declaration
  /-- Their statements are false. -/
  refuted : Array Declaration
  deriving FromJson

/-- The constants of this file that are among `names`, or that `names` cite, directly or not. -/
partial def restsOn (env : Environment) (names : Array Name) (found : NameSet := {}) : NameSet :=
  names.foldl (init := found) fun found name =>
    if found.contains name || env.isImportedConst name then found
    else restsOn env ((env.find? name).elim #[] (·.getUsedConstantsAsSet.toArray)) (found.insert name)

/-- Reads the entries of `hammer [foo, h x, -bar]`. Each is parsed by itself, so it cannot be more than one entry. -/
public def readHints (entries : Array String) : TermElabM Search.Hints := do
  let env ← getEnv
  let parse (text : String) := Parser.runParserCategory env `term text "hint"
  entries.foldlM (init := {}) fun hints entry => do
    let excluded? := (entry.trimAscii.toString.dropPrefix? "-").bind fun name => (parse name.toString).toOption
    try
      match excluded?.filter (·.isIdent) with
      | some name => Frontend.exclude hints name
      | none => Frontend.include hints (← ofExcept (parse entry))
    catch error => throwError "The hint `{entry}` cannot be used. {error.toMessageData}\n\
      Give the name of a theorem or a definition, a proof term, or `-name` to avoid a lemma or a hypothesis."

public structure Found where
  lines : List String
  /-- The lemmas that make the script conditional. If there are any, `message` says why. -/
  lemmas : Array Name := #[]
  message : String := ""
  /-- The filled declarations of this file that the proof rests on. -/
  assumed : Array Declaration := #[]

public structure Attempt where
  /-- A script, which is conditional or has been accepted by the kernel; or else what `hammer` would say. -/
  outcome : Except String Found
  /-- Values at which the goal is false, each as `x := …`. -/
  counterexample? : Option (List String) := none
  /-- The lines of a script with `sorry`s, and the goals of those. -/
  partial? : Option (List String × Array String) := none

/-- Without a hypothesis that the hints exclude, a true goal may be false too. -/
def counterexampleIn? (hints : Search.Hints) (result : Search.Result) : Option (List MessageData) := do
  guard !(hints.steps.any (·.head.startsWith "clear"))
  result.findings.findSome? fun | .refuted values => some values | _ => none

/-- A lemma that is known to be false is avoided, even if a hint names it. -/
def Known.steer (known : Known) (env : Environment) (hints : Search.Hints) : Search.Hints :=
  let refuted := known.refuted.filterMap (·.resolve? env)
  { hints with filled := known.filled.filterMap (·.resolve? env), excluded := hints.excluded ++ refuted
               lemmas := hints.lemmas.filter (!refuted.contains ·) }

public def proveOne (config : Config) (readHints : TermElabM Search.Hints) (known : Known) (goal : MVarId) :
    TermElabM Attempt :=
  tryCatchRuntimeEx (handler := fun error => return { outcome := .error (← error.toMessageData.toString) }) do
    let (hints, filled) := (known.steer ((← getEnv).setExporting false) (← readHints), known.filled)
    let (answer, result, _) ← Frontend.investigate config hints goal
    let shown (message : MessageData) : TermElabM String := do (← addMessageContext message).toString
    let counterexample? ← (counterexampleIn? hints result).mapM (·.mapM shown)
    match answer with
    | .failed message =>
      let partial? ← (result.partial?.filter fun _ => counterexample?.isNone).mapM fun found =>
        return (found.script.lines, ← found.goals.mapM shown)
      return { outcome := .error (← shown message), counterexample?, partial? }
    | .conditional script lemmas message =>
      return { outcome := .ok { lines := script.lines, lemmas, message := ← message.toString }, counterexample? }
    | .proved script =>
      let proof ← instantiateMVars (.mvar goal)
      discard <| mkAuxTheorem (← goal.getType) proof (zetaDelta := true) (cache := false)
      let env := (← getEnv).setExporting false
      let cited := if config.conditional || filled.isEmpty then #[] else proof.getUsedConstants
      let owners := NameSet.ofArray ((restsOn env cited).toArray.map (Frontend.ownerOf env))
      let assumed := filled.filter fun each => (each.resolve? env).any owners.contains
      return { outcome := .ok { lines := script.lines, assumed }, counterexample? }

end Mallet.Worker
