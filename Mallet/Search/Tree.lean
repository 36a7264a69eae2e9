module
public import Mallet.Search.Basic

/-! Best-first AND/OR search. A goal's priority is the product of those of the moves that led to it. -/

namespace Mallet.Search
open Lean Meta

public inductive Action where
  | close (strategy : Strategy)
  | step (offer : Offer)

public structure Move where
  /-- In percent. At 100 a move is safe: it is tried at once, and if it applies, nothing else is. -/
  priority : Nat
  usesPremises : Bool := false
  action : Action

/-- A step on the way from the root, with its branches that are done and those that are not begun. -/
structure Fork where
  parent : Nat
  /-- The parent's fingerprint. -/
  origin : UInt64
  step : Step
  state : Meta.SavedState
  priority : Float
  done : Array Script := #[]
  waiting : List MVarId

structure Node where
  id : Nat
  goal : MVarId
  state : Meta.SavedState
  priority : Float
  /-- The nearest first. -/
  forks : List Fork

structure Job where
  priority : Float
  node : Node
  /-- Without one, the node is new. -/
  move? : Option Move := none

structure Tree where
  /-- Highest priority first; among equals, oldest first. -/
  queue : List Job := []
  nodes : Nat := 0
  proved : Std.HashSet Nat := {}
  selections : Std.HashMap Nat (Task Premise.Selection) := {}
  script? : Option Script := none

abbrev TreeM := ReaderT Context (StateRefT Tree MetaM)

def maxDepth : Nat := 16
def stepMillis : Nat := 300
/-- What a step loses for each that its offer puts before it. -/
def rankDecay : Float := 0.9

def enqueue (job : Job) : TreeM Unit :=
  modify fun tree => { tree with queue := tree.queue.merge [job] (·.priority ≥ ·.priority) }

def addNode (goal : MVarId) (state : Meta.SavedState) (priority : Float) (forks : List Fork) : TreeM Unit := do
  let id ← modifyGet fun tree => (tree.nodes, { tree with nodes := tree.nodes + 1 })
  enqueue { priority, node := { id, goal, state, priority, forks } }

/-- A branch is begun only once those before it are proved, so a hopeless one wastes no time on the rest. -/
def advance (fork : Fork) (above : List Fork) : TreeM Unit := do
  if let goal :: waiting := fork.waiting then
    return ← addNode goal fork.state fork.priority ({ fork with waiting } :: above)
  let script : Script := { steps := #[fork.step], branches := fork.done }
  modify fun tree => { tree with proved := tree.proved.insert fork.parent }
  match above with
  | [] => modify ({ · with script? := script })
  | next :: above => advance { next with done := next.done.push script } above

def settle (node : Node) (script : Script) : TreeM Unit := do
  modify fun tree => { tree with proved := tree.proved.insert node.id }
  match node.forks with
  | [] => modify ({ · with script? := script })
  | fork :: above => advance { fork with done := fork.done.push script } above

def fingerprint (goal : MVarId) : MetaM UInt64 := goal.withContext do
  return hash (← Premise.goalExprs goal, (← hypotheses).map (·.userName))

/-- Branches are proved apart, so they must share no metavariable. -/
def standsAlone (goal : MVarId) : MetaM Bool := goal.withContext do
  isProp (← goal.getType) <&&> return (← Premise.goalExprs goal).all (!·.hasExprMVar)

/-- Says whether the step applied, and led somewhere new. -/
def branch (node : Node) (step : Step) (priority : Float) : TreeM Bool := do
  let context ← read
  node.state.restore
  let origin ← fingerprint node.goal
  let some goals ← attempt? (← context.allow stepMillis) (context.runner.run? node.goal step.render) | return false
  let seen := origin :: node.forks.map (·.origin)
  let isFit (goal : MVarId) : MetaM Bool := standsAlone goal <&&> return !seen.contains (← fingerprint goal)
  unless goals.length ≤ maxBranches && (← goals.allM (isFit ·)) do return false
  advance { parent := node.id, origin, step, state := ← Meta.saveState, priority, waiting := goals } node.forks
  return true

/-- The context, with premises selected for this very goal. -/
def contextAt (node : Node) : TreeM Context := do
  let context ← read
  if node.forks.all (·.step.isOptional) then return context
  let selection ← (← get).selections[node.id]?.getDM (context.select node.goal)
  modify fun tree => { tree with selections := tree.selections.insert node.id selection }
  return { context with selection }

/-- Says whether the move applied. -/
def play (node : Node) (move : Move) (priority : Float) : TreeM Bool := do
  node.state.restore
  let context ← if move.usesPremises then contextAt node else read
  match move.action with
  | .close strategy =>
    let some script ← orUndo (node.goal.withContext (strategy context node.goal)) | return false
    settle node script
    return true
  | .step offer =>
    if node.forks.length ≥ maxDepth then return false
    let steps := (← quietly? (node.goal.withContext (offer context node.goal))).getD #[]
    let mut (applied, priority) := (false, priority)
    for step in steps do
      if ← branch node step priority then (applied, priority) := (true, priority * rankDecay)
      if applied && move.priority ≥ 100 || (← get).proved.contains node.id then break
    return applied

def work (safe risky : Array Move) (job : Job) : TreeM Unit := do
  let { node, priority, .. } := job
  let { proved, .. } ← get
  if proved.contains node.id || node.forks.any (proved.contains ·.parent) then return
  if let some move := job.move? then return ← discard (play node move priority)
  unless ← safe.anyM (play node · priority) do
    risky.forM fun (move : Move) => enqueue { node, move? := move, priority := priority * move.priority.toFloat / 100 }

public def bestFirst (moves : Array Move) : Strategy := fun context goal => do
  let (safe, risky) := moves.partition (·.priority ≥ 100)
  let start ← Meta.saveState
  let search : TreeM (Option Script) := do
    addNode goal start 1 []
    while (← get).script?.isNone do
      Core.checkSystem "hammer"
      let job :: queue := (← get).queue | break
      modify ({ · with queue })
      work safe risky job
    return (← get).script?
  let script? ← (search.run context).run' {}
  start.restore
  script?.filterM (context.runner.closes goal ·.render)

end Mallet.Search
