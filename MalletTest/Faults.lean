import MalletTest.Proposals
import Mallet.Frontend.Report

/-! What a rule's own code throws is told apart from a tactic that fails. -/

open Lean Meta Elab Tactic Mallet Mallet.Search

def ruleOf (id : String) (closer : Closer) : Rule := { id, action := .close closer }

/-- info: [(broken, some (a name is gone)), (failing, none)] -/
#guard_msgs in
set_option mallet.deterministic true in
example : 0 < 1 := by
  run_tac do
    let goal ← getMainGoal
    let rules := #[ruleOf "broken" fun _ _ => throwError "a name is gone", ruleOf "failing" (tactic "assumption")]
    let call := { ← Frontend.Call.start {} {} (some #[]) (← childToken) goal with plan.rules := rules }
    let faults ← (← call.search {} goal #[] call.limit).state.attempts.toList.mapM fun { rule, fault?, .. } =>
      return (rule.id, ← fault?.mapM (·.toString))
    logInfo m!"{faults.mergeSort (·.1 ≤ ·.1)}"
  decide
