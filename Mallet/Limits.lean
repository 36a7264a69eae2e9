module
public import Lean.Meta.Basic
import Lean.AddDecl
import Lean.Elab.InfoTree.Main
import Std.Internal.UV.Timer

/-! Time limits and cancellation. In deterministic mode, time is counted in heartbeats. -/

public section
namespace Mallet
open Lean Std.Internal

register_option mallet.deterministic : Bool := {
  defValue := false
  descr := "Limit `hammer` by heartbeats and prover resources instead of the clock, so that runs repeat." }

register_option mallet.seed : Nat := { defValue := 0, descr := "The provers' seed, in deterministic mode." }

def isDeterministic : CoreM Bool := return mallet.deterministic.get (← getOptions)

/-- Roughly what a tactic spends on a laptop. -/
def heartbeatsPerMilli : Nat := 5000

/-- In milliseconds. Heartbeats are counted for each thread, so in deterministic mode each has a clock of its own. -/
def now : CoreM Nat := do
  if ← isDeterministic then return (← IO.getNumHeartbeats) / heartbeatsPerMilli else IO.monoMsNow

/-- Waits for `task`, unless the surrounding elaboration is cancelled first. -/
def await {α : Type} (task : Task α) : CoreM α := do
  if let some token := (← read).cancelTk? then
    let woken ← IO.Promise.new (α := Unit)
    token.onSet (woken.resolve ())
    BaseIO.chainTask task (sync := true) fun _ => woken.resolve ()
    discard <| IO.wait woken.result?
    unless ← IO.hasFinished task do throwInterruptException
  IO.wait task

/-- A token that is set whenever the current one is. -/
def childToken : CoreM IO.CancelToken := do
  let token ← IO.CancelToken.new
  if let some parent := (← read).cancelTk? then parent.onSet token.set
  return token

private def withinHeartbeats? {α : Type} (heartbeats : Nat) (action : MetaM α) : MetaM (Option α) := do
  let { initHeartbeats, maxHeartbeats, .. } ← readThe Core.Context
  let left := initHeartbeats + maxHeartbeats - (← IO.getNumHeartbeats)
  -- To Lean, a limit of zero is none.
  let allowed := if maxHeartbeats == 0 then heartbeats else min heartbeats left
  if allowed == 0 then return none
  let limited := withCurrHeartbeats <| withTheReader Core.Context ({ · with maxHeartbeats := allowed }) action
  tryCatchRuntimeEx (some <$> limited) fun error => if error.isMaxHeartbeat then pure none else throw error

private def reminderMillis : UInt32 := 20

/-- Lean reads a token's flag by taking it out and putting it back, which undoes a `set` that falls in between. So once
`token` is set, this sets it again and again until `action` has ended. -/
private def insisting {α : Type} (token : IO.CancelToken) (action : MetaM α) : MetaM α := do
  let watched ← IO.mkRef (some token)
  let remind : BaseIO Unit := do
    while true do
      IO.sleep reminderMillis
      let some token ← watched.get | break
      token.set
  token.onSet do
    if (← watched.get).isSome then discard <| BaseIO.asTask remind .dedicated
  try action finally watched.modify fun _ => none

/-- Runs `action` with fresh heartbeats, and gives `none` if `token` stops it. -/
def untilSet? {α : Type} (token : IO.CancelToken) (action : MetaM α) : MetaM (Option α) := do
  let limited := insisting token <|
    withCurrHeartbeats <| withTheReader Core.Context ({ · with cancelTk? := token }) action
  -- No `catch` of `CoreM` sees an interrupt, so the result is taken from underneath it.
  let outcome : MetaM (Except Exception α) := fun metaContext metaState context state =>
    (limited metaContext metaState context state).toBaseIO
  match ← outcome with
  | .ok value => return value
  | .error exception => if exception.isInterrupt then return none else throw exception

/-- Runs `action`, and also `alarm` if `action` is still running after `millis` by the clock. -/
def withTimer {α : Type} (millis : Nat) (alarm : BaseIO Unit) (action : MetaM α) : MetaM α := do
  let timer ← UV.Timer.mk millis.toUInt64 false
  let running ← IO.mkRef true
  BaseIO.chainTask (← timer.next).result? (sync := true) fun _ => do
    if ← running.get then alarm
  try action finally
    running.modify fun _ => false
    timer.stop

/-- Like `untilSet?`, and sets `token` after `millis` by the clock. -/
def untilTimer? {α : Type} (token : IO.CancelToken) (millis : Nat) (action : MetaM α) : MetaM (Option α) :=
  withTimer millis token.set (untilSet? token action)

/-- Runs `action` with fresh heartbeats, and gives `none` if it is still running after `millis`. -/
def within? {α : Type} (millis : Nat) (action : MetaM α) : MetaM (Option α) := do
  if millis == 0 then return none
  if ← isDeterministic then return ← withinHeartbeats? (millis * heartbeatsPerMilli) action
  let result? ← untilTimer? (← childToken) millis action
  if result?.isNone then Core.checkInterrupted
  return result?

/-- Gives `none` on any error, running out of heartbeats or recursion depth included. -/
def quietly? {α : Type} (action : MetaM α) : MetaM (Option α) :=
  tryCatchRuntimeEx (some <$> action) fun _ => pure none

/-- Like `quietly?`, with a budget of its own. Lean's options count heartbeats in thousands, and this does not. -/
def withHeartbeats? {α : Type} (heartbeats : Nat) (action : MetaM α) : MetaM (Option α) :=
  quietly? <| withCurrHeartbeats <| withTheReader Core.Context ({ · with maxHeartbeats := heartbeats }) action

/-- Tuned: a unification that takes more heartbeats is all but sure to fail. -/
def heartbeatsPerMatch : Nat := 100 * 1000

/-- Whether the two terms unify, without a long search for a way. -/
def unifies (transparency : Meta.TransparencyMode) (one other : Expr) : MetaM Bool :=
  return (← withHeartbeats? heartbeatsPerMatch (Meta.withTransparency transparency (Meta.isDefEq one other))).getD false

/-- Gives `none` if `action` fails, finds nothing, or is still running after `millis`. -/
def attempt? {α : Type} (millis : Nat) (action : MetaM (Option α)) : MetaM (Option α) :=
  return (← within? millis (quietly? action)).join.join

/-- A moment, as `now` counts. -/
structure Deadline where
  millis : Nat
  deriving Inhabited

def Deadline.after (millis : Nat) : CoreM Deadline := return ⟨(← now) + millis⟩

/-- The milliseconds left; zero once it has passed. -/
def Deadline.left (deadline : Deadline) : CoreM Nat := return deadline.millis - (← now)

/-- The kernel checks each declaration that `action` adds, at once. It first waits for the proofs above. -/
def withKernel {α : Type} (action : MetaM α) : MetaM α :=
  withOptions (fun options => debug.skipKernelTC.set (Elab.async.set options false) false) action

/-- Runs `action` on a thread of its own, on a copy of the state. `token` stops it. -/
def spawn {α : Type} (token : IO.CancelToken) (action : MetaM α) : MetaM (Task (Except Exception α)) := do
  let (context, state) := (← read, ← get)
  let quiet : MetaM α := do
    Elab.enableInfoTree false
    -- Most trials are thrown away. `withKernel` is for those that matter.
    insisting token <| withOptions (debug.skipKernelTC.set · true) (withCurrHeartbeats action)
  let job ← Core.wrapAsync (fun () => quiet.run' context state) token
  EIO.asTask (job ()) .dedicated

end Mallet
