module
public import MalletTools.Worker.Document
import Lean.Elab.Import

/-! Follows an edit of a file. Its imports stay loaded, and the commands above the edit stay elaborated. The others are
elaborated when a request needs them, so a goal does not wait for the proofs below it. -/

namespace Mallet.Worker
open Lean Elab Dataset

/-- Where the commands begin, and what is imported for them. -/
def headerOf? (input : Parser.InputContext) : IO (Option (String.Pos.Raw × Bool × Array Import)) := do
  let (header, parserState, messages) ← Parser.parseHeader input
  if messages.hasErrors then return none
  return some (parserState.pos, HeaderSyntax.isModule header, HeaderSyntax.imports header)

/-- A last step that has no command stands for the rest of the file, which is not yet elaborated. -/
def Step.rest (context : Command.Context) (cmdPos : String.Pos.Raw) (state : Command.State) : Step :=
  { command := .missing, context := { context with cmdPos, ref := .missing }
    before := { state with infoState := {}, messages := {}, snapshotTasks := #[] } }

/-- The document of `text`, as far as that has not changed; none if it has other imports. -/
public def Document.edit? (document : Document) (text : String) : IO (Option Document) := do
  let some first := document.steps[0]? | return none
  let (old, file) := (first.context.fileMap.source, first.context.fileName)
  let input := Parser.mkInputContext text file
  let (some (_, imported), some (afterHeader, wanted)) :=
    (← headerOf? (Parser.mkInputContext old file), ← headerOf? input) | return none
  unless imported == wanted do return none
  let changed := old.firstDiffPos input.fileMap.source
  -- The command before the edited one goes too: the edit may have made it longer.
  let count := document.steps.countP (·.context.cmdPos < changed) - 2
  let { context, before, .. } := document.steps[count]?.getD first
  let rest := Step.rest context (if count == 0 then afterHeader else context.cmdPos) before
  let steps := ((document.steps.take count).push rest).map ({ · with context.fileMap := input.fileMap })
  let holes := document.holes.filter fun hole => count > 0 && hole.lt rest.start
  return some { document with steps, holes, unfinished := #[], probed := ← IO.mkRef none }

/-- Elaborates the commands that begin on or above `line?`, or else all. Only then are the document's holes known. -/
public def Document.advance (document : Document) (line? : Option Nat) : IO Document := do
  let isWanted (step : Step) := step.command.isMissing && line?.all (step.start.line ≤ ·)
  let some first := document.steps.back?.filter isWanted | return document
  let input := Parser.mkInputContext first.context.fileMap.source first.context.fileName
  let mut (steps, holes, rest) := (document.steps.pop, document.holes, first)
  let mut parser := parserAt rest.context.cmdPos
  repeat
    let ({ command, context, after, .. }, next) ← elaborateNext rest.context rest.before input parser
    let step := { rest with command, context }
    steps := steps.push step
    holes := holes ++ holesOfExamples { step with after } step.start
    (parser, rest) := (next, Step.rest step.context next.pos after)
    if Parser.isTerminalCommand command then break
    unless isWanted rest || next.recovering do
      discard <| IO.wait after.env.checked
      return { document with steps := steps.push rest, holes }
  let env := rest.before.env.setExporting false
  discard <| IO.wait env.checked
  let all := steps
  let unfinished := unfinishedIn env fun name => (all.findRev? (!·.before.env.contains name)).elim ⟨1, 0⟩ (·.start)
  return { document with steps, unfinished, holes := (holes ++ unfinished.flatMap (·.holes)).toList.eraseDups.toArray }

end Mallet.Worker
