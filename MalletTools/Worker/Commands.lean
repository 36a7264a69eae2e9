module
public import MalletTools.Worker.Proving
import Lean.Parser.Command
import MalletTools.Worker.Signatures

/-! The commands of a file, what each declares, and whether a theorem among those is false. -/

namespace Mallet.Worker
open Lean Meta

/-- As the text has them, in their namespace. Lean may have refused to declare them. -/
def Step.writtenNames (step : Step) : Array Name :=
  let space := step.before.scopes.head!.currNamespace
  ((nodesOf step.command).filter fun stx => stx.isOfKind ``Parser.Command.declId && stx[0].isIdent).map fun name =>
    (space ++ name[0].getId.eraseMacroScopes).replacePrefix (space ++ `_root_) .anonymous

/-- The index of the step that declares `name`, if it is from `low` on and below `high`. -/
partial def Document.indexOf (document : Document) (name : Name) (low high : Nat) : Nat :=
  let middle := (low + high) / 2
  if middle == low then low
  else if document.steps[middle]?.any (·.before.env.setExporting false |>.contains name) then
    document.indexOf name low middle
  else document.indexOf name middle high

/-- As `Command` in `src/mallet/api/editing/editor.py`. -/
public def Document.commands (document : Document) : Array Json := Id.run do
  let (some first, some last) := (document.steps[0]?, document.steps.back?) | return #[]
  let mut declared := document.steps.map fun _ => (#[] : Array Name)
  for info in declaredBetween first.before.env last.before.env do
    declared := declared.modify (document.indexOf info.name 0 document.steps.size) (·.push info.name)
  return (document.steps.zip declared).pop.map fun (step, declared) =>
    let names := step.writtenNames ++ (declared.map privateToUserName).qsort (·.getNumParts < ·.getNumParts)
    json% { line: $(step.start.line), column: $(step.start.column), declared: $declared,
            names: $(names.toList.eraseDups) }

/-- Whether tests on values show the statement of this theorem to be false. -/
public def Document.refutes (document : Document) (token : IO.CancelToken) (name : Name) (timeout : Nat) :
    IO Bool := do
  let some last := document.steps.back? | return false
  let some (.thmInfo { type, .. }) := (last.before.env.setExporting false).find? name | return false
  let some step := document.steps[document.indexOf name 0 document.steps.size]? | return false
  let call := Unhygienic.run `(tactic| sorry)
  let probed ← probe step.context step.before (Unhygienic.run `(command| example : True := by $call:tactic)) #[call]
  probed.goals.anyM fun caught => caught.run token fun _ => withLCtx {} #[] do
    let (_, goal) ← (← mkFreshExprSyntheticOpaqueMVar type).mvarId!.intros
    let attempt ← goal.withContext (proveOne { schedule := "counterexample", timeout } (pure {}) ⟨#[], #[]⟩ goal)
    return attempt.counterexample?.isSome

end Mallet.Worker
