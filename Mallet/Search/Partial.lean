module
public import Mallet.Search.Basic
import Mallet.Search.Induction
import Mallet.Search.Openings
import Mallet.Search.Schedule

/-! For a goal that resists: a first step that splits it, and proofs of some of the parts. -/

namespace Mallet.Search
open Lean Meta

public structure Partial where
  /-- It has a `sorry` for each of `goals`. -/
  script : Script
  goals : Array MessageData

def partMillis : Nat := 150
def totalMillis : Nat := 1500

def halfway? (context : Context) (goal : MVarId) (opening : Strategy → Strategy) : MetaM (Option Partial) := do
  let (left, closedSome) := (← IO.mkRef (#[] : Array MessageData), ← IO.mkRef false)
  let closeOrLeave : Strategy := fun context part => do
    if let some script ← stepLeaf.within partMillis context part then
      closedSome.set true
      return script
    let shown ← addMessageContext (.ofGoal part)
    left.modify (·.push shown)
    tactic "sorry" context part
  let some script ← withoutModifyingState (opening closeOrLeave context goal) | return none
  let goals ← left.get
  return if (← closedSome.get) && !goals.isEmpty then some { script, goals } else none

public def partialProof? (context : Context) (goal : MVarId) (induction : Bool) (millis : Nat) :
    MetaM (Option Partial) := do
  let openings := [splitThen] ++ (if induction then [inductionThen] else []) ++ [casesThen]
  let (token, millis) := (← childToken, min millis totalMillis)
  let task ← spawn token (attempt? millis (openings.findSomeM? (halfway? context goal)))
  -- A tactic may be slow to notice that its time is up.
  try return (← within? millis (await task)).bind (·.toOption.join) finally token.set

end Mallet.Search
