module
public import Mallet.Search.Lessons
public import Mallet.Search.Partial
import Mallet.Script.Spellings
import Mallet.Search.Assemble
import Mallet.Search.Check
import Mallet.Search.Explore
import Mallet.Search.Hiding
import Mallet.Search.Imitation
import Mallet.Search.Subgoals

/-! One search, from the user's goal to a script that has closed it. -/

namespace Mallet.Search
open Lean Meta

public structure Result where
  /-- If there is one, the goal is closed. -/
  proof? : Option Proof := none
  partial? : Option Partial := none
  findings : Array Finding := #[]
  /-- As the search left it. -/
  state : State := {}
  ranOutOfTime : Bool := false

/-- Tuned: the longest that shortening a script, and looking for a better one, may keep the user waiting. -/
def minimiseMillis : Nat := 1500
def improveMillis : Nat := 1200

def Start.replay (start : Start) (search : Search) : Nat → Script → MetaM (Option Proof) :=
  Mallet.Search.replay start.context.runner start.context.hints search.frozen start.goal

/-- The proof in `graph` as a short script, if that replays. `best` holds the best so far. -/
def polish (search : Search) (start : Start) (graph : GoalGraph) (millis : Nat) (best : IO.Ref (Option Proof)) :
    MetaM Unit := do
  let deadline ← Deadline.after millis
  let check (millis : Nat) (script : Script) : MetaM (Option Proof) := do
    start.state.restore
    presumeModulesUsed
    let proof? ← search.instances.lend (start.replay search millis script)
    best.modify fun old? => (proof?.filter fun new => !new.warns || old?.all (·.warns)) <|> old?
    return proof?
  let leaves ← search.shortenLeaves graph deadline
  let spellings := (start.opening (graph.scriptOf leaves 0)).spellings
  let some proof ← spellings.findSomeM? (check (replayMillis graph.millis)) | return
  discard <| minimise (check · ·.withoutUnusedNames) deadline proof

