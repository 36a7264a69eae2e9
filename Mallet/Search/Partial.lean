module
public import Mallet.Search.State
import Mallet.Search.Assemble

/-! For a goal that resists: the likeliest steps that split it, and the proofs of some of the parts. -/

namespace Mallet.Search
open Lean Meta

public structure Partial where
  /-- It has a `sorry` for each of `goals`. -/
  script : Script
  goals : Array MessageData

/-- Tuned: how many steps deep a goal that is left is looked for. -/
def partialDepth : Nat := 3

/-- The script that gets furthest from `node`, the nodes that it leaves, and how much it promises. -/
partial def progress? (graph : GoalGraph) (depth node : Nat) : Option (Script × Array Nat × Float) := do
  guard (depth > 0)
  let options := graph.nodes[node]!.edges.filterMap fun id => do
    let edge := graph.edges[id]!
    let (proved, left) := edge.children.partition graph.isProved
    guard (graph.isLive edge && !left.isEmpty && (edge.isSafe || !proved.isEmpty))
    guard (edge.children.all fun child => graph.nodes[child]!.goal.any (!·.shape.hasHoles))
    -- A lemma is progress only if the goal follows from it.
    guard (edge.move.script.layout != .lemma || edge.children.back?.any graph.isProved)
    let parts := edge.children.map fun child =>
      if graph.isProved child then (graph.scriptOf {} child, #[], 1)
      else (progress? graph (if edge.isSafe then depth else depth - 1) child).getD
        (.of { head := "sorry" }, #[child], 0)
    let share := (parts.map (·.2.2)).sum / parts.size.toFloat
    guard (share > 0)
    return (graph.join id (parts.map (·.1)), parts.flatMap (·.2.1), edge.chance * share)
  options.getMax? (·.2.2 < ·.2.2)

/-- `opening` puts the steps that led to the root in front. -/
public def GoalGraph.partial? (graph : GoalGraph) (opening : Script → Script) : MetaM (Option Partial) := do
  let some (script, left, _) := progress? graph partialDepth 0 | return none
  let goals ← withoutModifyingState <| left.mapM fun node => do
    (← graph.goal node).enter fun goal => addMessageContext (.ofGoal goal)
  return some { script := (opening script).withoutUnusedNames, goals }

end Mallet.Search
