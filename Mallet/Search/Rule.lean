module
public import Mallet.Search.Shape

/-! What a rule is. Each run of one starts from the goal's own state, and what it changes is thrown away. -/

public section
namespace Mallet.Search
open Lean Meta

/-- Closes the goal and gives the script that did, or gives `none` and changes nothing. -/
@[expose] def Closer := GoalContext → MVarId → MetaM (Option Script)

instance : Inhabited Closer := ⟨fun _ _ => pure none⟩

def Proposal.ofStep (step : Step) : Proposal := { steps := #[step] }

/-- Gives its proposals best first. Each becomes a work item with a budget of its own. -/
@[expose] def Proposer := GoalContext → MVarId → MetaM (Array Proposal)

inductive Action where
  | close (closer : Closer)
  /-- Proposals that count only if they leave no goal. -/
  | finish (proposer : Proposer)
  | step (proposer : Proposer)
  /-- Proposals that lose nothing. Once one has applied, the goal's other items can wait. -/
  | safe (proposer : Proposer)
  /-- Says whether the goal is false. If so, every step that leaves it is dropped. -/
  | refute (test : GoalContext → MVarId → MetaM Bool)

/-- What the options `provers` and `induction` turn off. -/
inductive Family where
  | direct | prover | induction
  deriving BEq

/-- One way in which a mechanism acts. A mechanism may have several, which share its id and are asked apart. -/
structure Rule where
  /-- As `schedule` names it. -/
  id : String
  /-- Tells it from the others of its id. -/
  source : String := ""
  /-- As a failure lists it. -/
  name : String := id
  family : Family := .direct
  /-- False where it could do nothing. How likely it is to help is for the model to say. -/
  applies : Shape → Bool := fun _ => true
  usesPremises : Bool := false
  /-- If not zero, it is tried with ever more premises, and with so many sizes from the start. -/
  widths : Nat := 0
  /-- It runs only in a file that imports this tactic, and not under `hammer only`: such tactics bring lemmas. -/
  needs? : Option String := none
  /-- It also runs on a goal that shares a metavariable with others. -/
  fillsHoles : Bool := false
  /-- If the goal is true, so are all that its steps leave. That goes without saying for a safe rule. -/
  losesNothing : Shape → Bool := fun _ => false
  /-- Its steps leave the parts of the target. -/
  splitsTarget : Bool := false
  /-- In the paper's schedules, this stands in for the model. -/
  fixedChance? : Option Float := none
  action : Action

instance : Inhabited Rule := ⟨{ id := "", action := .close default }⟩

def Rule.suits (rule : Rule) (shape : Shape) : Bool := rule.applies shape && (rule.fillsHoles || !shape.hasHoles)

def Rule.leavesGoals (rule : Rule) : Bool := rule.action matches .step _ | .safe _

def Rule.label (rule : Rule) : String := if rule.source.isEmpty then rule.id else s!"{rule.id}/{rule.source}"

/-- What the model knows it by: when it is asked for proposals, and when it makes a move. -/
def Rule.key (rule : Rule) (asks : Bool) : String := (if asks then "ask " else "move ") ++ rule.label

/-- Gives `closer` a share of the budget, which grows with each round. -/
def Closer.within (closer : Closer) (millis : Nat) : Closer := fun context goal => orUndo do
  Option.join <$> withHeartbeats? (millis * 2 ^ context.round * heartbeatsPerMilli)
    (context.watching (closer context goal))

def firstOf (closers : List Closer) : Closer := fun context goal =>
  closers.findSomeM? fun closer => orUndo (goal.withContext (context.watching (closer context goal)))

def ofStep (step : Step) : Closer := fun context goal => do
  return if ← context.runner.closes goal step.render then some (.of step) else none

def tactic (text : String) : Closer := ofStep { head := text }

def Proposal.of (text : String) (traits : Traits := []) : Proposal := { steps := #[{ head := text }], traits }

def Proposal.ofAll (texts : Array String) (traits : Traits := []) : Proposal :=
  { steps := texts.map ({ head := · }), traits }

def Proposal.with (proposal : Proposal) (traits : Traits) : Proposal :=
  { proposal with traits := traits ++ proposal.traits }

/-- The rule of the steps in `Effort.leads`. -/
def leadRule : Rule :=
  { id := "forward", source := "lead", name := "forward reasoning", action := .step fun _ _ => pure #[] }

end Mallet.Search
