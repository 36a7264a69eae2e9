module
public import Mallet.Frontend.Config
public import Mallet.Search.Basic
import Mallet.Extract.Fact
import Mallet.Frontend.Report
import Mallet.Unfinished

/-! One call of `hammer`, from the goal to the suggestion. -/

namespace Mallet.Frontend
open Lean Meta Elab Search

def maxTimeout : Nat := 3600
def maxThreads : Nat := 64
/-- Tuned: the percentages of the limit that are kept for the last replay, and that an unfinished index is
waited for. -/
def replayShare : Nat := 5
def patienceShare : Nat := 40

def Config.validate (config : Config) : CoreM Unit := do
  unless 0 < config.timeout && config.timeout ≤ maxTimeout do
    throwError "`timeout` is in seconds, and must be from 1 to {maxTimeout}."
  unless config.threads ≤ maxThreads do throwError "`threads` must be at most {maxThreads}."

/-- The proofs that `grind` and `omega` make are full of these, and no script gains by naming one. -/
def isCertificateLemma (name : Name) : Bool :=
  [`Nat.ToInt, `Int.Nonneg, `Nat.Simproc].any (·.isPrefixOf name)

def startSelection (token : IO.CancelToken) (goal : MVarId) (count patience : Nat) : MetaM (Task Select.Selection) := do
  let select : MetaM Select.Selection := do
    let selection ← Select.select goal count patience
    return { selection with suggestions := selection.suggestions.filter (!isCertificateLemma ·.name) }
  return (← spawn token select).map (sync := true) (·.toOption.getD {})

def vocabularyFor (hints : Hints) (goal : MVarId) : MetaM Select.Vocabulary := do
  if hints.only then return {}
  let found ← Select.vocabularyOf goal
  let keep (names : Array Name) := names.filter fun name =>
    !hints.excluded.contains name && !hints.definitions.contains name
  return { own := keep found.own, imported := keep found.imported, inductives := keep found.inductives,
           laws := keep found.laws }

def learningMillis : Nat := 200

/-- A store that is slow or broken must not cost the user a proof. -/
def remember (goal : MVarId) (before : Environment) (script : Script) : MetaM Unit := do
  let cited := script.parts.filterMap fun | .citation name => some name | _ => none
  let used := (Extract.citedTheorems (← getEnv) (← instantiateMVars (.mvar goal)) ++ cited).filter before.contains
  discard <| attempt? learningMillis (some <$> Select.learn goal used.toList.eraseDups.toArray)

/-- Closes `goal` and suggests the script in place of `call`, or throws. -/
public def hammer (call : Syntax) (config : Config) (hints : Hints) (goal : MVarId) :
    TermElabM Unit := goal.withContext do
  Config.validate config
  settleReducibility
  let limit := 1000 * config.timeout
  let (deadline, searchDeadline) := (← Deadline.after limit, ← Deadline.after (limit * (100 - replayShare) / 100))
  let cores := (System.Platform.Internal.getHardwareConcurrency ()).toNat
  let threads := if config.threads > 0 then config.threads else cores.max 2 |>.min 8
  let attempts := schedule.filter fun { family, .. } =>
    (config.provers || family != .prover) && (config.induction || family != .induction)
  let token ← childToken
  let selection ←
    if hints.only then pure (.pure {}) else startSelection token goal config.premises (limit * patienceShare / 100)
  let context : Search.Context := {
    runner := ← Runner.here, hints, selection, vocabulary := ← vocabularyFor hints goal
    stretch := max 1 (limit * threads / scheduleMillis), remarks := ← IO.mkRef #[] }
  let result ← try race context goal attempts threads searchDeadline finally token.set
  let selected := if ← IO.hasFinished selection then selection.get else {}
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
  trace[mallet.time] "{(← IO.monoMsNow) + limit - deadline.millis} ms"

end Mallet.Frontend
