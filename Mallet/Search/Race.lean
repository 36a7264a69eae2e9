module
public import Mallet.Search.Schedule
import Mallet.Search.Check

/-! Runs the schedule on all cores until one attempt gives a script that replays. -/

namespace Mallet.Search
open Lean Meta

/-- What became of one attempt. -/
public structure Trial where
  id : String
  millis : Nat
  found? : Option Script
  traces : PersistentArray TraceElem

public structure Result where
  script? : Option Script
  trials : Array Trial
  /-- The names of the attempts that were begun. -/
  tried : Array String
  ranOutOfTime : Bool

structure Race where
  context : Context
  goal : MVarId
  attempts : Array Attempt
  deadline : Deadline
  /-- Until then, an attempt waits for the premises. A cold engine takes seconds. -/
  patience : Deadline
  next : IO.Ref Nat
  trials : IO.Ref (Array Trial)
  /-- Set once there is a winner, to stop the other attempts. -/
  won : IO.CancelToken
  best : IO.Ref (Option Script)
  finished : IO.Promise Unit

/-- Tuned: the longest that shortening a script may keep the user waiting. -/
def minimiseMillis : Nat := 1500

def Race.try (race : Race) (attempt : Attempt) : MetaM (Option Proof) := do
  let { context, goal, .. } := race
  let start ← now
  let strategy := context.hints.steps.foldr after attempt.strategy
  let found? ← judge context.hints goal (strategy.within attempt.millis context goal)
  let traces ← modifyGetThe Core.State fun state => (state.traceState.traces, { state with traceState.traces := {} })
  race.trials.modify (·.push { id := attempt.id, millis := (← now) - start, found? := found?.map (·.script), traces })
  let some found := found? | return none
  -- A script of one step has just been run from its very text, but the kernel has not seen the lemmas that it made.
  let isOneStep := found.script.steps.size == 1 && found.script.branches.isEmpty && found.script.parts.isEmpty
  if isOneStep && found.used.all (← getEnv).contains then return found
  check context goal (2 * found.millis + 1000) found.script

partial def Race.work (race : Race) : MetaM Unit := do
  let searching : MetaM (Option Proof) := withTheReader Core.Context ({ · with cancelTk? := race.won }) do
    while (← race.deadline.left) > 0 do
      let index ← race.next.modifyGet fun index => (index, index + 1)
      let some attempt := race.attempts[index]? | break
      if attempt.needsPremises then discard <| within? (← race.patience.left) (await race.context.selection)
      if let some proof ← race.try attempt then return proof
      if (← race.context.remarks.get).any (· matches .refuted _) then
        race.finished.resolve ()
        break
    return none
  let some proof ← searching | return
  if ← race.best.modifyGet fun best => (best.isSome, best <|> some proof.script) then return
  race.won.set
  let deadline ← Deadline.after (min (← race.context.allow minimiseMillis) ((← race.deadline.left) - proof.millis))
  race.best.set (← minimise (check race.context race.goal) deadline proof).script
  race.finished.resolve ()

def Race.new (context : Context) (goal : MVarId) (attempts : Array Attempt) (millis : Nat) : CoreM Race :=
  return {
    context, goal, attempts, deadline := ← Deadline.after millis, patience := ← Deadline.after (millis * 2 / 3)
    won := ← childToken, next := ← IO.mkRef 0, trials := ← IO.mkRef #[], best := ← IO.mkRef none
    finished := ← IO.Promise.new }

def Race.result (race : Race) : CoreM Result :=
  return { script? := ← race.best.get, trials := ← race.trials.get, ranOutOfTime := (← race.deadline.left) == 0
           tried := (race.attempts.take (← race.next.get)).map (·.name) }

/-- Returns within `millis`, even if some tactic is slow to notice that it was cancelled. -/
public def race (context : Context) (goal : MVarId) (attempts : Array Attempt) (threads millis : Nat) :
    MetaM Result := do
  let (token, race) := (← childToken, ← Race.new context goal attempts millis)
  runningSearches.modify (· + 1)
  try
    let workers ← (List.range (min threads attempts.size)).mapM fun _ => spawn token race.work
    discard <| BaseIO.mapTasks (fun _ => race.finished.resolve ()) workers (sync := true)
    let ended? ← within? millis (await race.finished.result?)
    return { ← race.result with ranOutOfTime := ended?.isNone || (← race.deadline.left) == 0 }
  finally
    runningSearches.modify (· - 1)
    token.set
    race.won.set

/-- For deterministic mode: one attempt after another, on a thread whose heartbeats start from zero. -/
public def inOrder (context : Context) (goal : MVarId) (attempts : Array Attempt) (millis : Nat) : MetaM Result := do
  discard <| await context.selection
  let alone : MetaM Result := withTheReader Core.Context ({ · with maxHeartbeats := 0 }) do
    IO.setNumHeartbeats 0
    let race ← Race.new context goal attempts millis
    race.work
    race.result
  MonadExcept.ofExcept (← await (← spawn (← childToken) alone))

end Mallet.Search
