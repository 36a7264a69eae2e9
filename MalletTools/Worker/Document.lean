module
public import MalletTools.Worker.Holes
public import MalletTools.Worker.Probe
import Lean.Parser.Command

/-! An elaborated file, and the goals that can be named in it. -/

namespace Mallet.Worker
open Lean Elab Dataset

public structure Step where
  command : Syntax
  context : Command.Context
  before : Command.State

public structure Document where
  module : Name
  /-- The last is the end of the file. -/
  steps : Array Step
  unfinished : Array Unfinished
  holes : Array Position
  /-- The goals of all the `sorry`s of the step that was last asked about, so that it is elaborated just once. -/
  probed : IO.Ref (Option (Nat × Probed))

def startOf (context : Command.Context) : Position :=
  context.fileMap.toPosition (context.ref.getPos?.getD context.cmdPos)

public def Step.start (step : Step) : Position := startOf step.context

public def Document.load (module : Name) (source : Source) : IO Document := do
  let found ← IO.mkRef ((#[], #[]) : Array Step × Array Position)
  let env ← forCommands module source #[] fun elaborated@{ command, context, before, .. } => do
    let step := { command, context, before := { before with infoState := {}, messages := {} } }
    let own := holesOfExamples elaborated (startOf context)
    .yield <$> found.modify fun (steps, holes) => (steps.push step, holes ++ own)
  discard <| IO.wait env.checked
  let (steps, holes) ← found.get
  let unfinished := unfinishedIn env fun name =>
    (steps.findRev? (!·.before.env.contains name)).elim ⟨1, 0⟩ (startOf ·.context)
  return { module, steps, unfinished, holes := holes ++ unfinished.flatMap (·.holes), probed := ← IO.mkRef none }

def Step.positionOf? (step : Step) (stx : Syntax) : Option Position :=
  (stx.getPos? (canonicalOnly := true)).map step.context.fileMap.toPosition

def Step.sorries (step : Step) : Array Syntax :=
  (nodesOf step.command).filter fun stx => isSorry stx && (step.positionOf? stx).isSome

public def Document.sorries (document : Document) : Array Position :=
  document.steps.flatMap fun step => (step.sorries.toList.filterMap step.positionOf?).eraseDups.toArray

/-- As in `src/mallet/api/goals.py`. -/
public inductive Target where
  | position (line column : Nat)
  | statement (text : String)
  deriving FromJson

/-- The goals that a target names, and the syntax that a script for them would replace. -/
public structure Site where
  /-- A `sorry` that is never run has none. -/
  goals : Array Caught
  command : Syntax
  call : Syntax

def Probed.failOnError (probed : Probed) : IO Unit :=
  probed.errors.head?.forM fun error => do throw <| .userError (← error.toString)

def Document.probeSorries (document : Document) (index : Nat) (step : Step) : IO Probed := do
  if let some (_, probed) := (← document.probed.get).filter (·.1 == index) then return probed
  let probed ← probe step.context step.before step.command step.sorries
  document.probed.set (some (index, probed))
  return probed

def Document.siteAt (document : Document) (index : Nat) (step : Step) (call : Syntax) : IO Site := do
  let { command, context, before } := step
  if isSorry call then
    let all ← document.probeSorries index step
    let goals := all.goals.filter (·.start == call.getPos?)
    -- A probe is a tactic block, which is put off. Where a `sorry` stands for a type, that can hide other goals.
    if all.errors.isEmpty || !goals.isEmpty then return { goals, command, call }
  let alone ← probe context before command #[call]
  if alone.goals.isEmpty then
    alone.failOnError
    unless isSorry call do throw <| .userError "There is no goal here."
  return { goals := alone.goals, command, call }

def Step.reaches (step : Step) (line : Nat) : Bool :=
  step.command.getTailPos?.any fun stop => line ≤ (step.context.fileMap.toPosition stop).line

public def Document.site (document : Document) : Target → IO Site
  | .position line column => do
    for (step, index) in document.steps.zipIdx do
      unless (startOf step.context).line ≤ line && step.reaches line do continue
      let isWanted (stx : Syntax) := (isSorry stx || isStep step.before.env stx) &&
        (step.positionOf? stx).any fun place => place.line == line && place.column ≥ column
      let wanted := (nodesOf step.command).filter isWanted
      let some first := wanted[0]? | continue
      -- In `sorry <;> rfl`, two tactics begin at one place.
      let hole? := wanted.find? fun stx => isSorry stx && stx.getPos? == first.getPos?
      return ← document.siteAt index step (hole?.getD first)
    throw <| .userError s!"No tactic or `sorry` begins on line {line}, at or after column {column}."
  | .statement text => do
    let some last := document.steps.back? | throw <| .userError "The imports were not read."
    let claim : Term := ⟨← IO.ofExcept (Parser.runParserCategory last.before.env `term text "statement")⟩
    let call := Unhygienic.run `(tactic| sorry)
    let command := Unhygienic.run `(command| example : $claim := by $call:tactic)
    let context := { last.context with fileName := "statement", fileMap := text.toFileMap, cmdPos := 0, ref := claim }
    let probed ← probe context last.before command #[call]
    probed.failOnError
    return { goals := probed.goals, command, call }

end Mallet.Worker
