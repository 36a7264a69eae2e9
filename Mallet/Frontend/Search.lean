module
public import Mallet.Frontend.Config
public import Mallet.Search.Race
import Mallet.Search.Variants
import Mallet.Unfinished

/-! From a call's options to the search that they ask for. -/

namespace Mallet.Frontend
open Lean Meta Elab Search

def maxTimeout : Nat := 3600
def maxThreads : Nat := 64
/-- Tuned: the percentages of the limit that are kept for the last replay, and that an unfinished index is
waited for. -/
def replayShare : Nat := 5
def patienceShare : Nat := 40
/-- The longest that the engine may be asked to wait. -/
public def fullPatience : Nat := 3600 * 1000

/-- Throws if an option is out of range. -/
public def attemptsOf (config : Config) : CoreM (Array Attempt) := do
  unless 0 < config.timeout && config.timeout ≤ maxTimeout do
    throwError "`timeout` is in seconds, and must be from 1 to {maxTimeout}."
  unless config.threads ≤ maxThreads do throwError "`threads` must be at most {maxThreads}."
  unless [config.proverPriority, config.applyPriority].all fun percent => 0 < percent && percent < 100 do
    throwError "A priority is in percent, and must be from 1 to 99."
  ofExcept (schedule config.schedule config.toBreadth config.provers config.induction)

/-- The proofs that `grind` and `omega` make are full of these, and no script gains by naming one. -/
def isCertificateLemma (name : Name) : Bool :=
  [`Nat.ToInt, `Int.Nonneg, `Nat.Simproc].any (·.isPrefixOf name)

def startSelection (token : IO.CancelToken) (count patience : Nat) (goal : MVarId) : MetaM (Task Premise.Selection) := do
  let select : MetaM Premise.Selection := do
    let selection ← Premise.select goal count patience
    return { selection with suggestions := selection.suggestions.filter (!isCertificateLemma ·.name) }
  return (← spawn token select).map (sync := true) (·.toOption.getD {})

def vocabularyFor (hints : Hints) (goal : MVarId) : MetaM Premise.Vocabulary := do
  if hints.only then return {}
  let found ← Premise.vocabularyOf goal
  let keep (names : Array Name) := names.filter fun name =>
    !hints.excluded.contains name && !hints.definitions.contains name
  return { own := keep found.own, imported := keep found.imported, inductives := keep found.inductives,
           laws := keep found.laws }

/-- Starts selecting, unless the premises are `given?`. `token` stops that. -/
public def contextFor (config : Config) (hints : Hints) (given? : Option (Array Name)) (token : IO.CancelToken)
    (goal : MVarId) : TermElabM Search.Context := do
  let patience := if ← isDeterministic then fullPatience else 1000 * config.timeout * patienceShare / 100
  let select := match if hints.only then some #[] else given? with
    | some names => fun _ => pure (.pure { suggestions := names.map ({ name := ·, score := 1 }) })
    | none => startSelection token config.premises patience
  return { runner := ← Runner.here, hints, select, selection := ← select goal, vocabulary := ← vocabularyFor hints goal
           stretch := 1, remarks := ← IO.mkRef #[] }

/-- Looks for a script, and leaves the goal open. -/
public def search (config : Config) (hints : Hints) (goal : MVarId) (given? : Option (Array Name) := none) :
    TermElabM (Search.Context × Result) := goal.withContext do
  let attempts ← attemptsOf config
  let deterministic ← isDeterministic
  -- A proof above votes for its premises only once it is finished.
  if deterministic then discard <| await (← getEnv).checked
  settleReducibility
  let limit := 1000 * config.timeout
  let deadline ← Deadline.after (limit * (100 - replayShare) / 100)
  let cores := (System.Platform.Internal.getHardwareConcurrency ()).toNat
  let threads := if deterministic then 2 else if config.threads > 0 then config.threads else cores.max 2 |>.min 8
  let token ← childToken
  try
    let context ← contextFor config hints given? token goal
    let context := { context with stretch := max 1 (limit * threads / scheduleMillis) }
    if deterministic then return (context, ← inOrder context goal attempts (limit * threads))
    return (context, ← race context goal attempts threads (← deadline.left))
  finally token.set

end Mallet.Frontend
