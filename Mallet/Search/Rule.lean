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

structure Rule where
  /-- As `schedule` names it. -/
  id : String
  /-- As a failure lists it. -/
  name : String := id
  family : Family := .direct
  /-- The chance that it proves a true goal of this shape, which likelier rules have left open; zero if it does not
  apply. The fitted priorities correct it. -/
  prior : Shape → Float
  /-- What a run usually takes, until that is fitted. All times here are heartbeats, in the units of `now`. -/
  millis : Nat := 5
  /-- What its first run may take. -/
  budget : Nat := 150
  usesPremises : Bool := false
  /-- It runs only in a file that imports this tactic, and not under `hammer only`: such tactics bring lemmas. -/
  needs? : Option String := none
  /-- It also runs on a goal that shares a metavariable with others. -/
  fillsHoles : Bool := false
  /-- The form of the goal calls for its steps, so they keep most of their chance when tactics fail after them. -/
  followsForm : Bool := false
  /-- If the goal is true, so are all that its steps leave. That goes without saying for a safe rule. -/
  losesNothing : Shape → Bool := fun _ => false
  action : Action

instance : Inhabited Rule := ⟨{ id := "", prior := fun _ => 0, action := .close default }⟩

def Rule.leavesGoals (rule : Rule) : Bool := rule.action matches .step _ | .safe _

/-- Gives `closer` a share of the budget, which grows with each round. -/
def Closer.within (closer : Closer) (millis : Nat) : Closer := fun context goal => orUndo do
  Option.join <$> withHeartbeats? (millis * 2 ^ context.round * heartbeatsPerMilli)
    (context.watching (closer context goal))

def firstOf (closers : List Closer) : Closer := fun context goal =>
  closers.findSomeM? fun closer => orUndo (goal.withContext (context.watching (closer context goal)))

def ofStep (step : Step) : Closer := fun context goal => do
  return if ← context.runner.closes goal step.render then some (.of step) else none

def tactic (text : String) : Closer := ofStep { head := text }

def Proposal.of (text : String) (odds : Float := 1) : Proposal := { steps := #[{ head := text }], odds }

def Proposal.ofAll (texts : Array String) (odds : Float := 1) : Proposal := { steps := texts.map ({ head := · }), odds }

/-- The rule of the steps in `Effort.leads`. -/
def leadRule : Rule :=
  { id := "lead", name := "forward reasoning", prior := fun _ => 0.7, budget := 400, followsForm := true
    action := .step fun _ _ => pure #[] }

end Mallet.Search
