module
public import Mallet.Search.State
import Mallet.Magnitude.Survey
import Mallet.Search.Check
import Mallet.Search.Subgoals

/-! Runs one work item, and enters what came of it in the graph. -/

namespace Mallet.Search
open Lean Meta

/-- A goal that a step left: its statement, and its node if it has none yet. -/
structure Child where
  statement : Expr
  new? : Option Goal

inductive Outcome where
  | nothing
  | proposals (all : Array Proposal)
  | move (move : Move) (children : Array Child)
  | refuted

/-- More goals than this are closed by one tactic, or not at all. -/
def maxBranches : Nat := 64

def textOf (steps : Array Step) : String :=
  "\n".intercalate <| steps.toList.map fun step => step.render ++ if step.layout == .lemma then " := ?_" else ""

/-- `have` puts its claim last, where a script has it first. -/
def inScriptOrder (steps : Array Step) (goals : List MVarId) : MetaM (List MVarId) := do
  unless steps.back?.any (·.layout == .lemma) do return goals
  let sized ← goals.mapM fun goal => return (goal, (← goal.getDecl).lctx.numIndices)
  return (sized.mergeSort (·.2 ≤ ·.2)).map (·.1)

/-- Goes on from `script`, which has just left `goals` of `parent`. -/
def branch (search : Search) (parent : Goal) (item : Item) (script : Script) (goals : List MVarId) : MetaM Outcome := do
  let isShared := parent.goals.length > 1
  if goals.length > maxBranches || isShared && !script.branches.isEmpty then return .nothing
  if ← goals.anyM fun goal => Option.isSome <$> Magnitude.hazardOf? goal then return .nothing
  let mut (links, children) := (#[], #[])
  for (cluster, index) in (← clustersOf search.frozen goals).zipIdx do
    let (named, entry) ← nameLocals cluster.head! (item.rule.family == .induction)
    let narrowed ← item.proposal?.elim (pure named) fun proposal => named.withContext (proposal.narrow index named)
    let goals := narrowed :: cluster.tail
    let statement ← statementOf goals
    let isKnown := (← search.state.get).known.contains statement
    let new? ← if isKnown then pure none else some <$> Goal.child search parent item goals
    links := links.push { entry := { entry with isCluster := goals.length > 1 }, names := ← namesOf narrowed }
    children := children.push { statement, new? }
  let script := if isShared then script.mapSteps ({ · with layout := .shared }) else script
  let losesNothing := item.rule.losesNothing parent.shape || item.rule.action matches .safe _
  return .move { script, links, losesNothing } children

def outcomeOf (search : Search) (goal : Goal) (context : GoalContext) (item : Item) (main : MVarId) :
    MetaM Outcome := do
  let left ← IO.mkRef ([] : List MVarId)
  let act : MetaM (Option Script) ← match item.proposal?, item.rule.action with
    | some { steps, .. }, _ => pure do
      steps.forM declareSimpLemmas
      let goals ← inScriptOrder steps (← search.instances.lend (context.runner.run goal.goals (textOf steps)))
      left.set goals
      return if item.rule.leavesGoals || goals.all goal.goals.contains then some { steps } else none
    | none, .close closer => pure do
      let script? ← context.watching (closer context main)
      left.set (← goal.goals.tail.filterM fun other => return !(← other.isAssigned))
      return script?
    | none, .refute test => return if ← context.watching (test context main) then .refuted else .nothing
    | none, .finish proposer | none, .step proposer | none, .safe proposer =>
      return .proposals (← context.watching (proposer context main))
  let some proof ← judge context.hints search.frozen main act | return .nothing
  let goals ← left.get
  if goals.isEmpty then
    return .move { script := proof.script, proof? := guard (goal.goals.length == 1) *> some proof } #[]
  branch search goal item proof.script goals

/-- Each node keeps a state of Lean's. A search of ten seconds makes up to a thousand. -/
def maxNodes : Nat := 5000

/-- Gives the number of the new edge, unless the graph refuses it or has its like. -/
def State.addMove (state : State) (search : Search) (node : Nat) (item : Item) (move : Move) (children : Array Child) :
    Option Nat × State := Id.run do
  let mut (graph, known, ids) := (state.graph, state.known, #[])
  for { statement, new? } in children do
    if let (false, some goal) := (known.contains statement, new?) then
      if graph.nodes.size ≥ maxNodes then return (none, state)
      known := known.insert statement graph.nodes.size
      graph := graph.addNode goal (search.itemsFor goal.shape)
    ids := ids.push (known.findD statement 0)
  let (edge, isSafe) := (graph.edges.size, item.rule.action matches .safe _)
  let (chance, isGuess) := (item.estimate.chance, !item.rule.followsForm)
  let some larger := graph.addEdge? { parent := node, children := ids, chance, move, isSafe, isGuess }
    | return (none, state)
  return (guard (larger.edges.size > edge) *> some edge, { state with graph := larger, known })

/-- Heartbeats do not bound a prover or arithmetic on big numbers, so the clock does, generously. -/
def clockCap (budget : Nat) : Nat := 1500 + 6 * budget

/-- No run is allowed more than a pasted script would get. -/
def maxBudget : Nat := 40000

/-- Gives `none` if `action` was stopped. `token` is set by the time that it ends. -/
def limited? (token : IO.CancelToken) (budget : Nat) (action : MetaM Outcome) : MetaM (Option Outcome) := do
  let counted := return (← withHeartbeats? (budget * heartbeatsPerMilli) action).getD .nothing
  if ← isDeterministic then untilSet? token counted else untilTimer? token (clockCap budget) counted

/-- An item that ran out of its budget comes back with more; one that was only stopped comes back as it was. -/
public def Search.perform (search : Search) (shift node : Nat) (item : Item) (token : IO.CancelToken) :
    MetaM Unit := do
  let state ← search.state.get
  unless state.shift == shift do return
  let goal ← state.graph.goal node
  let context := { goal.context with round := item.round, effort := ← IO.mkRef {} }
  let (rule, budget) := (item.rule, item.rule.budgetIn item.round)
  let (heartbeats, start) := (← IO.getNumHeartbeats, ← IO.monoMsNow)
  let outcome? ← search.instances.lend <| limited? token budget (goal.enter (outcomeOf search goal context item))
  let own := ((← IO.getNumHeartbeats) - heartbeats).toFloat / heartbeatsPerMilli.toFloat
  let { wantsMore, didNotRun, proverMillis, leads, fault? } ← context.effort.get
  let millis := own + proverMillis.toFloat
  search.clock.charge millis
  let ranOut := wantsMore || own ≥ budget.toFloat || outcome?.isNone && (← IO.monoMsNow) - start ≥ clockCap budget
  let traces ← modifyGetThe Core.State fun state => (state.traceState.traces, { state with traceState.traces := {} })
  search.state.modify <| State.during shift fun state => Id.run do
    let enqueue (items : List (Float × Item)) := { state with graph := state.graph.enqueue node items }
    let again (round : Nat) := if rule.budgetIn round > maxBudget then state
      else enqueue [search.item goal.shape rule item.proposal? item.rank round]
    let (edge?, text, state) ← match outcome? with
      | none => if ranOut then pure (none, "", again (item.round + 1)) else return again item.round
      | some .nothing =>
        let state := if ranOut then again (item.round + 1) else state
        -- A case of an induction over programs is expected to resist the closing tactics.
        let isTelling := !didNotRun && leads.isEmpty && (rule.action matches .close _ | .finish _) &&
          !(goal.isCase && (goal.shape.hasRecursion || goal.shape.hasPredicates))
        let graph := if isTelling then state.graph.weaken node item.estimate.chance else state.graph
        let graph := graph.enqueue node (leads.toList.map (search.item goal.shape leadRule <| some ·))
        pure (none, (item.proposal?.map (textOf ·.steps)).getD "", { state with graph })
      | some .refuted => pure (none, "false", { state with graph := state.graph.refute node })
      | some (.proposals all) =>
        if all.isEmpty && ranOut then return again (item.round + 1)
        let items := all.toList.mapIdx fun rank proposal => search.item goal.shape rule (some proposal) rank
        return (enqueue items).noteCost item millis
      | some (.move move children) =>
        let (edge?, state) := state.addMove search node item move children
        pure (edge?, move.script.render, state)
    -- A test is worth its time, unless the goals of this search cannot be tested.
    let isInVain := edge?.isNone && didNotRun == (rule.action matches .refute _)
    let state := if isInVain then state.noteCost item millis else state
    if didNotRun && fault?.isNone then return state
    let isEvidence := !(rule.action matches .refute _ | .safe _) && (edge?.isSome || !rule.leavesGoals)
    let children := edge?.elim #[] (state.graph.edges[·]!.children)
    let attempt : Attempt :=
      { item with node, name := rule.name, millis, text, edge?, children, isEvidence, fault?, traces }
    return { state with attempts := state.attempts.push attempt }

end Mallet.Search
