module
public import Mallet.Dataset.Source
import Lean.Elab.Tactic.Basic
import Lean.Parser.Command

/-! Catches the goals at a place in a command, by elaborating the command again with a probe there. -/

namespace Mallet.Worker
open Lean Elab Dataset

/-- A goal, and the elaborator as it stood there. -/
public structure Caught where
  goal : MVarId
  core : Core.Context × Core.State
  «meta» : Meta.Context × Meta.State
  term : Term.Context × Term.State

/-- Keeps nothing that `action` does. -/
public def Caught.run {α : Type} (caught : Caught) (token : IO.CancelToken) (action : MVarId → TermElabM α) :
    IO α := do
  let { goal, core, «meta», term } := caught
  let inPlace := withCurrHeartbeats <| withOptions (Elab.async.set · false) <| goal.withContext (action goal)
  Prod.fst <$> inPlace.toIO { core.1 with cancelTk? := token } { core.2 with messages := {} } «meta».1 «meta».2
    { term.1 with tacSnap? := none } term.2

public def isTermSorry (stx : Syntax) : Bool := stx.isOfKind ``Parser.Term.sorry

public def isSorry (stx : Syntax) : Bool := isTermSorry stx || stx.isOfKind ``Parser.Tactic.tacticSorry

/-- Outermost first. What is quoted is not run where it stands. -/
public partial def nodesOf (stx : Syntax) (found : Array Syntax := #[]) : Array Syntax :=
  if stx.isQuot then found else stx.getArgs.foldl (fun found part => nodesOf part found) (found.push stx)

def probeKind : SyntaxNodeKind := `Mallet.probe

def withProbe (command target : Syntax) : Syntax :=
  let probe := mkNode probeKind #[target]
  let block := mkNode ``Parser.Tactic.tacticSeq #[mkNode ``Parser.Tactic.tacticSeq1Indented #[mkNullNode #[probe]]]
  let stand : Syntax := if isTermSorry target then mkNode ``Parser.Term.byTactic #[mkAtom "by", block] else probe
  Id.run <| command.replaceM fun stx =>
    pure (if stx.getKind == target.getKind && stx.getRange? == target.getRange? then some stand else none)

def runProbe (caught : IO.Ref (Array Caught)) : Tactic.Tactic := fun probe => do
  let here : Caught := {
    goal := ← Tactic.getMainGoal, core := (← readThe Core.Context, ← getThe Core.State)
    «meta» := (← readThe Meta.Context, ← getThe Meta.State), term := (← readThe Term.Context, ← getThe Term.State) }
  caught.modify (·.push here)
  Tactic.evalTactic (← if isTermSorry probe[0] then `(tactic| sorry) else pure ⟨probe[0]⟩)

/-- The main goal each time that `target` runs in `command`, and the command's messages. -/
public def goalsAt (context : Command.Context) (before : Command.State) (command target : Syntax) :
    IO (Array Caught × MessageLog) := do
  let caught ← IO.mkRef #[]
  let entry := { key := probeKind, declName := ``runProbe, isBuiltin := true, value := runProbe caught }
  let state ← IO.mkRef { before with env := Tactic.tacticElabAttribute.ext.addLocalEntry before.env entry }
  discard <| (Command.elabCommandTopLevel (withProbe command target) #[] context state).toBaseIO
  let messages ← allMessages (← state.get)
  return (← caught.get, messages)

end Mallet.Worker
