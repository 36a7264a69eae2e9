module
public import MalletTools.Worker.Document
import Lean.Elab.Frontend
import Lean.Elab.Import

/-! Follows an edit of a file. Its imports stay loaded, and the commands above the edit stay elaborated. -/

namespace Mallet.Worker
open Lean Elab Dataset

/-- Where the commands begin, and what is imported for them. -/
def headerOf? (input : Parser.InputContext) : IO (Option (Parser.ModuleParserState × Bool × Array Import)) := do
  let (header, parserState, messages) ← Parser.parseHeader input
  if messages.hasErrors then return none
  return some (parserState, HeaderSyntax.isModule header, HeaderSyntax.imports header)

def Step.start (step : Step) : Position :=
  step.context.fileMap.toPosition (step.command.getPos?.getD step.context.cmdPos)

/-- Elaborates `input` from the step `resumed` on, which begins at `parserState`. -/
def Document.resume (document : Document) (input : Parser.InputContext) (resumed : Step)
    (parserState : Parser.ModuleParserState) (kept : Array Step) : IO Document := do
  let mut steps := kept.map ({ · with context.fileMap := input.fileMap })
  let mut holes := document.holes.filter fun hole => !kept.isEmpty && hole.lt resumed.start
  let state ← IO.mkRef { commandState := resumed.before, parserState, cmdPos := parserState.pos : Frontend.State }
  repeat
    let { commandState := before, parserState, .. } ← state.get
    let finished ← Frontend.processCommand { inputCtx := input } state
    let { commandState := after, commands, .. } ← state.get
    state.modify ({ · with commandState.snapshotTasks := #[] })
    let command := commands.back!
    let context := { resumed.context with fileMap := input.fileMap, cmdPos := parserState.pos, ref := command }
    let step : Step := { command, context, before := { before with infoState := {}, messages := {} } }
    steps := steps.push step
    holes := holes ++ holesOfExamples { command, context, before, after } step.start
    if finished then break
  let env := (← state.get).commandState.env.setExporting false
  discard <| IO.wait env.checked
  let all := steps
  let unfinished := unfinishedIn env fun name => (all.findRev? (!·.before.env.contains name)).elim ⟨1, 0⟩ (·.start)
  holes := (holes ++ unfinished.flatMap (·.holes)).toList.eraseDups.toArray
  return { module := document.module, steps, unfinished, holes, probed := ← IO.mkRef none }

/-- The work that gives the document of `text`; none if that has other imports. -/
public def Document.edit? (document : Document) (text : String) : IO (Option (IO Document)) := do
  let some first := document.steps[0]? | return none
  let (old, file) := (first.context.fileMap.source, first.context.fileName)
  let input := Parser.mkInputContext (text.dropPrefix "\uFEFF").toString file
  let (some (_, imported), some (afterHeader, wanted)) :=
    (← headerOf? (Parser.mkInputContext old file), ← headerOf? input) | return none
  unless imported == wanted do return none
  let changed := old.firstDiffPos input.fileMap.source
  -- The command before the edited one goes too: the edit may have made it longer.
  let count := document.steps.countP (·.context.cmdPos < changed) - 2
  let resumed := document.steps[count]?.getD first
  let parserState := if count == 0 then afterHeader else { pos := resumed.context.cmdPos, hasLeading := false }
  return some (document.resume input resumed parserState (document.steps.take count))

end Mallet.Worker
