module
public import Mallet.Script.Minimise
public import Mallet.Search.Caches
public import Mallet.Search.Cores
public import Mallet.Search.Features
public import Mallet.Search.Graph
public import Mallet.Search.Priority
public import Mallet.Search.Statement

/-! What the workers of one search share. -/

public section
namespace Mallet.Search
open Lean Meta

/-- A goal of a person's proof. -/
structure Landmark extends Fingerprint where
  /-- Their next tactic leaves goals. -/
  goesOn : Bool

/-- A step that was tried at a goal of a known proof. -/
structure Choice where
  traits : Traits
  /-- Of the goals that it was the first to leave. -/
  goals : Array Traits
  isTaken : Bool
  /-- How many steps it stands for. -/
  weight : Nat

structure Fork where
  goal : Traits
  choices : Array Choice

/-- A search that the model is to learn from. It strays at random from the model's order. -/
structure Practice where
  seed : UInt64
  landmarks : Array Landmark
  /-- If not, it only tries the steps at the landmarks. -/
  searches : Bool
  /-- If not, it ends as soon as the graph has a proof. -/
  wantsScript : Bool

/-- What `schedule` chooses. -/
structure Plan where
  rules : Array Rule
  model : Model := {}
  practice? : Option Practice := none

/-- The first way from the root to a goal. Safe steps are no part of it. -/
structure Way where
  /-- The rules' keys, each with its id, the nearest first. -/
  rules : List (String × String) := []
  /-- Of the last step. -/
  traits : Traits := []
  mark? : Option UInt64 := none
  /-- The goal before the last step, and the user's. -/
  before : View
  root : View
  /-- How many of the steps may have made a true goal false. -/
  guesses : Nat := 0
  /-- How far down the steps stood among their rules' proposals, in all. -/
  ranks : Nat := 0
  /-- How many steps ago the premises were selected. -/
  sinceSelection : Nat := 0
  /-- Minus the logarithm of the steps' weights, in all. -/
  strayed : Float := 0
  /-- How many of the landmarks lie behind. -/
  landmarks : Nat := 0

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
  /-- Its premises are its own, and are selected when a rule first takes them. -/
  selects : Bool := false
  view : View
  way : Way
  traits : Traits
  sums : Sums
  policySums : Sums
  /-- What the policy makes of the step that left it. -/
  aptness? : Option Float := none
  /-- In practice: a person's proof came here too. -/
  landmark? : Option Landmark := none
  /-- And with the same hypotheses. -/
  isExact : Bool := false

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
  /-- Its goals are the parts of its goal's target. -/
  splitsTarget : Bool := false
  deriving Inhabited

/-- An item, as the model judged it just before it ran. -/
structure Appraised extends Item where
  estimate : Estimate
  /-- Those that the search so far gave it. -/
  circumstances : Traits
  /-- The one that took it. -/
  takenBy : Lane

/-- A work item that ran. -/
structure Attempt extends Appraised where
  node : Nat
  millis : Float
  /-- The same without the provers' time. This is what a budget limits. -/
  heartbeats : Float
  /-- By the clock, which also counts the wait for premises. -/
  elapsed : Float
  /-- The text that it ran, if any. -/
  text : String := ""
  edge? : Option Nat := none
  /-- The nodes that the edge leaves to be proved. -/
  children : Array Nat := #[]
  proposals : Nat := 0
  /-- It closed the goal, or refuted it. -/
  settled : Bool := false
  /-- If not, it found that it could not run here. -/
  didRun : Bool
  fault? : Option MessageData
  traces : PersistentArray TraceElem

/-- A judgement of a goal's promise, after some work below it. -/
structure Review where
  node : Nat
  work : Float
  circumstances : Traits

/-- A `Goal` is never made up, but `Graph` asks for a default. -/
abbrev GoalGraph := Graph (Option Goal) Move Item

/-- An item that a worker has taken from the queue. -/
structure Running where
  worker : Nat
  node : Nat
  entry : Lane × Float × Item
  token : IO.CancelToken

structure State where
  graph : GoalGraph := {}
  /-- The nodes, by their statements. -/
  known : PersistentHashMap Expr Nat := {}
  /-- Items that wait for the first premises. -/
  parked : Array (Nat × Lane × Float × Item) := #[]
  running : Array Running := #[]
  /-- How many teams of workers have been dismissed. A tactic may be slow to stop, and its worker must then leave the
  graph alone, which may have been rolled back since. -/
  shift : Nat := 0
  history : History := {}
  attempts : PersistentArray Attempt := {}
  reviews : PersistentArray Review := {}
  /-- In practice: the edges whose goals were proved by what would have proved their parent. -/
  needless : Array Nat := #[]
  /-- In practice: what the policy is to learn from. -/
  forks : Array Fork := #[]

/-- Changes the state on behalf of a worker of `shift`, unless that has ended. -/
def State.during (shift : Nat) (change : State → State) (state : State) : State :=
  if state.shift == shift then change state else state

/-- Dismisses the workers, and puts their items back. -/
def State.endShift (state : State) : State :=
  { state with shift := state.shift + 1, running := #[]
               graph := state.running.foldl (fun graph { node, entry, .. } => graph.enqueue node [entry]) state.graph }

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

/-- How long the proof of `node` takes to run, taking a step to be quick. -/
def GoalGraph.millis (graph : GoalGraph) (node : Nat := 0) : Nat :=
  ((graph.proofOf node).map fun edge => (graph.edges[edge]!.move.proof?.map (·.millis)).getD 20).sum

/-- Runs `action` in the state of the goal. -/
def Goal.enter {α : Type} (goal : Goal) (action : MVarId → MetaM α) : MetaM α := do
  goal.state.restore
  goal.goals.head!.withContext (action goal.goals.head!)

end Mallet.Search
