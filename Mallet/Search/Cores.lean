module
public import Mallet.Limits
import Mallet.Compat.Cores

/-! Lean proves a file's theorems side by side. Their calls take turns on the cores, and each has a clock that runs
only during its own turns. -/

namespace Mallet.Search
open Lean Meta

public def coreCount : Nat := max 2 Compat.cores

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
  working : Int := 0
  waiting : Int := 0
  isStopped : Bool := false

/-- With half of its workers kept waiting, a call's time passes at half the speed. -/
public def Reading.advance (reading : Reading) (nanos : Nat) : Reading :=
  let { since, spent, working, waiting, isStopped } := reading
  let rate := if isStopped then 0 else if waiting ≤ 0 then 1
    else working.toNat.toFloat / (working.toNat + waiting.toNat).toFloat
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

def Clock.pause (clock : Clock) : BaseIO Unit :=
  clock.update fun reading => { reading with waiting := reading.waiting + 1, working := reading.working - 1 }

def Clock.resume (clock : Clock) : BaseIO Unit :=
  clock.update fun reading => { reading with waiting := reading.waiting - 1, working := reading.working + 1 }

public def Clock.setStopped (clock : Clock) (isStopped : Bool) : BaseIO Unit := clock.update ({ · with isStopped })

/-- Counts the heartbeats of a work item, as if two cores shared the work. -/
public def Clock.charge (clock : Clock) (millis : Float) : BaseIO Unit := do
  if clock.isDeterministic then clock.reading.modify fun reading => { reading with spent := reading.spent + millis / 2 }

/-- In milliseconds. -/
public def Clock.spent (clock : Clock) : BaseIO Nat := do
  clock.update id
  return (← clock.reading.get).spent.toUInt64.toNat

/-- Whether this call is the one that lowers `flag`. A `swap` can be undone by a `get` on another thread. -/
def lower (flag : IO.Ref Bool) : BaseIO Bool := flag.modifyGet (·, false)

/-- Tuned: work that takes longer, while proofs above are unfinished, may be waiting for one of them. -/
def suspectMillis : Nat := 1500

/-- Runs `action` once a core is free. A tactic that waits for a proof above notices no cancellation, and that proof may
be another call's, which needs a core. So `token` gives the core back early. So does slow work while proofs above are
unfinished, which then counts as waiting until they are. -/
public def withCore {α : Type} (clock : Clock) (token : IO.CancelToken) (action : MetaM α) : MetaM α := do
  let turn ← request
  clock.update fun reading => { reading with waiting := reading.waiting + 1 }
  let counted ← BaseIO.mapTask (t := turn) (sync := true) fun _ => clock.resume
  let (isHeld, isWorking) := (← IO.mkRef true, ← IO.mkRef true)
  let giveBack : BaseIO Unit := do
    if ← lower isHeld then BaseIO.chainTask counted (sync := true) fun _ => release
  let ended ← IO.Promise.new (α := Unit)
  let finish : BaseIO Unit := do
    giveBack
    if ← lower isWorking then
      ended.resolve ()
      BaseIO.chainTask counted (sync := true) fun _ =>
        clock.update fun reading => { reading with working := reading.working - 1 }
  token.onSet finish
  let above := (← getEnv).checked
  let stepAside : BaseIO Unit := do
    if (← IO.hasFinished above) || !(← isHeld.get) then return
    giveBack
    clock.pause
    let isPaused ← IO.mkRef true
    for event in [above.map (sync := true) fun _ => (), ended.result?.map (sync := true) fun _ => ()] do
      BaseIO.chainTask event (sync := true) fun _ => do if ← lower isPaused then clock.resume
  try
    await counted
    if ← IO.hasFinished above then action else withTimer suspectMillis stepAside action
  finally finish

end Mallet.Search
