module
public import MalletTools.Worker.Proving
import Mallet.Frontend.Trust
import Mallet.Premise.Definitions
import MalletTools.Worker.Repair.Clear
import MalletTools.Worker.Repair.Names
import MalletTools.Worker.Repair.Unparsed
import MalletTools.Worker.Repair.Writing
import MalletTools.Worker.Signatures

/-! Mends the proofs of one command: all of its errors, or none. -/

namespace Mallet.Worker.Repair
open Lean

/-- Why a command is left. As in `src/mallet/api/editing/report.py`. -/
structure Refusal where
  status : String := "skipped"
  message : String
  goal : String := ""
  lemmas : Array Name := #[]
  counterexample : Option (List String) := none
  deriving ToJson

abbrev MendM := ExceptT Refusal RepairM

def refuse {α : Type} (message : String) : MendM α := throwThe Refusal { message }

/-- A definition of this file with an error outside its proofs, if `names` lead to one. -/
partial def brokenAmong? (env : Environment) (names : List Name) (seen : NameSet := {}) : IO (Option Name) := do
  let name :: rest := names | return none
  if seen.contains name || env.isImportedConst name then return ← brokenAmong? env rest seen
  let some info := (env.find? name).filter (!·.isTheorem) | brokenAmong? env rest seen
  let terms := info.type :: (info.value? (allowOpaque := true)).toList
  if ← terms.anyM fun term => pure term.hasSyntheticSorry <&&> (·.hasSyntheticSorry) <$> withoutProofs env term then
    return Frontend.ownerOf env name
  brokenAmong? env (info.getUsedConstantsAsSet.toList ++ rest) (seen.insert name)

/-- The goal of the whole value, if that is a proof. Refuses if the fault is not in the value. -/
def statementOf (draft : Draft) (whole : Piece) : MendM (Option Caught) := do
  let holed ← draft.probe whole.hole
  let some caught := holed.probed.goals.back? | refuse "The statement has an error."
  let (isProof, parts) ← (inGoal caught fun goal => return (← Meta.isProp (← goal.getType), ← Premise.goalExprs goal) :
    RepairM _)
  let hasFailed := parts.any (·.hasSyntheticSorry)
  unless isProof || hasFailed do return none
  if holed.faults.any (·.span.start < whole.span.start) then refuse "The statement has an error."
  if hasFailed then refuse "The statement rests on an error above it."
  let env := (← read).step.before.env.setExporting false
  if let some name ← brokenAmong? env (parts.flatMap (·.getUsedConstants)).toList then
    refuse s!"The statement is about `{privateToUserName name}`, whose definition has an error. Put that right first."
  return caught

/-- What the search said about the statement, or else about the goal where the proof is stuck. -/
def refusalAfter (statement? : Option Caught) : RepairM Refusal := do
  let attempts := (← get).attempts
  let own? := (← statement?.mapM shown).filter attempts.contains
  let some goal := own? <|> attempts.keys.head?
    | return { message := if statement?.isSome then "No change of the proof gets rid of the error."
        else "The error is in a definition, outside its proofs." }
  let some { outcome, counterexample?, .. } := attempts[goal]? | return { message := "" }
  if let some values := counterexample? then
    let values? := if values.isEmpty then "" else s!" for {", ".intercalate values}"
    let message := s!"{if own?.isSome then "The statement" else "What the definition claims"} is false{values?}."
    return { status := "failed", goal, message, counterexample := counterexample?.filter fun _ => own?.isSome }
  return match outcome with
    | .error message => { status := "failed", goal, message }
    | .ok { lemmas := #[], lines, .. } =>
      { status := "failed", goal, message := aligned 2 ("The proof that was found does not compile there." :: lines) }
    | .ok { lemmas, message, .. } => { status := "conditional", goal, message, lemmas := lemmas.map privateToUserName }

partial def mendAll (draft : Draft) : MendM Draft := do
  let some fault := draft.faults[0]? | return draft
  let values := valuesOf draft.command
  -- An error at a theorem's name, such as one from the kernel, may be about its proof.
  let some index := if draft.isParsed then values.findIdx? (fault.place ≤ ·.getTailPos?.elim 0 (·.byteIdx))
      else (List.range values.size).reverse.find? fun index => (spanOf values[index]!).start < fault.place
    | refuse "The error is not in a proof."
  let value := values[index]!
  let intended := draft.source.utf8ByteSize - (← read).following
  let whole := wholeValue draft value (if draft.isParsed then (spanOf value).stop else intended)
  let statement? ← statementOf draft whole
  unless draft.isParsed do
    let parsed ← if statement?.isSome then makeParse draft whole else pure draft
    if parsed.isParsed then return ← mendAll parsed else refuse "It does not parse."
  if let some cleared ← clear? draft index statement?.isSome then return ← mendAll cleared
  let refusal ← refusalAfter statement?
  if statement?.isSome && refusal.counterexample.isNone then
    if let some cleared ← clearAsOnce? draft index then return ← mendAll cleared
  throwThe Refusal refusal

/-- Writes their successors for the deprecated names in each proof, as far as it then compiles. -/
def renameAll (draft : Draft) : RepairM Draft :=
  (valuesOf draft.command).foldrM (init := draft) fun value draft => do
    let edits := draft.renamings (spanOf value)
    if edits.isEmpty then return draft
    let .ok (some _) ← (statementOf draft (wholeValue draft value (spanOf value).stop)).run | return draft
    let all ← draftOf (edits.foldl (fun source edit => edit.apply source) draft.source)
    if all.faults.isEmpty then return all
    edits.foldlM (init := draft) fun draft edit => do
      let edited ← draft.edit edit
      return if edited.faults.isEmpty then edited else draft

def mendChecked (original : Draft) (renames : Bool) : MendM Draft := do
  let mended ← mendAll original
  let mended ← if renames then renameAll mended else pure mended
  let (before, after) := ((← read).step.before.env, mended.probed.after.env)
  if let some retyped ← retyped? before original.probed.after.env after then
    throwThe Refusal { status := "failed", message := retyped.message }
  let isFailure (info : ConstantInfo) := (info.value? (allowOpaque := true)).any (·.hasSyntheticSorry)
  if (declaredBetween before after).any isFailure then refuse "It rests on an error above it."
  if mended.source.contains standIn && !original.source.contains standIn then refuse "It does not parse."
  return mended

/-- The answer has the command's old and new text, or why it is left. -/
public def mend (document : Document) (token : IO.CancelToken) (start : Position) (config : Config) (known : Known)
    (renames : Bool) : IO Json := do
  let some step := document.steps.find? (·.start == start) | throw <| .userError "No command begins there."
  let source := step.context.fileMap.source
  let following := source.utf8ByteSize - intendedEnd step
  let textOf (source : String) := Span.text ⟨(spanOf step.command).start, source.utf8ByteSize - following⟩ source
  let work : RepairM Json := do
    let original ← draftOf source
    return match ← (mendChecked original renames).run with
      | .error refusal => toJson refusal
      | .ok mended => json% {
        status: $(if original.faults.isEmpty then "renamed" else "proved"), old: $(textOf source),
        new: $(textOf mended.source) }
  let (answer, memory) ← (work.run { step, token, config, known, following }).run {}
  return answer.mergeObj (json% { warning: $(memory.warning?) })

end Mallet.Worker.Repair
