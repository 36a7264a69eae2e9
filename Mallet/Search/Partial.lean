module
public import Mallet.Search.State
import Mallet.Script.Spellings
import Mallet.Search.Assemble
import Mallet.Testing.Basic

/-! For a goal that resists: steps that split it and lose nothing, and the proofs of most of the parts. -/

namespace Mallet.Search
open Lean Meta

public structure Partial where
  /-- It has a `sorry` for each of `goals`. -/
  script : Script
  goals : Array MessageData

/-- Tuned: how many steps deep a goal that is left is looked for; and what a person would still paste. -/
def partialDepth : Nat := 3
def maxLeft : Nat := 3
def maxLines : Nat := 12
def maxColumns : Nat := 120

structure Progress where
  /-- Given shorter scripts for the closing moves. -/
  script : Std.HashMap Nat Script → Script
  proved : Array Nat := #[]
  left : Array Nat := #[]
  /-- How much of the goal is proved, from zero to one. -/
  share : Float
  /-- The least promise among the goals that are left. -/
  promise : Float := 1

/-- Each part of a conjunction is worth having. Of cases, it takes most: a base case is nearly always easy. -/
partial def progress? (graph : GoalGraph) (depth node : Nat) : Option Progress := do
  guard (depth > 0)
  let hasParts := graph.nodes[node]!.goal.any (·.shape.target matches .and | .iff)
  let options := graph.nodes[node]!.edges.filterMap fun id => do
    let edge := graph.edges[id]!
    guard (edge.move.losesNothing && graph.isLive edge && (edge.children.size == 1 || edge.children.any graph.isProved))
    guard (edge.children.all fun child => graph.nodes[child]!.goal.any (!·.shape.hasHoles))
    let parts : Array Progress := edge.children.map fun child =>
      if graph.isProved child then { script := (graph.scriptOf · child), proved := #[child], share := 1 }
      else (progress? graph (if edge.isSafe then depth else depth - 1) child).getD
        { script := fun _ => .of { head := "sorry" }, left := #[child], share := 0
          promise := graph.nodes[child]!.promise }
    let (share, left) := ((parts.map (·.share)).sum / parts.size.toFloat, parts.flatMap (·.left))
    let isSplit := hasParts && edge.move.splitsTarget
    guard (!left.isEmpty && left.size ≤ maxLeft && share > if isSplit || parts.size == 1 then 0 else 0.5)
    return { script := fun leaves => graph.join id (parts.map (·.script leaves)), proved := parts.flatMap (·.proved)
             left, share, promise := parts.foldl (min · ·.promise) 1 : Progress }
  options.getMax? fun one other => one.promise * one.share < other.promise * other.share

/-- Tuned: how long shortening the script may take, and how long all of this may keep the failure waiting. -/
def shorteningMillis : Nat := 250
def partialMillis : Nat := 800

/-- The script is run as it is printed, and no goal that it leaves has failed a test. -/
public def Search.partial? (search : Search) (start : Start) (graph : GoalGraph) : MetaM (Option Partial) := do
  let some progress := progress? graph partialDepth 0 | return none
  withoutModifyingState <| Elab.withEnableInfoTree false <| attempt? partialMillis do
    let goals ← progress.left.mapM fun node => do
      (← graph.goal node).enter fun goal => do
        guard (!(← Testing.testGoal goal 4) matches .refuted | .doubted)
        addMessageContext (.ofGoal goal)
    let leaves ← search.shortenLeaves graph (← Deadline.after shorteningMillis) progress.proved
    start.state.restore
    let fit := (start.opening (progress.script leaves)).spellings.filter fun script =>
      script.lines.length ≤ maxLines && script.lines.all (·.length ≤ maxColumns)
    let runner := { start.context.runner with hurries := false }
    return (← fit.findM? (runner.closes start.goal ·.render)).map ({ script := ·, goals })

end Mallet.Search
