module
public import Lean.Meta.Basic
import Std.Internal.UV.Timer

/-! Wall-clock limits and cancellation. -/

public section
namespace Mallet
open Lean Std.Internal

/-- Waits for `task`, unless the surrounding elaboration is cancelled first. -/
def await {α : Type} (task : Task α) : CoreM α := do
  if let some token := (← read).cancelTk? then
    let woken ← IO.Promise.new (α := Unit)
    token.onSet (woken.resolve ())
    BaseIO.chainTask task (sync := true) fun _ => woken.resolve ()
    discard <| IO.wait woken.result?
    unless ← IO.hasFinished task do throwInterruptException
  IO.wait task

/-- Sleeps, but wakes on cancellation. -/
def pause (millis : Nat) : CoreM Unit := do
  let timer ← UV.Timer.mk millis.toUInt64 false
  discard <| await (← timer.next).result?

/-- A token that is set whenever the current one is. -/
def childToken : CoreM IO.CancelToken := do
  let token ← IO.CancelToken.new
  if let some parent := (← read).cancelTk? then parent.onSet token.set
  return token

/-- Runs `action` with fresh heartbeats, and gives `none` if it is still running after `millis`. -/
def within? {α : Type} (millis : Nat) (action : MetaM α) : MetaM (Option α) := do
  if millis == 0 then return none
  let token ← childToken
  let timer ← UV.Timer.mk millis.toUInt64 false
  let running ← IO.mkRef true
  BaseIO.chainTask (← timer.next).result? (sync := true) fun _ => do
    if ← running.get then token.set
  let limited := withTheReader Core.Context ({ · with cancelTk? := token }) (withCurrHeartbeats action)
  -- No `catch` of `CoreM` sees an interrupt, so the result is taken from underneath it.
  let outcome : MetaM (Except Exception α) := fun metaContext metaState context state =>
    (limited metaContext metaState context state).toBaseIO
  let result ← outcome
  running.set false
  timer.stop
  match result with
  | .ok value => return value
  | .error exception =>
    unless exception.isInterrupt do throw exception
    Core.checkInterrupted
    return none

/-- Gives `none` on any error, running out of heartbeats or recursion depth included. -/
def quietly? {α : Type} (action : MetaM α) : MetaM (Option α) :=
  tryCatchRuntimeEx (some <$> action) fun _ => pure none

/-- Like `quietly?`, with a budget of its own. Lean's options count heartbeats in thousands, and this does not. -/
def withHeartbeats? {α : Type} (heartbeats : Nat) (action : MetaM α) : MetaM (Option α) :=
  quietly? <| withCurrHeartbeats <| withTheReader Core.Context ({ · with maxHeartbeats := heartbeats }) action

/-- Gives `none` if `action` fails, finds nothing, or is still running after `millis`. -/
def attempt? {α : Type} (millis : Nat) (action : MetaM (Option α)) : MetaM (Option α) :=
  return (← within? millis (quietly? action)).join.join

/-- A moment on the monotonic clock. -/
structure Deadline where
  millis : Nat
  deriving Inhabited

def Deadline.after (millis : Nat) : BaseIO Deadline := return ⟨(← IO.monoMsNow) + millis⟩

/-- The milliseconds left; zero once it has passed. -/
def Deadline.left (deadline : Deadline) : BaseIO Nat := return deadline.millis - (← IO.monoMsNow)

end Mallet
