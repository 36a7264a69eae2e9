module
public import Mallet.Frontend.Config
public import Mallet.Search.Run
import Mallet.Frontend.Trust
import Mallet.Rules.Schedules
import Mallet.Magnitude.Survey
import Mallet.Unfinished

/-! From a call's options to the search that they ask for. -/

namespace Mallet.Frontend
open Lean Meta Elab Search

public register_option mallet.priorities : String := {
  defValue := ""
  descr := "A file of priorities that `mallet train schedule` wrote. If empty, the shipped ones." }

public register_option mallet.tryFallback : Bool := {
  defValue := true
  descr := "Let `try?` call Mallet when all of its own tactics have failed." }

def maxThreads : Nat := 64
/-- Tuned: the percentages of the limit that are kept for the last replay, and that an unfinished index is
waited for. -/
def replayShare : Nat := 5
def patienceShare : Nat := 40
/-- The longest that the engine may take to start. The clock stands still meanwhile. -/
def engineMillis : Nat := 60 * 1000
/-- The longest that the engine may be asked to wait. -/
public def fullPatience : Nat := 3600 * 1000

def chosenPriorities : CoreM Priorities := do
  let path := mallet.priorities.get (← getOptions)
  if path.isEmpty then return ← ofExcept Priorities.shipped
  try ofExcept (Priorities.parse ((← IO.FS.readFile path).dropPrefix "\uFEFF").toString)
  catch error => throwError "Cannot read the priorities in {path}: {error.toMessageData}\n\
    Set `mallet.priorities` to a file that `mallet train schedule` wrote."

/-- Throws if an option is out of range. -/
public def planOf (config : Config) : CoreM Plan := do
  unless 0 < config.timeout && config.timeout ≤ Config.maxTimeout do
    throwError "`timeout` is in seconds, and must be from 1 to {Config.maxTimeout}."
  unless config.threads ≤ maxThreads do throwError "`threads` must be at most {maxThreads}."
  unless [config.proverPriority, config.applyPriority].all fun percent => 0 < percent && percent < 100 do
    throwError "A priority is in percent, and must be from 1 to 99."
  ofExcept (Rules.plan config.schedule config.toPaperOptions config.provers config.induction (← chosenPriorities))

def startSelection (token : IO.CancelToken) (count patience : Nat) (goal : MVarId) :
    MetaM (Task Premise.Selection) := do
  let select : MetaM Premise.Selection := do
    let some selection ← untilTimer? (← childToken) (patience + engineMillis) (Premise.select goal count patience)
      | return { engineIsUp := false, notice? := some (.warning, m!"Mallet's engine did not answer, so there are no \
          premises and no provers. Run `mallet engine stop`, and then `mallet doctor`.") }
    return selection
  return (← spawn token select).map (sync := true) (·.toOption.getD {})

/-- What the searches of one call share. -/
public structure Call where
  config : Config
  plan : Plan
  clock : Clock
  selection : Task Premise.Selection
  select : MVarId → MetaM (Task Premise.Selection)

/-- Starts selecting, unless the premises are `given?`. `token` stops that. -/
public def Call.start (config : Config) (hints : Hints) (given? : Option (Array Name)) (token : IO.CancelToken)
    (goal : MVarId) : MetaM Call := do
  let (plan, deterministic) := (← planOf config, ← isDeterministic)
  let available ← plan.rules.filterM (·.needs?.toList.allM fun tactic => pure (!hints.only) <&&> canParse tactic)
  let plan := { plan with rules := available }
  -- A proof above votes for its premises only once it is finished.
  if deterministic then discard <| await (← getEnv).checked
  settleReducibility
  let patience := if deterministic then fullPatience else 1000 * config.timeout * patienceShare / 100
  let select (patience : Nat) : MVarId → MetaM (Task Premise.Selection) :=
    match if hints.only then some #[] else given? with
    | some names => fun _ => pure (.pure { suggestions := names.map ({ name := ·, score := 1 }) })
    | none => startSelection token config.premises patience
  let (selection, clock) := (← select patience goal, ← Clock.new)
  if deterministic then discard <| await selection
  clock.setStopped true
  BaseIO.chainTask selection (sync := true) fun _ => clock.setStopped false
  return { config, plan, clock, selection, select := select (if deterministic then fullPatience else 0) }

/-- When a search must end, on the call's clock. -/
public def Call.limit (call : Call) : Nat := 1000 * call.config.timeout * (100 - replayShare) / 100

/-- The `Decidable` instances that `names` lead to through the project's definitions. -/
partial def decisionsIn (names : Array Name) : StateRefT NameSet MetaM (Array Name) := names.flatMapM fun name => do
  let env ← getEnv
  if (← get).contains name || Magnitude.isOfLibrary env name || !(env.findAsync? name).any (·.kind == .defn) then
    return #[]
  modify (·.insert name)
  let info ← getConstInfo name
  if (← isClass? info.type) == some ``Decidable then return #[name]
  decisionsIn (info.value?.toArray.flatMap (·.getUsedConstants))

/-- A refutation is audited as a proof is. But an unfinished instance may decide wrongly, so it is not accepted even if
the statement rests on it. -/
def trustsRefutation (hints : Hints) (goal : MVarId) (used : Array Name) : MetaM Bool := do
  let (granted, bare) := ({ filled := hints.filled }, (← withLCtx {} {} (mkFreshExprMVar (mkConst ``True))).mvarId!)
  (·.isEmpty) <$> doubtsAbout granted goal used <&&> do
    (·.isEmpty) <$> doubtsAbout granted bare (← (decisionsIn used).run' {})

public def Call.context (call : Call) (hints : Hints) (goal : MVarId) : TermElabM GoalContext :=
  return { runner := ← Runner.here, hints, vocabulary := hints.steer (← Premise.vocabularyOf goal)
           selection := await call.selection, cache := ← IO.mkRef #[], findings := ← IO.mkRef #[]
           premiseCache := ← IO.mkRef {}, effort := ← IO.mkRef {}, trusts := trustsRefutation hints }

/-- Closes `goal` if it finds a script that leaves `frozen` open. -/
public def Call.search (call : Call) (hints : Hints) (goal : MVarId) (frozen : Array MVarId) (limit : Nat) :
    TermElabM Result := do
  let asked := if call.config.threads > 0 then call.config.threads else 8
  let search : Search := { call with
    frozen, state := ← IO.mkRef {}, instances := ← Instances.new
    workers := if ← isDeterministic then 1 else min asked coreCount }
  search.run (← call.context hints goal) goal limit

end Mallet.Frontend
