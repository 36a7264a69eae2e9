module
public import Mallet.Search.Schedule
import Lean.AddDecl
import Lean.Elab.InfoTree.Main
import Mallet.Search.Check

/-! Runs the schedule on all cores until one attempt gives a script that replays. -/

namespace Mallet.Search
open Lean Meta

/-- Runs `action` on a thread of its own, on a copy of the state. `token` stops it. -/
public def spawn {α : Type} (token : IO.CancelToken) (action : MetaM α) : MetaM (Task (Except Exception α)) := do
  let (context, state) := (← read, ← get)
  let quiet : MetaM α := do
    Elab.enableInfoTree false
    -- Trials are thrown away. The kernel checks the one script that is finally run in earnest.
    withOptions (debug.skipKernelTC.set · true) (withCurrHeartbeats action)
  let job ← Core.wrapAsync (fun () => quiet.run' context state) token
  EIO.asTask (job ()) .dedicated

/-- What became of one attempt. -/
public structure Trial where
  index : Nat
  name : String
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
  /-- Until then, an attempt waits for the premises before its own clock starts. A cold engine takes seconds. -/
  patience : Deadline
  next : IO.Ref Nat
  trials : IO.Ref (Array Trial)
  /-- Set once there is a winner, to stop the other attempts. -/
  won : IO.CancelToken
  best : IO.Ref (Option Script)
  finished : IO.Promise Unit

/-- Tuned: the longest that shortening a script may keep the user waiting. -/
def minimiseMillis : Nat := 1500

def Race.try (race : Race) (index : Nat) (attempt : Attempt) : MetaM (Option Proof) := do
  let { context, goal, .. } := race
  let start ← IO.monoMsNow
  let strategy := context.hints.steps.foldr after attempt.strategy
  let found? ← judge context.hints goal (strategy.within attempt.millis context goal)
  let traces ← modifyGetThe Core.State fun state => (state.traceState.traces, { state with traceState.traces := {} })
  race.trials.modify (·.push { index, name := attempt.name, millis := (← IO.monoMsNow) - start,
                               found? := found?.map (·.script), traces })
  let some found := found? | return none
  -- A script of one step has just been run from its very text.
  if found.script.steps.size == 1 && found.script.branches.isEmpty && found.script.parts.isEmpty then return found
  check context goal (2 * found.millis + 500) found.script

partial def Race.work (race : Race) : MetaM Unit := do
  let searching : MetaM (Option Proof) := withTheReader Core.Context ({ · with cancelTk? := race.won }) do
    repeat
      let index ← race.next.modifyGet fun index => (index, index + 1)
      let some attempt := race.attempts[index]? | break
      if index ≥ plainAttempts then discard <| within? (← race.patience.left) (await race.context.selection)
      if let some proof ← race.try index attempt then return proof
    return none
  let some proof ← searching | return
  if ← race.best.modifyGet fun best => (best.isSome, best <|> some proof.script) then return
  race.won.set
  let deadline ← Deadline.after (min (← race.context.allow minimiseMillis) ((← race.deadline.left) - proof.millis))
  race.best.set (← minimise (check race.context race.goal) deadline proof).script
  race.finished.resolve ()

/-- Returns by `deadline`, even if some tactic is slow to notice that it was cancelled. -/
public def race (context : Context) (goal : MVarId) (attempts : Array Attempt) (threads : Nat) (deadline : Deadline) :
    MetaM Result := do
  let (token, won) := (← childToken, ← childToken)
  let race : Race := {
    context, goal, attempts, deadline, won, next := ← IO.mkRef 0, trials := ← IO.mkRef #[], best := ← IO.mkRef none
    finished := ← IO.Promise.new, patience := ← Deadline.after ((← deadline.left) * 2 / 3) }
  runningSearches.modify (· + 1)
  try
    let workers ← (List.range (min threads attempts.size)).mapM fun _ => spawn token race.work
    discard <| BaseIO.mapTasks (fun _ => race.finished.resolve ()) workers (sync := true)
    let ended? ← within? (← deadline.left) (await race.finished.result?)
    return { script? := ← race.best.get, trials := ← race.trials.get, ranOutOfTime := ended?.isNone
             tried := (attempts.take (← race.next.get)).map (·.name) }
  finally
    runningSearches.modify (· - 1)
    token.set
    won.set

end Mallet.Search
