module
public import Mallet.Frontend.Config
public import Mallet.Search.Basic
import Mallet.Extract.Fact
import Mallet.Frontend.Report
import Mallet.Frontend.Search

/-! One call of `hammer`, from the goal to the suggestion. -/

namespace Mallet.Frontend
open Lean Meta Elab Search

def learningMillis : Nat := 200

/-- A store that is slow or broken must not cost the user a proof. -/
def remember (goal : MVarId) (before : Environment) (script : Script) : MetaM Unit := do
  let cited := script.parts.filterMap fun | .citation name => some name | _ => none
  let used := (Extract.citedTheorems (← getEnv) (← instantiateMVars (.mvar goal)) ++ cited).filter before.contains
  discard <| attempt? learningMillis (some <$> Select.learn goal used.toList.eraseDups.toArray)

/-- Closes `goal` and suggests the script in place of `call`, or throws. -/
public def hammer (call : Syntax) (config : Config) (hints : Hints) (goal : MVarId) :
    TermElabM Unit := goal.withContext do
  let (start, deadline) := (← IO.monoMsNow, ← Deadline.after (1000 * config.timeout))
  let (context, result) ← search config hints goal
  let selected := if ← IO.hasFinished context.selection then context.selection.get else {}
  selected.report
  trace[mallet.premises] "{selected.suggestions.map (MessageData.ofConstName ·.name)}"
  traceTrials result.trials
  let some script := result.script?
    | throwError failure config result (selected.suggestions.map (·.name)) (← context.remarks.get)
  let (before, messages) := (← getEnv, ← Core.getMessageLog)
  let closed? ←
    within? (max (← deadline.left) 500) (withEnableInfoTree false (context.runner.closes goal script.render))
  Core.setMessageLog messages
  unless closed? == some true do
    let fate := if closed?.isSome then "failed" else "ran out of time"
    throwError "`hammer` found this script, but it {fate} when run once more. \
      Try it by hand, or allow more time, as in `hammer (timeout := {3 * config.timeout})`.{indentD script.render}"
  suggest call script
  if selected.engineIsUp then remember goal before script
  trace[mallet.time] "{(← IO.monoMsNow) - start} ms"

end Mallet.Frontend
