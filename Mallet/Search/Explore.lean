module
public import Mallet.Search.Queue
import Mallet.Search.Work

/-! The workers, which all draw on the one queue until the root is settled. -/

namespace Mallet.Search
open Lean Meta

inductive Turn where
  | work (node : Nat) (item : Appraised)
  /-- Another worker, or the selector, may yet bring work. -/
  | idle
  | done
  deriving Inhabited

/-- An item that needs premises is parked until they come. If `isPatient`, nothing below it is begun meanwhile. -/
partial def State.take (state : State) (plan : Plan) (worker : Nat) (token : IO.CancelToken)
    (hasPremises isPatient : Bool) : Turn × State :=
  if hasPremises && !state.parked.isEmpty then
    let graph := state.parked.foldl (fun graph (node, item) => graph.enqueue node [item]) state.graph
    take { state with graph, parked := #[] } plan worker token hasPremises isPatient
  else match state.next? plan with
    | (none, state) =>
      (if state.graph.isSettled 0 || state.running.isEmpty && state.parked.isEmpty then .done else .idle, state)
    | (some (node, worth, item), state) =>
      let entry := (item.takenBy, worth, item.toItem)
      if hasPremises || !item.rule.usesPremises then
        (.work node item, { state with running := state.running.push { worker, node, entry, token } })
      else if isPatient then (.idle, { state with graph := state.graph.enqueue node [entry] })
      else take { state with parked := state.parked.push (node, entry) } plan worker token hasPremises isPatient

/-- Tuned: a running engine answers within this time, and the sooner for a free core. -/
def patienceMillis : Nat := 250
def idleMillis : UInt32 := 2

def Search.turn (search : Search) (shift worker : Nat) (token : IO.CancelToken) (isPatient : Bool) : MetaM Turn := do
  let hasPremises ← IO.hasFinished search.selection
  let turn ← search.state.modifyGet fun state =>
    if state.shift == shift then state.take search.plan worker token hasPremises isPatient else (.done, state)
  let .work node item := turn | return turn
  try search.perform shift node item token
  finally search.state.modify <| State.during shift fun state =>
    { state with running := state.running.filter (·.worker != worker) }
  let { graph, running, .. } ← search.state.get
  for { node, token, .. } in running do
    if graph.isSettled node then token.set
  return if graph.isSettled 0 then .done else turn

def Search.work (search : Search) (shift worker limit : Nat) : MetaM Unit := do
  resetTraceState
  -- One worker leaves its core to the engine, and the others go on with what needs no premise.
  let patience := (← IO.monoMsNow) + if worker == 0 then patienceMillis else 0
  while (← search.clock.spent) < limit do
    Core.checkInterrupted
    let token ← childToken
    match ← withCore search.clock token (do search.turn shift worker token ((← IO.monoMsNow) < patience)) with
    | .done => return
    | .idle => IO.sleep idleMillis
    | .work .. => pure ()

/-- Waits for `task` until the clock shows `limit`, even if some tactic is slow to notice that it was cancelled. -/
public partial def Clock.await? {α : Type} (clock : Clock) (limit : Nat) (task : Task α) : MetaM (Option α) := do
  if clock.isDeterministic then return ← await task
  let left := limit - (← clock.spent)
  if left == 0 then return none
  (← within? (left + 1) (await task)).elim (clock.await? limit task) (pure ∘ some)

/-- Works until the root is settled, nothing is left to try, or the clock shows `limit`. -/
public def Search.explore (search : Search) (limit : Nat) : MetaM Unit := do
  let (token, ended) := (← childToken, ← IO.Promise.new (α := Except Exception Unit))
  let shift := (← search.state.get).shift
  try
    for worker in [:search.workers] do
      BaseIO.chainTask (← spawn token (search.work shift worker limit)) (sync := true) ended.resolve
    if let some (some (.error error)) ← search.clock.await? limit ended.result? then throw error
  finally
    search.state.modify State.endShift
    token.set

end Mallet.Search
