module
public import Mallet.Search.Queue
import Mallet.Search.Work

/-! The lessons of the policy. At each goal of a known proof, a person's or the search's own, every step is tried, to
see which of them goes the same way. No search below them is needed, so these lessons are cheap. -/

namespace Mallet.Search
open Lean Meta

/-- Tuned: the time for the steps at one goal, and the most goals of one proof. -/
def forkMillis : Nat := 1200
def maxForks : Nat := 3

def State.safeEdge? (state : State) (node : Nat) : Option (Edge Move) :=
  (state.graph.nodes[node]!.edges.map (state.graph.edges[·]!)).find? (·.isSafe)

/-- How far the goals of a step are those of the person's proof, from zero to one. One counts half if only its target
is, or if a hypothesis proves it. -/
def State.likeness (state : State) (edge : Nat) : Float :=
  let goals := state.graph.edges[edge]!.children.filterMap (state.graph.nodes[·]!.goal)
  let isNear (goal : Goal) := goal.landmark?.isSome || goal.view.hypotheses.any (·.1 == goal.view.target.1)
  if goals.all (·.landmark?.isNone) then 0
  else (goals.countP (·.isExact) + goals.countP isNear).toFloat / (2 * goals.size).toFloat

def State.isTaken (state : State) (edge : Nat) : Bool :=
  let ({ parent, children, .. }, own) := (state.graph.edges[edge]!, state.likeness edge)
  own ≥ 0.5 && state.graph.nodes[parent]!.edges.all (state.likeness · ≤ own) ||
    !children.isEmpty && children.all state.graph.isProved && !state.needless.contains edge

/-- In the model's order, until a safe step applies. -/
partial def Search.tryEveryStep (search : Search) (node : Nat) (deadline : Deadline) : MetaM Unit := do
  let state ← search.state.get
  if (← deadline.left) == 0 || (state.safeEdge? node).isSome then return
  let isUntried (item : Item) := item.round == 0 && item.width == 0 &&
    !state.history.goals[node]!.tried.contains item.signature
  let some situation := state.situation? search.plan node | return
  let some (_, item) := state.graph.nodes[node]!.items.opening.find? (isUntried ·.2) | return
  search.perform state.shift node (situation.appraise search.plan.model .opening item).2 (← childToken)
  search.tryEveryStep node deadline

/-- The state has the goals whose steps have been tried. -/
partial def Search.follow (search : Search) (node : Nat) : StateRefT (Array Nat) MetaM Unit := do
  let before ← search.state.get
  let { goal, edges, .. } := before.graph.nodes[node]!
  let goesOn := if search.plan.practice?.any (·.searches) then before.graph.isProved node && edges.any before.isTaken
    else goal.any (·.landmark?.any (·.goesOn))
  if (← get).contains node || (← get).size ≥ maxForks || !goesOn then return
  search.tryEveryStep node (← Deadline.after forkMillis)
  let state ← search.state.get
  if let some edge := state.safeEdge? node then return ← edge.children.forM search.follow
  modify (·.push node)
  for edge in state.graph.nodes[node]!.edges.filter state.isTaken do
    state.graph.edges[edge]!.children.forM search.follow

/-- Tuned: one in so many of the steps that were not taken is kept. -/
def thinning : Nat := 3

/-- Nothing, unless some step was taken. -/
def State.forkAt? (state : State) (node : Nat) : Option Fork := do
  let choices := state.attempts.toArray.filterMap fun attempt => do
    let edge ← attempt.edge?.filter fun _ => attempt.node == node && !attempt.children.isEmpty
    let isTaken := state.isTaken edge
    guard (isTaken || (mixHash attempt.signature (hash edge) >>> 20).toNat % thinning == 0)
    let own := (attempt.children.map (state.graph.nodes[·]!)).filter (·.users[0]? == some edge)
    return { traits := attempt.traits, goals := own.filterMap (·.goal.map (·.traits)), isTaken
             weight := if isTaken then 1 else thinning }
  guard (choices.any (·.isTaken))
  return { goal := (← state.graph.nodes[node]!.goal).traits, choices }

/-- Keeps only the forks, since steps that nothing was tried below would mislead the other network. -/
public def Search.imitate (search : Search) : MetaM Unit := withoutModifyingState do
  let before ← search.state.get
  let (_, nodes) ← (search.follow 0).run #[]
  search.state.modify fun after => { before with forks := nodes.filterMap after.forkAt? }

end Mallet.Search
