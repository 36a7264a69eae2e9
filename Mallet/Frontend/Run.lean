module
public import Mallet.Frontend.Config
public import Mallet.Search.Basic
import Mallet.Premise.Fact
import Mallet.Frontend.Report
import Mallet.Frontend.Search

/-! One call of `hammer`, from the goal to the suggestion. -/

namespace Mallet.Frontend
open Lean Meta Elab Search

def learningMillis : Nat := 200
/-- What follows the search gets this long, even past the limit. -/
def closingMillis : Nat := 500

/-- A store that is slow or broken must not cost the user a proof. -/
def remember (goal : MVarId) (before : Environment) (script : Script) : MetaM Unit := do
  let cited := script.parts.filterMap fun | .citation name => some name | _ => none
  let used := (Premise.citedTheorems (← getEnv) (← instantiateMVars (.mvar goal)) ++ cited).filter before.contains
  discard <| attempt? learningMillis (some <$> Premise.learn goal used.toList.eraseDups.toArray)

/-- Closes `goal`, or throws. Says too whether the engine answered. -/
public def prove (config : Config) (hints : Hints) (goal : MVarId) : TermElabM (Script × Bool) := goal.withContext do
  let deadline ← Deadline.after (1000 * config.timeout)
  let (context, result) ← search config hints goal
  let selected := if ← IO.hasFinished context.selection then context.selection.get else {}
  selected.report
  trace[mallet.premises] "{selected.suggestions.map (MessageData.ofConstName ·.name)}"
  traceTrials result.trials
  let millis := max (← deadline.left) closingMillis
  let some script := result.script? | do
    let remark? := chiefRemark? (← context.remarks.get)
    let partial? ← if remark? matches some (.refuted _) then pure none
      else partialProof? context goal config.induction millis
    throwError failure config result (selected.suggestions.map (·.name)) remark? partial?
  let messages ← Core.getMessageLog
  let closed? ← within? millis (withEnableInfoTree false (context.runner.closes goal script.render))
  Core.setMessageLog messages
  unless closed? == some true do
    let fate := if closed?.isSome then "failed" else "ran out of time"
    throwError "`hammer` found this script, but it {fate} when run once more. \
      Try it by hand, or allow more time, as in `hammer (timeout := {3 * config.timeout})`.{indentD script.render}"
  return (script, selected.engineIsUp)

/-- Closes `goal` and suggests the script in place of `call`, or throws. -/
public def hammer (call : Syntax) (config : Config) (hints : Hints) (goal : MVarId) :
    TermElabM Unit := goal.withContext do
  let (start, before) := (← IO.monoMsNow, ← getEnv)
  let (script, engineIsUp) ← prove config hints goal
  suggest call script
  if engineIsUp then remember goal before script
  trace[mallet.time] "{(← IO.monoMsNow) - start} ms"

end Mallet.Frontend
