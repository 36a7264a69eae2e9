module
public import Mallet.Search.State

/-! Puts goals and work items into the graph, in the model's order, and keeps that order up to date. -/

public section
namespace Mallet.Search
open Lean

def textOf (steps : Array Step) : String :=
  "\n".intercalate <| steps.toList.map fun step => step.render ++ if step.layout == .lemma then " := ?_" else ""

/-- In practice, a random factor. One in thirty is above 8. -/
def Plan.luck (plan : Plan) (key : UInt64) : Float := plan.practice?.elim 1 fun { seed, .. } =>
  let uniform := ((mixHash (mixHash seed key) seed >>> 24 &&& 0xFFFF).toFloat + 0.5) / 0x10000
  (uniform / (1 - uniform)) ^ 0.6

/-- A rule's first proposals often differ in kind, so each has a trait of its own. -/
private def namedRanks : Nat := 4

private def Item.described (item : Item) (plan : Plan) (goal : Goal) (node : Nat) : Item :=
  let { rule, rank, round, width, .. } := item
  let (key, way) := (item.key, goal.way)
  -- Each rule that proposes a step has its say on what the step is worth.
  let signature := item.proposal?.elim (hash (key, width, round)) fun { steps, .. } =>
    hash (textOf steps, if item.mayLeaveGoals then rule.id else "", round)
  let proposed := item.proposal?.elim [] fun { traits, after, .. } =>
    traits ++ trait s!"{key} #{rank}" (rank < namedRanks) ++ trait "continues" (way.mark?.any after.contains)
  let kind := if item.asks then "asks" else if item.mayLeaveGoals then "is a step" else "is a closer"
  let traits := trait key ++ trait s!"rule {rule.id}" ++ trait kind ++ proposed ++ amount "rank" rank ++
    (if round == 0 then [] else [("round", round.toFloat), (s!"{rule.id} again", 1.0)]) ++
    (if width == 0 then [] else [("width", width.toFloat), (s!"{key} at width {width}", 1.0)]) ++
    trait "repeats" (way.rules.head?.any (·.1 == rule.key false)) ++
    amount "on the way" (way.rules.countP (·.2 == rule.id)) ++ trait "closed a sibling" item.closedSibling
  let aptness? := if !item.mayLeaveGoals then none
    else plan.model.aptness? key (plan.model.policy.add goal.policySums traits) .step
  -- A whole rule is lucky or not, so that the others are also seen where it would have won. Searches in practice are
  -- short, and would seldom come to a later round.
  { item with traits := traitsOfAptness "aptness of the step" aptness? ++ traits, signature, aptness?
              favour := plan.luck (mixHash signature (hash node)) * plan.luck (hash rule.id) *
                if plan.practice?.isSome then (growth ^ round).toFloat else 1 }

/-- A goal, with what the search so far says of it. -/
structure Situation where
  node : Nat
  goal : Goal
  history : History
  traits : Traits
  sums : Sums
  blindSums : Thunk Sums

def State.situation? (state : State) (plan : Plan) (node : Nat) : Option Situation := do
  let goal ← state.graph.nodes[node]!.goal
  let siblings := state.graph.siblings node
  let traits := share "siblings proved" (siblings.countP state.graph.isProved) siblings.size ++
    state.history.traitsOfGoal (state.graph.nodes[·]!.work) node
  return { node, goal, history := state.history, traits, sums := plan.model.outcomes.add goal.sums traits
           blindSums := .mk fun _ => plan.model.blind.add {} (trait "bias" ++ traits) }

/-- The chance that more work proves the goal. -/
def Model.promise (model : Model) (sums : Sums) : Float :=
  if model.outcomes.inputs.contains "goal" then
    chanceOf (model.outcomes.read (model.outcomes.add sums (trait "goal")) .leads)
  else 1

/-- Tuned: one tactic at the user's own goal makes the best script. -/
private def oneLineBonus : Float := 2

/-- The model's error about a kind of item is much the same at every goal of a search. So a kind that has often run
without closing a goal gives way to those that have not been tried. -/
private def Record.freshness (record : Record) : Float :=
  1 / (1 + record.runs.toFloat / (2 * (record.closed + 1)).toFloat).sqrt

/-- Whether `item` would be the first to ask for the goal's own premises. -/
def Goal.selectsFor (goal : Goal) (past : Past) (item : Item) : Bool :=
  goal.selects && item.rule.usesPremises && past.confidence.isEmpty

/-- What the search so far says of an item. -/
def Situation.traitsOf (situation : Situation) (item : Item) : Traits :=
  let { node, goal, history, .. } := situation
  history.traitsOfItem node item.rule.id item.key item.signature ++
    trait "waits for premises" (goal.selectsFor history.goals[node]! item)

