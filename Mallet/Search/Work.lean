module
public import Mallet.Search.Queue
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

/-- `have` puts its claim after the rest of the proof of `main`, where a script has it first. -/
def inScriptOrder (main : MVarId) (steps : Array Step) (goals : List MVarId) : MetaM (List MVarId) := do
  unless steps.back?.any (·.layout == .lemma) do return goals
  let targetOf (goal : MVarId) := return (← instantiateMVars (← goal.getType)).cleanupAnnotations
  let (rest, claims) ← goals.partitionM fun goal => return (← targetOf goal) == (← targetOf main)
  return claims ++ rest

/-- Goes on from `script`, which has just left `goals` of `parent`. -/
def branch (search : Search) (parent : Goal) (item : Item) (script : Script) (goals : List MVarId) : MetaM Outcome := do
  let isShared := parent.goals.length > 1
  if goals.length > maxBranches || isShared && !script.branches.isEmpty then return .nothing
  if ← goals.anyM fun goal => Option.isSome <$> Magnitude.hazardOf? goal then return .nothing
  let mut (links, children) := (#[], #[])
  let clusters ← clustersOf search.frozen goals
  for (cluster, index) in clusters.zipIdx do
    let first := cluster.head!
    let narrowed ← item.proposal?.elim (pure first) fun proposal => first.withContext (proposal.narrow index first)
    let (named, entry) ← nameLocals narrowed (item.rule.family == .induction)
    let goals := named :: cluster.tail
    let statement ← statementOf goals
    let isKnown := (← search.state.get).known.contains statement
    let new? ← if isKnown then pure none else some <$> Goal.child search parent item goals index clusters.length
    links := links.push { entry := { entry with isCluster := goals.length > 1 }, names := ← namesOf named }
    children := children.push { statement, new? }
  let script := if isShared then script.mapSteps ({ · with layout := .shared }) else script
  let losesNothing := item.rule.losesNothing parent.shape || item.rule.action matches .safe _
  return .move { script, links, losesNothing, splitsTarget := item.rule.splitsTarget } children

def outcomeOf (search : Search) (goal : Goal) (context : GoalContext) (item : Item) (main : MVarId) :
    MetaM Outcome := do
  let left ← IO.mkRef ([] : List MVarId)
  let act : MetaM (Option Script) ← match item.proposal?, item.rule.action with
    | some { steps, .. }, _ => pure do
      steps.forM declareSimpLemmas
      let goals ← inScriptOrder main steps (← search.instances.lend (context.runner.run goal.goals (textOf steps)))
      left.set goals
      return if item.mayLeaveGoals || goals.all goal.goals.contains then some { steps } else none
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

/-- Tuned: of two proofs that are as likely, the shorter is better. -/
def stepWeight : Float := 0.9
/-- Tuned: in practice, a person's way is followed further than the model would. -/
def landmarkWeight : Float := 1.5

/-- Gives the number of the edge, unless the graph refuses it. -/
def State.addMove (state : State) (plan : Plan) (attempt : Attempt) (move : Move) (children : Array Child) :
    Option Nat × State := Id.run do
  let (node, item, leads) := (attempt.node, attempt.toItem, attempt.estimate.leads)
  let mut (larger, ids) := (state, #[])
  for { statement, new? } in children do
    if let (false, some goal) := (larger.known.contains statement, new?) then
      if larger.graph.nodes.size ≥ maxNodes then return (none, state)
      larger := larger.addGoal plan goal statement node
    ids := ids.push (larger.known.findD statement 0)
  let isSafe := item.rule.action matches .safe _
  let sights := item.aptness?.toArray.flatMap fun before =>
    children.map fun child => (before + (child.new?.bind (·.aptness?)).getD before) / 2
  let aptness? := guard (!sights.isEmpty) *> some (sights.sum / sights.size.toFloat)
  let weight := if isSafe then 1 else item.rule.fixedChance?.getD <|
    if children.any (·.new?.any (·.landmark?.isSome)) then landmarkWeight
    else stepWeight * weightOf aptness? * (plan.luck (hash larger.graph.edges.size)).sqrt
  let some (edge, graph) := larger.graph.addEdge? { parent := node, children := ids, weight, leads, move, isSafe }
    | return (none, state)
  return (edge, { larger with graph })

/-- Heartbeats do not bound a prover or arithmetic on big numbers, so the clock does, generously. -/
def clockCap (budget : Nat) : Nat := 1500 + 6 * budget

/-- No run is allowed more than a pasted script would get. -/
def maxBudget : Nat := 40000

/-- Gives `none` if `action` was stopped. `token` is set by the time that it ends. -/
def limited? (token : IO.CancelToken) (budget : Nat) (action : MetaM Outcome) : MetaM (Option Outcome) := do
  let counted := return (← withHeartbeats? (budget * heartbeatsPerMilli) action).getD .nothing
  if ← isDeterministic then untilSet? token counted else untilTimer? token (clockCap budget) counted

/-- Enters the outcome in the graph, and adds it to `attempt`. -/
def State.enter (state : State) (plan : Plan) (attempt : Attempt) : Outcome → Attempt × State
  | .nothing => ({ attempt with text := (attempt.proposal?.map (textOf ·.steps)).getD "" }, state)
  | .refuted =>
    ({ attempt with text := "false", settled := true }, { state with graph := state.graph.refute attempt.node })
  | .proposals all =>
    let items := all.toList.mapIdx fun rank proposal =>
      { attempt.toItem with proposal? := proposal, rank, round := 0, cutShort? := none }
    ({ attempt with proposals := all.size }, state.enqueue plan attempt.node items)
  | .move move children =>
    let (edge?, state) := state.addMove plan attempt move children
    ({ attempt with edge?, text := move.script.render, settled := children.isEmpty
                    children := edge?.elim #[] (state.graph.edges[·]!.children) }, state)

/-- What follows from a run of `item`:
* if it ran out of its budget, the same with more;
* if it is the widest so far and has left premises out, the same with more of those;
* the steps that it found on its way. -/
def sequelsOf (item : Attempt) (effort : Effort) (ranOut : Bool) : List Item :=
  let isWidest := item.rule.widths > 0 && item.width + 1 ≥ item.rule.widths && item.round == 0
  -- More time seldom helps a prover, but it does help the replay of its proof.
  let cutShort? := guard (item.rule.family != .prover || !effort.wantsMore) *> some (item.estimate.closes, item.millis)
  (if ranOut && growth * item.estimate.budget ≤ maxBudget then
    [{ item.toItem with round := item.round + 1, cutShort? }] else []) ++
    (if isWidest && effort.leftPremises && !effort.didNotRun then
      [{ item.toItem with width := item.width + 1 }] else []) ++
    effort.leads.toList.map ({ rule := leadRule, proposal? := some · })

/-- Measured: what the engine spends on a goal's premises, which no heartbeat counts. -/
def selectionMillis : Float := 20

/-- An item that was only stopped comes back as it was. -/
public def Search.perform (search : Search) (shift node : Nat) (item : Appraised) (token : IO.CancelToken) :
    MetaM Unit := do
  let state ← search.state.get
  unless state.shift == shift do return
  let goal ← state.graph.goal node
  let context := { goal.context with round := item.round, width := item.width, effort := ← IO.mkRef {} }
  let (plan, budget) := (search.plan, item.estimate.budget)
  let (heartbeats, start) := (← IO.getNumHeartbeats, ← IO.monoNanosNow)
  let outcome? ← search.instances.lend <| limited? token budget (goal.enter (outcomeOf search goal context item.toItem))
  let own := ((← IO.getNumHeartbeats) - heartbeats).toFloat / heartbeatsPerMilli.toFloat
  let (elapsed, effort) := (((← IO.monoNanosNow) - start).toFloat / 1e6, ← context.effort.get)
  let hasSelected := goal.selectsFor state.history.goals[node]! item.toItem && !effort.confidence.isEmpty
  let millis := own + effort.proverMillis.toFloat + if hasSelected then selectionMillis else 0
  search.clock.charge millis
  let ranOut := effort.wantsMore || own ≥ budget.toFloat || outcome?.isNone && elapsed ≥ (clockCap budget).toFloat
  let traces ← modifyGetThe Core.State fun state => (state.traceState.traces, { state with traceState.traces := {} })
  search.state.modify <| State.during shift fun state => Id.run do
    if outcome?.isNone && !ranOut then return state.enqueue plan node [item.toItem]
    let attempt : Attempt := { item with
      node, millis, elapsed, heartbeats := own, fault? := effort.fault?, didRun := !effort.didNotRun, traces }
    let (attempt, state) := state.enter plan attempt (outcome?.getD .nothing)
    let opened := attempt.proposals > 0 || !attempt.children.isEmpty
    let state := state.note plan {
      node, id := item.rule.id, key := item.key, signature := item.signature, asks := item.asks, opened, millis
      lane := item.takenBy, closed := attempt.settled, ranOut, confidence := effort.confidence }
    let state := if outcome? matches some (.move _ #[]) then state.offerToSiblings plan node item.toItem else state
    let isInVain := outcome? matches none | some .nothing | some (.proposals #[])
    return { state.enqueue plan node (sequelsOf attempt effort (ranOut && isInVain)) with
      attempts := state.attempts.push attempt }

end Mallet.Search
