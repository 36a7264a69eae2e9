module
public import MalletTools.Worker.Proving
public import MalletTools.Worker.Repair.Pieces
import Mallet.Frontend.Search
import Mallet.Premise.Indexer
import MalletTools.Worker.Repair.Hints

/-! What the repair of one command is given, and its costly steps. None of them is taken twice. -/

public section
namespace Mallet.Worker.Repair
open Lean Elab Meta

structure Job where
  step : Step
  token : IO.CancelToken
  config : Config
  known : Known
  /-- How many bytes of the file follow the command. -/
  following : Nat

structure Memory where
  drafts : Std.HashMap (String × Nat) Draft := {}
  /-- By the goal, as Lean shows it. -/
  attempts : Std.HashMap String Attempt := {}
  /-- Hints that the text does not have: the names in what could not be parsed, and guesses for those that are gone. -/
  guesses : Array Name := #[]
  /-- What the selection of premises had to say. -/
  warning? : Option String := none

abbrev RepairM := ReaderT Job (StateRefT Memory IO)

/-- The caller takes Lean for stuck, if it hears nothing for much longer than this. -/
private def announce (seconds : Nat) : IO Unit := Premise.printLine (json% { searching: $seconds })

private def revise (source : String) (holes : Span) : RepairM Draft := do
  if let some draft := (← get).drafts[(source, holes.stop)]? then return draft
  let { step, token, following, .. } ← read
  announce Config.maxTimeout
  let draft := Draft.of (← step.revise token source holes) following
  modify fun memory => { memory with drafts := memory.drafts.insert (source, holes.stop) draft }
  return draft

def draftOf (source : String) : RepairM Draft := revise source ⟨0, 0⟩

def Draft.edit (draft : Draft) (edit : Edit) : RepairM Draft := draftOf (edit.apply draft.source)

/-- Catches the goals at each `sorry` that the edit writes. -/
def Draft.probe (draft : Draft) (edit : Edit) : RepairM Draft :=
  revise (edit.apply draft.source) ⟨edit.span.start, edit.span.start + edit.text.utf8ByteSize⟩

def inGoal {α : Type} (caught : Caught) (action : MVarId → TermElabM α) : RepairM α := do
  caught.run (← read).token action

/-- Whether there are goals, and each is a proposition that is known in full. -/
def areClaims (goals : Array Caught) : RepairM Bool :=
  pure (!goals.isEmpty) <&&> goals.allM (inGoal · fun goal => do
    let type ← instantiateMVars (← goal.getType)
    pure (!type.hasExprMVar) <&&> isProp type)

/-- The number of goals that `script` leaves; none if it fails, or takes a third of the time of a search. -/
def runAt (caught : Caught) (script : String) : RepairM (Option Nat) := do
  let millis := 1000 * (← read).config.timeout / 3
  inGoal caught fun goal => do
    return (← attempt? millis ((← Runner.here).run? goal script)).map (·.length)

def shown (caught : Caught) : RepairM String := inGoal caught fun goal => toString <$> ppGoal goal

def wasSearched (caught : Caught) : RepairM Bool := return (← get).attempts.contains (← shown caught)

def search (caught : Caught) (cited : Array Syntax) : RepairM Attempt := do
  let (key, { config, known, .. }, { attempts, guesses, .. }) := (← shown caught, ← read, ← get)
  if let some attempt := attempts[key]? then return attempt
  if attempts.isEmpty then
    -- The time limit is for the search, not for an index that is still being made.
    let warning? ← inGoal caught fun goal => do
      (← Premise.select goal 1 Frontend.fullPatience).notice?.mapM (·.2.toString)
    modify ({ · with warning? })
  announce config.timeout
  let attempt ← inGoal caught (proveOne config (hintsIn cited guesses) known)
  modify fun memory => { memory with attempts := memory.attempts.insert key attempt }
  return attempt

end Mallet.Worker.Repair
