import Mallet
import Mallet.Frontend.Search
import Mallet.Rules.Schedules
import Mallet.Search.Queue

/-! A tactic for the tests of the rules. It needs no engine. -/

open Lean Meta Elab Tactic Mallet Mallet.Search

/-- Shows the proposals of a rule that Lean accepts at the goal, with the number of goals that each leaves.
The names are the rule's premises. -/
elab "proposals " id:str " [" names:ident,* "]" : tactic => withMainContext do
  let goal ← getMainGoal
  let premises ← names.getElems.mapM (realizeGlobalConstNoOverloadWithInfo ·)
  let context ← (← Frontend.Call.start {} {} premises (← childToken) goal).context {} goal
  let some rule := (Rules.allRules).find? (·.label == id.getString) | throwError "There is no such rule."
  let lines ← withoutModifyingState <| match rule.action with
    | .close closer => return (← closer context goal).toArray.map (·.render)
    | .refute test => return #[toString (← test context goal)]
    | .finish proposer | .step proposer | .safe proposer => do
      (← proposer context goal).filterMapM fun { steps, .. } => withoutModifyingState do
        let lines := steps.toList.map (·.render)
        return (← context.runner.run? goal (textOf steps)).map fun left =>
          s!"{"; ".intercalate lines} ⇒ {left.length}"
  logInfo ("\n".intercalate lines.toList)
