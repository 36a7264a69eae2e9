module
public import Mallet.Limits

/-! Lean proves a file's theorems side by side. Their calls take turns on the cores, and each has a clock that runs
only during its own turns. -/

namespace Mallet.Search
open Lean Meta

public def coreCount : Nat := max 2 (System.Platform.Internal.getHardwareConcurrency ()).toNat

structure Pool where
  taken : Nat := 0
  /-- The longest waiting first. -/
  waiting : List (IO.Promise Unit) := []
  deriving Inhabited

initialize pool : IO.Ref Pool ← IO.mkRef {}

/-- Finishes once a core is the caller's. -/
def request : BaseIO (Task (Option Unit)) := do
  let turn ← IO.Promise.new
  let isFree ← pool.modifyGet fun pool =>
    if pool.taken < coreCount then (true, { pool with taken := pool.taken + 1 })
    else (false, { pool with waiting := pool.waiting ++ [turn] })
  if isFree then turn.resolve ()
  return turn.result?

def release : BaseIO Unit := do
  let next? ← pool.modifyGet fun
    | { taken, waiting := next :: waiting } => (some next, { taken, waiting })
    | { taken, waiting := [] } => (none, { taken := taken - 1 })
  next?.forM (·.resolve ())

public structure Reading where
  /-- When `spent` was last brought up to date. -/
  since : Nat
  spent : Float := 0
  /-- How many of the call's workers have a core, and how many wait for one. -/
  working : Nat := 0
  waiting : Nat := 0
  isStopped : Bool := false

/-- With half of its workers kept waiting, a call's time passes at half the speed. -/
public def Reading.advance (reading : Reading) (nanos : Nat) : Reading :=
  let { since, spent, working, waiting, isStopped } := reading
  let rate := if isStopped then 0 else if waiting == 0 then 1 else working.toFloat / (working + waiting).toFloat
  { reading with since := max since nanos, spent := spent + rate * (nanos - since).toFloat / 1e6 }

public structure Clock where
  reading : IO.Ref Reading
  /-- If so, only `charge` moves it. -/
  isDeterministic : Bool

public def Clock.new : CoreM Clock :=
  return { reading := ← IO.mkRef { since := ← IO.monoNanosNow }, isDeterministic := ← Mallet.isDeterministic }

def Clock.update (clock : Clock) (change : Reading → Reading) : BaseIO Unit := do
  let nanos ← IO.monoNanosNow
  unless clock.isDeterministic do clock.reading.modify (change <| ·.advance nanos)

public def Clock.setStopped (clock : Clock) (isStopped : Bool) : BaseIO Unit := clock.update ({ · with isStopped })

/-- Counts the heartbeats of a work item, as if two cores shared the work. -/
public def Clock.charge (clock : Clock) (millis : Float) : BaseIO Unit := do
  if clock.isDeterministic then clock.reading.modify fun reading => { reading with spent := reading.spent + millis / 2 }

/-- In milliseconds. -/
public def Clock.spent (clock : Clock) : BaseIO Nat := do
  clock.update id
  return (← clock.reading.get).spent.toUInt64.toNat

/-- Runs `action` once a core is free. `token` gives the core back early: a tactic that waits for a proof above,
which may be another call's, notices no cancellation. -/
public def withCore {α : Type} (clock : Clock) (token : IO.CancelToken) (action : MetaM α) : MetaM α := do
  let turn ← request
  clock.update fun reading => { reading with waiting := reading.waiting + 1 }
  let counted ← BaseIO.mapTask (t := turn) (sync := true) fun _ =>
    clock.update fun reading => { reading with waiting := reading.waiting - 1, working := reading.working + 1 }
  let isHeld ← IO.mkRef true
  let giveBack : BaseIO Unit := do
    if ← isHeld.swap false then
      BaseIO.chainTask counted (sync := true) fun _ => do
        clock.update fun reading => { reading with working := reading.working - 1 }
        release
  token.onSet giveBack
  try await counted; action finally giveBack

end Mallet.Search
