module
public import Mallet.Worker.Probe
import Lean.Parser.Command
import Mallet.Frontend.Report

/-! An elaborated file, and the goals that can be named in it. -/

namespace Mallet.Worker
open Lean Elab Dataset

public structure Step where
  command : Syntax
  context : Command.Context
  before : Command.State

/-- Its last step is the end of the file. -/
public abbrev Document := Array Step

public def Document.load (module : Name) (source : Source) : IO Document := do
  let steps ← IO.mkRef #[]
  let env ← forCommands module source #[] fun { command, context, before, .. } =>
    .yield <$> steps.modify (·.push { command, context, before := { before with infoState := {}, messages := {} } })
  discard <| IO.wait env.checked
  steps.get

def Step.positionOf? (step : Step) (stx : Syntax) : Option Position :=
  (stx.getPos? (canonicalOnly := true)).map step.context.fileMap.toPosition

public def Document.sorries (document : Document) : Array Position :=
  document.flatMap fun step => ((nodesOf step.command).filter isSorry).toList.filterMap step.positionOf?
    |>.eraseDups.toArray

/-- As in `src/mallet/api/goals.py`. -/
public inductive Target where
  | position (line column : Nat)
  | statement (text : String)
  deriving FromJson

/-- The goals that a target names, and the syntax that a script for them would replace. -/
public structure Site where
  goals : Array Caught
  call : Syntax

def siteOf (step : Step) (command call : Syntax) (isStrict : Bool) : IO Site := do
  let (goals, messages) ← goalsAt step.context step.before command call
  if isStrict || goals.isEmpty then failOnError messages
  if goals.isEmpty then throw <| .userError "There is no goal here."
  return { goals, call }

public def Document.site (document : Document) : Target → IO Site
  | .position line column => do
    for step in document do
      let isWanted (stx : Syntax) := (isSorry stx || isStep step.before.env stx) &&
        (step.positionOf? stx).any fun place => place.line == line && place.column ≥ column
      let wanted := (nodesOf step.command).filter isWanted
      let some first := wanted[0]? | continue
      -- In `sorry <;> rfl`, two tactics begin at one place.
      let call := (wanted.find? fun stx => isSorry stx && stx.getPos? == first.getPos?).getD first
      return ← siteOf step step.command call (isStrict := false)
    throw <| .userError s!"No tactic or `sorry` begins on line {line}, at or after column {column}."
  | .statement text => do
    let some last := document.back? | throw <| .userError "The imports were not read."
    let claim : Term := ⟨← IO.ofExcept (Parser.runParserCategory last.before.env `term text "statement")⟩
    let call := Unhygienic.run `(tactic| sorry)
    let context := { last.context with fileName := "statement", fileMap := text.toFileMap, cmdPos := 0, ref := claim }
    siteOf { last with context } (Unhygienic.run `(command| example : $claim := by $call:tactic)) call (isStrict := true)

/-- What to write in place of the call, given a script for each of its goals. -/
public def Site.fit (site : Site) (scripts : List (List String)) : CoreM (List String) := do
  let lines := match scripts.eraseDups with
    | [only] => only
    | several =>
      let choice := "solve" :: several.flatMap (Frontend.enclose "| " "")
      if several.all (·.length == 1) then [" ".intercalate choice] else choice
  let (true, some range) := (isTermSorry site.call, site.call.getRange?) | return (← Frontend.layOut site.call lines).1
  let source := (← getFileMap).source
  let before := (String.Pos.Raw.extract source 0 range.start).trimAsciiEnd
  let rest := ((String.Pos.Raw.extract source range.stop source.rawEndPos).takeWhile (· != '\n')).trimAscii
  let standsAlone := [":=", "=>", "↦"].any (before.endsWith ·) && (rest.isEmpty || rest.startsWith "--")
  return if standsAlone then Frontend.enclose "by " "" lines else Frontend.enclose "(by " ")" lines

end Mallet.Worker
