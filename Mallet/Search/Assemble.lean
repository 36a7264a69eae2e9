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

/-- The script of a proved node. `leaves` has better scripts for some of its moves, with all that is below them. -/
public partial def GoalGraph.scriptOf (graph : GoalGraph) (leaves : Std.HashMap Nat Script) (node : Nat) : Script :=
  let edge := graph.nodes[node]!.provedBy?.getD 0
  leaves.getD edge <| graph.join edge (graph.edges[edge]!.children.map (scriptOf graph leaves))

/-- Runs `script` at `node`, and keeps nothing. -/
public def Search.checkAt (search : Search) (graph : GoalGraph) (node millis : Nat) (script : Script)
    (hurries := true) : MetaM (Option Proof) := do
  let goal ← graph.goal node
  goal.enter (replay { goal.context.runner with hurries } goal.context.hints search.frozen · millis script)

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
      let proof? ← search.checkAt graph child (← deadline.forRerun slowest) (.of candidate)
      return proof?.any (!·.warns)
    if closes then return closing.foldl (·.insert · (.of candidate)) leaves
  return leaves

/-- The script of a goal that `edge` leaves, if it does as well without that step. -/
def bypass? (search : Search) (graph : GoalGraph) (deadline : Deadline) (leaves : Std.HashMap Nat Script)
    (edge : Nat) : MetaM (Option Script) := do
  let { parent, children, move, isSafe, .. } := graph.edges[edge]!
  if isSafe || children.size > 2 || move.splitsTarget || (← graph.goal parent).shape.hasHoles then return none
  children.findSomeM? fun child => do
    let millis ← deadline.forRerun (graph.millis child)
    return ((← search.checkAt graph parent millis (graph.scriptOf leaves child)).filter (!·.warns)).map (·.script)

/-- Tuned: the most time that a search for training spends on finding its needless steps. -/
def needlessMillis : Nat := 1500

/-- Most steps do no harm. To count those as wins would teach the model to take them. -/
public def Search.markNeedless (search : Search) : MetaM Unit := withoutModifyingState do
  let (graph, deadline) := ((← search.state.get).graph, ← Deadline.after needlessMillis)
  let needless ← (Array.range graph.edges.size).filterM fun edge =>
    pure (graph.edges[edge]!.children.all graph.isProved) <&&> Option.isSome <$> bypass? search graph deadline {} edge
  search.state.modify ({ · with needless })

/-- Each closing move without the parts that it does not need, which is far quicker than running the whole script.
Then, from the leaves up, each step is left out or has its cases joined, if it can be. -/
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
    let shorter ← minimiseCloser (search.checkAt graph node) share proof
    leaves := leaves.insert edge (shorter.script.mapSteps ({ · with isMinimal := (← share.left) > 0 }))
  edges.reverse.foldlM (init := leaves) fun leaves edge => do
    (← bypass? search graph deadline leaves edge).elim (shareTactic search graph deadline leaves edge)
      (pure <| leaves.insert edge ·)

end Mallet.Search
