module
public import Mallet.Script.Minimise
public import Mallet.Search.Caches
public import Mallet.Search.Cores
public import Mallet.Search.Graph
public import Mallet.Search.Priority

/-! What the workers of one search share. -/

public section
namespace Mallet.Search
open Lean Meta

/-- What `schedule` chooses. -/
structure Plan where
  rules : Array Rule
  priorities : Priorities := {}

/-- One goal; or several that share a metavariable, of which rules see the first. -/
structure Goal where
  goals : List MVarId
  state : Meta.SavedState
  context : GoalContext
  shape : Shape
  /-- The names of its locals. -/
  names : Array String
  /-- The constants that its premises were selected for, and those of them that were the topic of the target. -/
  selectedFor : NameSet × Array Name
  /-- The product of the chances on the first way to it. -/
  chance : Float
  /-- It is a case of an induction. -/
  isCase : Bool := false

structure Item where
  rule : Rule
  /-- Without one, the rule has yet to be asked. -/
  proposal? : Option Proposal := none
  rank : Nat := 0
  round : Nat := 0
  estimate : Estimate
  /-- Its worth has been lowered to the cost that its rule has shown in this search. -/
  isRepriced : Bool := false

/-- How a move's script passes to one of its goals, whose node may have other names for the locals. -/
structure Link where
  entry : Entry
  names : Array String
  deriving Inhabited

structure Move where
  script : Script
  links : Array Link := #[]
  /-- Of a move that leaves no goal. -/
  proof? : Option Proof := none
  /-- If its goal is true, so are those that it leaves. -/
  losesNothing : Bool := false
  deriving Inhabited

/-- A work item that ran. -/
structure Attempt where
  node : Nat
  /-- The rule's, as a failure lists it. -/
  name : String
  estimate : Estimate
  round : Nat
  millis : Float
  /-- The text that it ran, if any. -/
  text : String
  edge? : Option Nat
  /-- The nodes that the edge leaves to be proved. -/
  children : Array Nat
  /-- A step that did not apply says nothing of the chance of one that does. -/
  isEvidence : Bool
  fault? : Option MessageData
  traces : PersistentArray TraceElem

/-- A `Goal` is never made up, but `Graph` asks for a default. -/
abbrev GoalGraph := Graph (Option Goal) Move Item

/-- An item that a worker has taken from the queue. -/
structure Running where
  worker : Nat
  node : Nat
  entry : Float × Item
  token : IO.CancelToken

structure State where
  graph : GoalGraph := {}
  /-- The nodes, by their statements. -/
  known : PersistentHashMap Expr Nat := {}
  /-- Items that wait for the first premises. -/
  parked : Array (Nat × Float × Item) := #[]
  running : Array Running := #[]
  /-- How many teams of workers have been dismissed. A tactic may be slow to stop, and its worker must then leave the
  graph alone, which may have been rolled back since. -/
  shift : Nat := 0
  attempts : PersistentArray Attempt := {}
  /-- By `Item.costKey?`: how often such items have run in vain or only proposed, and how long that took in all. -/
  costs : PersistentHashMap String (Nat × Float) := {}

/-- Changes the state on behalf of a worker of `shift`, unless that has ended. -/
def State.during (shift : Nat) (change : State → State) (state : State) : State :=
  if state.shift == shift then change state else state

/-- Dismisses the workers, and puts their items back. -/
def State.endShift (state : State) : State :=
  { state with shift := state.shift + 1, running := #[]
               graph := state.running.foldl (fun graph { node, entry, .. } => graph.enqueue node [entry]) state.graph }

/-- Tuned: how many runs the stated cost of a rule counts for, beside those of this search. -/
def statedRuns : Float := 1.5

/-- What the cost of a first run is noted under. A step that the goal's form calls for is worth its time. -/
def Item.costKey? (item : Item) : Option String := do
  guard (item.round == 0)
  match item.rule.action, item.proposal? with
  | .close _, _ | .finish _, some _ | .refute _, _ => item.rule.id
  | .step _, none => guard (!item.rule.followsForm) *> some item.rule.id
  | _, _ => none

def State.noteCost (state : State) (item : Item) (millis : Float) : State :=
  item.costKey?.elim state fun key =>
    let (runs, spent) := state.costs.findD key (0, 0)
    { state with costs := state.costs.insert key (runs + 1, spent + millis) }

/-- A rule that has been slow in this search will be slow at its other goals. If so, gives the item at that cost. -/
def State.repriced? (state : State) (worth : Float) (item : Item) : Option (Float × Item) := do
  let (runs, spent) ← state.costs.find? item.rule.id
  let stated := item.estimate.millis
  let expected := (spent + statedRuns * stated) / (runs.toFloat + statedRuns)
  guard (item.round == 0 && !item.isRepriced && expected > 2 * stated)
  guard (!item.rule.leavesGoals || item.proposal?.isNone)
  let ratio := { item.estimate with millis := expected }.worth item.rule / item.estimate.worth item.rule
  return (worth * ratio, { item with isRepriced := true })

structure Search where
  plan : Plan
  state : IO.Ref State
  clock : Clock
  workers : Nat
  instances : Instances
  /-- The root's premises. They are selected beside the first items, which need none. -/
  selection : Task Premise.Selection
  /-- Starts selecting for a subgoal. -/
  select : MVarId → MetaM (Task Premise.Selection)
  /-- Metavariables of the user's other goals, which must stay open. -/
  frozen : Array MVarId

/-- The user's goal, and the way from it to the root. -/
structure Start where
  goal : MVarId
  state : Meta.SavedState
  context : GoalContext
  opening : Script → Script

def GoalGraph.goal (graph : GoalGraph) (node : Nat) : CoreM Goal :=
  graph.nodes[node]!.goal.getDM (throwError "the search has no goal {node}")

/-- Runs `action` in the state of the goal. -/
def Goal.enter {α : Type} (goal : Goal) (action : MVarId → MetaM α) : MetaM α := do
  goal.state.restore
  goal.goals.head!.withContext (action goal.goals.head!)

/-- Tuned: one tactic at the user's own goal makes the best script, and is worth a wait if it is this quick.
Over the reals, a tactic with many premises is slow, and seldom the proof. -/
def oneLineBonus : Float := 5
def oneLineMillis : Float := 290

def Search.item (search : Search) (shape : Shape) (rule : Rule) (proposal? : Option Proposal := none)
    (rank round : Nat := 0) : Float × Item :=
  let estimate := search.plan.priorities.estimate rule shape rank round ((proposal?.map (·.odds)).getD 1)
  let isOneLine := shape.path.isEmpty && rank == 0 && estimate.millis ≤ oneLineMillis && round == 0 &&
    (rule.action matches .close _ | .finish _) && !(shape.comparesReals && rule.usesPremises && rule.millis > 20)
  (estimate.worth rule * if isOneLine then oneLineBonus else 1, { rule, proposal?, rank, round, estimate })

/-- A longer way makes a script that nobody wants to read. -/
def maxDepth : Nat := 12

/-- One for each rule that applies. -/
def Search.itemsFor (search : Search) (shape : Shape) : List (Float × Item) :=
  search.plan.rules.toList.filterMap fun rule => do
    guard (rule.prior shape > 0 && (rule.fillsHoles || !shape.hasHoles))
    guard (!rule.leavesGoals || shape.path.length < maxDepth)
    return search.item shape rule

end Mallet.Search
