module
public import MalletTools.Dataset.Source
import Lean.Elab.Tactic.Basic
import Lean.Parser.Command

/-! Catches the goals at places in a command, by elaborating the command again with a probe at each. -/

namespace Mallet.Worker
open Lean Elab Dataset

/-- A goal, and the elaborator as it stood there. -/
public structure Caught where
  /-- Where the probe stood. -/
  start : Option String.Pos.Raw
  goal : MVarId
  core : Core.Context × Core.State
  «meta» : Meta.Context × Meta.State
  term : Term.Context × Term.State

/-- Runs `action`, and discards its changes to the state. -/
public def Caught.run {α : Type} (caught : Caught) (token : IO.CancelToken) (action : MVarId → TermElabM α) :
    IO α := do
  let { goal, core, «meta», term, .. } := caught
  let inPlace := withCurrHeartbeats <| withOptions (Elab.async.set · false) <| goal.withContext (action goal)
  Prod.fst <$> inPlace.toIO { core.1 with cancelTk? := token } { core.2 with messages := {} } «meta».1 «meta».2
    { term.1 with tacSnap? := none } term.2

public def isTermSorry (stx : Syntax) : Bool := stx.isOfKind ``Parser.Term.sorry

public def isSorry (stx : Syntax) : Bool :=
  [``Parser.Term.sorry, ``Parser.Tactic.tacticSorry, ``Parser.Tactic.tacticAdmit].contains stx.getKind

/-- Outermost first. What is quoted is not run where it stands. -/
public partial def nodesOf (stx : Syntax) (found : Array Syntax := #[]) : Array Syntax :=
  if stx.isQuot then found else stx.getArgs.foldl (fun found part => nodesOf part found) (found.push stx)

def probeKind : SyntaxNodeKind := `Mallet.probe

def probeFor (target : Syntax) : Syntax :=
  let probe := mkNode probeKind #[target]
  let block := mkNode ``Parser.Tactic.tacticSeq #[mkNode ``Parser.Tactic.tacticSeq1Indented #[mkNullNode #[probe]]]
  if isTermSorry target then mkNode ``Parser.Term.byTactic #[mkAtom "by", block] else probe

def withProbes (command : Syntax) (targets : Array Syntax) : Syntax :=
  let keyOf (stx : Syntax) := (stx.getKind, stx.getRange?)
  let keys := Std.HashSet.ofArray (targets.map keyOf)
  Id.run <| command.replaceM fun stx => pure (if keys.contains (keyOf stx) then some (probeFor stx) else none)

def runProbe (caught : IO.Ref (Array Caught)) : Tactic.Tactic := fun probe => do
  let here : Caught := {
    start := probe[0].getPos?, goal := ← Tactic.getMainGoal
    core := (← readThe Core.Context, ← getThe Core.State)
    «meta» := (← readThe Meta.Context, ← getThe Meta.State), term := (← readThe Term.Context, ← getThe Term.State) }
  caught.modify (·.push here)
  Tactic.evalTactic (← if isTermSorry probe[0] then `(tactic| sorry) else pure ⟨probe[0]⟩)

public structure Probed where
  /-- The main goal, each time that a target ran. -/
  goals : Array Caught
  messages : List Message
  after : Command.State

/-- The use of `sorry` does not count, even under `warningAsError`. -/
public def Probed.errors (probed : Probed) : List Message :=
  probed.messages.filter fun each => each.severity == .error && each.kind != `hasSorry

public def probe (context : Command.Context) (before : Command.State) (command : Syntax) (targets : Array Syntax) :
    IO Probed := do
  let caught ← IO.mkRef #[]
  -- A copy of one of Lean's entries, whose other fields change between versions.
  let model :: _ := Tactic.tacticElabAttribute.getEntries before.env ``Parser.Tactic.skip
    | throw <| .userError "Lean has no tactic `skip` here."
  let entry := { model with key := probeKind, declName := ``runProbe, value := runProbe caught }
  let state ← IO.mkRef { before with env := Tactic.tacticElabAttribute.ext.addLocalEntry before.env entry }
  discard <| ((Command.elabCommandTopLevel (withProbes command targets)).run context state).toBaseIO
  let after ← state.get
  let messages := (← allMessages after).toList
  return { goals := ← caught.get, messages, after }

end Mallet.Worker