/-- An item's worth in `lane`. Safe steps come before all else. -/
def Situation.appraise (situation : Situation) (model : Model) (lane : Lane) (item : Item)
    (own := situation.traitsOf item) : Float × Appraised := Id.run do
  let { goal, history, .. } := situation
  let record := history.records.findD item.key {}
  let (isTest, isKnown) := (item.rule.action matches .refute _, model.knows item)
  let judgedBy (network : Network) (sums : Sums) : Estimate :=
    let plain := if isKnown then model.estimate (network.read (network.add sums (item.traits ++ own))) item
      else .ofNewRule record item.round
    let corrected := model.corrections[item.rule.id]?.elim plain (·.apply (goal.traits ++ item.traits) item plain)
    ((corrected.resumed item).atPace record).of item
  let estimate :=
    if lane == .likely then judgedBy model.blind situation.blindSums.get else judgedBy model.outcomes situation.sums
  -- The model has seen only true theorems, and a user's may be false.
  let hoped := if !isTest || !goal.shape.isRoot then estimate
    else { estimate with closes := ({} : Estimate).closes * keptChance ^ item.round.toFloat }
  let worth := if item.rule.action matches .safe _ then 1000 / (item.rank + 1).toFloat
    else if let some chance := item.rule.fixedChance? then chance / ((item.rank + 1) * growth ^ item.round).toFloat
    else item.favour * model.worth item hoped * record.freshness *
      -- A default knows nothing of the goal, and a test is worth only as much as the work that it may save.
      if isTest || !isKnown then (if goal.shape.isRoot then 1 else model.promise situation.sums)
      else if goal.shape.isRoot && lane == .closing && !item.asks then oneLineBonus else 1
  return (worth, { item with estimate, takenBy := lane, circumstances := own ++ situation.traits })

/-- Each item stands in two lanes, and runs in the one that comes to it first. -/
def State.enqueue (state : State) (plan : Plan) (node : Nat) (items : List Item) : State :=
  if items.isEmpty then state else (state.situation? plan node).elim state fun situation =>
    let entries := items.flatMap fun item =>
      let item := item.described plan situation.goal node
      let lanes := if plan.model.isAbsent then [item.lane] else [item.lane, .likely]
      let own := situation.traitsOf item
      lanes.map fun lane => (lane, (situation.appraise plan.model lane item own).1, item)
    { state with graph := state.graph.enqueue node entries }

/-- The cases of one step are often closed alike, so what has closed `node` is offered to the others. -/
def State.offerToSiblings (state : State) (plan : Plan) (node : Nat) (item : Item) : State :=
  let proposal? := item.proposal?.map fun { steps, traits, mustClose, .. } => { steps, traits, mustClose }
  let item := { item with closedSibling := true, cutShort? := none, proposal? }
  (state.graph.siblings node).foldl (init := state) fun state sibling =>
    let isOpen := !state.graph.isSettled sibling && state.graph.nodes[sibling]!.goal.any (item.rule.suits ·.shape)
    if isOpen then state.enqueue plan sibling [item] else state

/-- Tuned: a goal's promise is judged again when the work below it has grown so much. -/
private def firstReview : Float := 20
private def reviewGrowth : Float := 1.7

def State.review (state : State) (plan : Plan) (node : Nat) : State := Id.run do
  let { workBelow := work, nextReview, .. } := state.history.goals[node]!
  if work < nextReview || state.graph.isSettled node then return state
  let some { traits, sums, .. } := state.situation? plan node | return state
  return { state with
    graph := state.graph.setPromise node (plan.model.promise sums)
    reviews := state.reviews.push { node, work, circumstances := traits }
    history.goals := state.history.goals.modify node ({ · with nextReview := max firstReview (reviewGrowth * work) }) }

def State.note (state : State) (plan : Plan) (event : Event) : State :=
  (state.history.way event.node).foldl (·.review plan)
    { state with history := state.history.note event, graph := state.graph.charge event.node event.millis }

/-- A longer way makes a script that nobody wants to read. -/
def maxDepth : Nat := 12

/-- Adds a node, with an item for each rule that applies. -/
def State.addGoal (state : State) (plan : Plan) (goal : Goal) (statement : Expr) (parent? : Option Nat) : State :=
  let (node, shape) := (state.graph.nodes.size, goal.shape)
  let rules := plan.rules.toList.filter fun rule =>
    rule.suits shape && (!rule.leavesGoals || goal.way.rules.length < maxDepth)
  let confidence := if goal.selects then [] else (parent?.map (state.history.goals[·]!.confidence)).getD []
  let past : Past := { parent?, confidence, target := goal.view.target.1.hash }
  let state := { state with graph := state.graph.addNode goal, known := state.known.insert statement node
                            history.goals := state.history.goals.push past }
  (state.review plan node).enqueue plan node <| rules.flatMap fun rule =>
    (List.range (max 1 rule.widths)).map ({ rule, width := · })

/-- Tuned: an item whose worth has fallen below this share of what it was goes back into the queue. -/
private def staleShare : Float := 0.75

/-- The paper's schedules have no model, and just one order. -/
def State.lane (state : State) (plan : Plan) : Lane :=
  .next (if plan.model.isAbsent then .of fun _ => 0 else state.history.workByLane) (.of state.graph.best)

/-- Takes the best item. Each is judged again first, since what has failed meanwhile counts against it. -/
partial def State.next? (state : State) (plan : Plan) : Option (Nat × Float × Appraised) × State := Id.run do
  let lane := state.lane plan
  let some (node, before, item, graph) := state.graph.next? lane | return (none, state)
  let state := { state with graph }
  let isRunning := state.running.any fun other => other.node == node && other.entry.2.2.signature == item.signature
  if isRunning || state.history.goals[node]!.tried.contains item.signature then return state.next? plan
  let some situation := state.situation? plan node | return (none, state)
  let (worth, appraised) := situation.appraise plan.model lane item
  if worth < staleShare * before then next? { state with graph := state.graph.enqueue node [(lane, worth, item)] } plan
  else if lane != .likely then (some (node, worth, appraised), state)
  -- Reports and lessons are about the network that sees the goal.
  else (some (node, worth, { (situation.appraise plan.model item.lane item).2 with takenBy := lane }), state)

end Mallet.Search
