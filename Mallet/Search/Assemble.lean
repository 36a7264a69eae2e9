module
public import Mallet.Search.State
import Mallet.Search.Check

/-! From the proof in the graph to a short script. -/

namespace Mallet.Search
open Lean Meta

/-- The script of `edge`, given that of each of its goals. -/
public def GoalGraph.join (graph : GoalGraph) (edge : Nat) (scripts : Array Script) : Script :=
  let { move, children, .. } := graph.edges[edge]!
  if children.isEmpty then move.script else
    let branches := (children.zip (move.links.zip scripts)).map fun (child, link, script) =>
      let own := (graph.nodes[child]!.goal.map (·.names)).getD #[]
      { script.rename ((own.zip link.names).toList.filter fun (old, new) => old != "_" && new != "_") with
        entry := link.entry }
    { move.script with branches }

/-- The script of a proved node. `leaves` has better scripts for some of the closing moves. -/
public partial def GoalGraph.scriptOf (graph : GoalGraph) (leaves : Std.HashMap Nat Script) (node : Nat) : Script :=
  let edge := graph.nodes[node]!.provedBy?.getD 0
  leaves.getD edge <| graph.join edge (graph.edges[edge]!.children.map (scriptOf graph leaves))

/-- Runs `script` at `node`, and keeps nothing. -/
public def Search.checkAt (search : Search) (graph : GoalGraph) (node millis : Nat) (script : Script) :
    MetaM (Option Proof) := do
  let goal ← graph.goal node
  goal.enter (replay goal.context.runner goal.context.hints search.frozen · millis script)

/-- One tactic that has the lemmas of all of `steps` that are of its kind. -/
def pooled (steps : Array Step) (model : Step) : Step :=
  let kin := steps.filter fun step => step.head == model.head && step.keyword == model.keyword
  { model with citations := ((kin.flatMap (·.citations)).toList.eraseDupsBy (·.text == ·.text)).toArray }

/-- Tuned: a tactic with more lemmas than this reads worse than separate cases. -/
def maxPooled : Nat := 8

/-- If each goal of `edge` is closed by one tactic, looks for one that closes them all. -/
def shareTactic (search : Search) (graph : GoalGraph) (deadline : Deadline) (leaves : Std.HashMap Nat Script)
    (edge : Nat) : MetaM (Std.HashMap Nat Script) := do
  let { children, move, .. } := graph.edges[edge]!
  let closing := children.filterMap (graph.nodes[·]!.provedBy?)
  let steps := closing.filterMap fun edge => (leaves[edge]?.filter (·.allSteps.size == 1)).bind (·.steps[0]?)
  if children.size < 2 || steps.size < children.size || move.script.layout matches .lemma | .shared then return leaves
  let slowest := closing.foldl (fun most edge => max most ((graph.edges[edge]!.move.proof?.map (·.millis)).getD 0)) 0
  let candidates := (steps.toList.map (pooled steps)).eraseDupsBy (·.render == ·.render)
  let fit := candidates.filter fun step => step.citations.size ≤ maxPooled && !step.head.contains ' '
  for candidate in (fit.mergeSort (·.render.length ≥ ·.render.length)).take 2 do
    let closes ← (children.zip steps).allM fun (child, own) => pure (own.render == candidate.render) <||> do
      let proof? ← search.checkAt graph child (min (2 * slowest + 40) (← deadline.left)) (.of candidate)
      return proof?.any (!·.warns)
    if closes then return closing.foldl (·.insert · (.of candidate)) leaves
  return leaves

/-- Each closing move without the parts that it does not need. That is far quicker than running the whole script. -/
public def Search.shortenLeaves (search : Search) (graph : GoalGraph) (deadline : Deadline)
    (proved : Array Nat := #[0]) : MetaM (Std.HashMap Nat Script) := do
  let edges := (proved.flatMap (graph.proofOf ·)).toList.eraseDups
  let closing := edges.filterMap fun edge => graph.edges[edge]!.move.proof?.map (edge, ·)
  let mut leaves := {}
  for ((edge, proof), index) in closing.zipIdx do
    let later := (closing.drop (index + 1)).countP (!·.2.script.parts.isEmpty)
    let share ← Deadline.after ((← deadline.left) / (later + 1))
    let node := graph.edges[edge]!.parent
    (← graph.goal node).state.restore
    let shorter ← minimise (search.checkAt graph node) share proof
    leaves := leaves.insert edge (shorter.script.mapSteps ({ · with isMinimal := (← share.left) > 0 }))
  edges.foldlM (shareTactic search graph deadline) leaves

end Mallet.Search