/-- The script of a proved root. It is made on a thread of its own, since a tactic may be slow to stop. -/
def candidate? (search : Search) (start : Start) (limit : Nat) : MetaM (Option Proof) := do
  let (graph, spent) := ((← search.state.get).graph, ← search.clock.spent)
  let millis := min minimiseMillis (limit - spent - 2 * graph.millis)
  let (best, token) := (← IO.mkRef none, ← childToken)
  let shorten : MetaM Unit := do
    -- One tactic at the user's own goal needs no assembling, and is run once more in any case.
    if let (#[edge], true) := (graph.proofOf, start.context.hints.steps.isEmpty) then
      if let some proof := graph.edges[edge]!.move.proof? then
        if (start.opening proof.script).withoutUnusedNames.lines == proof.script.lines then
          best.set proof
          return ← best.set (← minimiseCloser (search.checkAt graph 0) (← Deadline.after millis) proof)
    polish search start graph millis best
  try
    let task ← spawn token (withCore search.clock token (search.instances.lend shorten))
    discard <| search.clock.await? (spent + millis + 3 * replayMillis graph.millis) task
    best.get
  finally token.set

/-- What a reviewer would hold against a script. -/
def blemishes (proof : Proof) : Nat :=
  let instances := proof.script.allSteps.countP (·.states?.isSome)
  let text := proof.script.render
  (instances - 2) + text.length / 400 + (text.contains '@').toNat + (text.contains "+lax").toNat +
    if proof.warns then 5 else 0

/-- Takes back the closing move with the longest script, and looks for another proof for a moment. -/
def improve (search : Search) (start : Start) (limit : Nat) (proof : Proof) : MetaM Proof := do
  let (before, spent) := (← search.state.get, ← search.clock.spent)
  let graph := before.graph
  let length (edge : Nat) := graph.edges[edge]!.move.script.render.length
  let some worst := graph.proofOf.getMax? (length · < length ·) | return proof
  if blemishes proof == 0 || spent + improveMillis + minimiseMillis + 2 * proof.millis > limit then return proof
  search.state.modify fun state => { state with graph := state.graph.retract worst }
  search.explore (spent + improveMillis)
  if (← search.state.get).graph.isProved 0 then
    if let some other ← candidate? search start limit then
      if blemishes other < blemishes proof then return other
  search.state.modify fun after => { before with shift := after.shift }
  return proof

/-- Closes the user's goal, with the user's own options. -/
def accept? (search : Search) (start : Start) (options : Options) (proof : Proof) : MetaM (Option Proof) := orUndo do
  let messages ← Core.getMessageLog
  let run := { start with context.runner.hurries := false }.replay search (replayMillis proof.millis) proof.script
  let proof? ← withOptions (fun _ => options) <| Elab.withEnableInfoTree false <| withReadyKernel run
  Core.setMessageLog messages
  return proof?

/-- The move to give up, when the proof in `graph` fails as a whole: one that the kernel refuses, or else the last. -/
def culprit (search : Search) (graph : GoalGraph) : MetaM Nat := withoutModifyingState do
  let refused? ← graph.proofOf.findM? fun edge => do
    let { parent, move := { proof? := some proof, .. }, .. } := graph.edges[edge]! | return false
    let run := search.checkAt graph parent (replayMillis proof.millis) proof.script (hurries := false)
    return (← withReadyKernel run).isNone
  return refused?.getD (graph.proofOf.foldl max 0)

partial def pursue (search : Search) (start : Start) (options : Options) (limit : Nat) : MetaM (Option Proof) := do
  unless (← search.state.get).graph.isProved 0 do search.explore limit
  unless (← search.state.get).graph.isProved 0 && search.plan.practice?.all (·.wantsScript) do return none
  if let some proof ← candidate? search start limit then
    if let some proof ← accept? search start options (← improve search start limit proof) then return proof
  if (← search.clock.spent) ≥ limit then return none
  let edge ← culprit search (← search.state.get).graph
  trace[mallet.attempt] "This fails as part of the whole: {(← search.state.get).graph.edges[edge]!.move.script.render}"
  search.state.modify fun state => { state with graph := state.graph.retract edge }
  pursue search start options limit

/-- States the hints, hides large numbers, names the locals, and enters the root. -/
def begin (search : Search) (context : GoalContext) (goal : MVarId) : MetaM (Option Start × Option MessageData) := do
  let state ← Meta.saveState
  let (named, entry) ← nameLocals goal
  let stated ← context.hints.steps.foldlM (init := named) fun goal step => do
    let [next] ← context.runner.run [goal] step.render | throwError "`{step.render}` does not leave one goal."
    return next
  let hidden ← hideLargeNumbers context stated
  let some stated := hidden.goal? | state.restore; return (none, hidden.term?)
  let steps := context.hints.steps ++ hidden.steps
  let vocabulary ← if hidden.steps.isEmpty then pure context.vocabulary
    else context.hints.steer <$> Premise.vocabularyOf stated
  let context := { context with hints.steps := steps, vocabulary }
  let (main, inner) ← nameLocals stated
  declareEquations vocabulary.own
  presumeModulesUsed
  search.state.set (State.addGoal {} search.plan (← Goal.root search.plan context main) (← statementOf [main]) none)
  state.restore
  let opening (script : Script) : Script :=
    if steps.isEmpty then { script with entry } else { entry, steps, branches := #[{ script with entry := inner }] }
  return (some { goal, state, context, opening }, hidden.term?)

/-- Tuned: the longest that a failure waits for the tests of a lemma that it would ask for. -/
def retestMillis : Nat := 300

def isWorthTelling : Finding → MetaM Bool
  | .wanted _ _ holds => return (← attempt? retestMillis (some <$> holds)).getD false
  | _ => pure true

/-- Searches until the clock shows `limit`. -/
public def Search.run (search : Search) (context : GoalContext) (goal : MVarId) (limit : Nat) : MetaM Result := do
  let options ← getOptions
  -- A list of lemmas may draw warnings until it is minimised.
  withOptions (warningAsError.set · false) do
    let (start?, large?) ← begin search context goal
    let some start := start? | return { findings := large?.toArray.map (.tooLarge · false) }
    let proof? ← if search.plan.practice?.all (·.searches) then pursue search start options limit else pure none
    if search.plan.practice?.isSome then search.instances.lend search.markNeedless *> search.imitate
    let state@{ graph, .. } ← search.state.get
    let ranOutOfTime := (← search.clock.spent) ≥ limit
    let result : Result := { proof?, ranOutOfTime, state }
    -- What was found is then about a more general goal, which may be false where the user's is not.
    if let some term := large? then return { result with findings := #[.tooLarge term true] }
    let findings ← context.findings.get
    if proof?.isSome || graph.isSettled 0 || search.plan.practice?.isSome then
      return { result with findings := findings.filter (!· matches .wanted ..) }
    return { result with findings := ← findings.filterM isWorthTelling, partial? := ← search.partial? start graph }

end Mallet.Search
