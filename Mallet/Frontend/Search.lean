module
public import Mallet.Frontend.Config
public import Mallet.Search.Run
import Mallet.Frontend.Origin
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

def chosenModel : CoreM Model := do
  let path := mallet.priorities.get (← getOptions)
  if path.isEmpty then return ← ofExcept Model.shipped.get
  try ofExcept (Model.parse ((← IO.FS.readFile path).dropPrefix "\uFEFF").toString Model.shipped.get)
  catch error => throwError "Cannot read the priorities in {path}: {error.toMessageData}\n\
    Set `mallet.priorities` to a file that `mallet train schedule` wrote."

/-- Throws if an option is out of range. -/
public def planOf (config : Config) : CoreM Plan := do
  unless 0 < config.timeout && config.timeout ≤ Config.maxTimeout do
    throwError "`timeout` is in seconds, and must be from 1 to {Config.maxTimeout}."
  unless config.threads ≤ maxThreads do throwError "`threads` must be at most {maxThreads}."
  unless [config.proverPriority, config.applyPriority].all fun percent => 0 < percent && percent < 100 do
    throwError "A priority is in percent, and must be from 1 to 99."
  Rules.plan config.schedule config.toPaperOptions config.provers config.induction (← chosenModel)

def workersOf (config : Config) : CoreM Nat :=
  return if ← isDeterministic then 1 else min (if config.threads > 0 then config.threads else maxThreads) coreCount

/-- Unless the user has said how many, as many as the search has the time to use. -/
def premiseCount (config : Config) : CoreM Nat := do
  if config.setsPremises then return config.premises
  let usable := Config.premisesPerShare * max 20 (config.timeout * max 2 (← workersOf config)) / 20
  return max (max config.applyPremises config.proverPremises) (min Config.mostPremises usable)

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
    (goal : MVarId) (practice? : Option Practice := none) : MetaM Call := do
  let (plan, deterministic) := (← planOf config, ← isDeterministic)
  let available ← plan.rules.filterM (·.needs?.toList.allM fun tactic => pure (!hints.only) <&&> canParse tactic)
  let plan := { plan with rules := available, practice? }
  -- A proof above votes for its premises only once it is finished.
  if deterministic then discard <| await (← getEnv).checked
  settleReducibility
  let patience := if deterministic then fullPatience else 1000 * config.timeout * patienceShare / 100
  let count ← premiseCount config
  let select (patience : Nat) : MVarId → MetaM (Task Premise.Selection) :=
    match if hints.only then some #[] else given? with
    | some names => fun _ => pure (.pure { suggestions := names.map ({ name := ·, score := 1 }) })
    | none => startSelection token count patience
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

/-- A call that a program parsed from a string of its own has no place in the file, and all of that counts as above. -/
def settingOf (goal : MVarId) : MetaM Setting := do
  let (source, call) := ((← getFileMap).source, ← getRef)
  let stop := if isWrittenIn source call then call.getPos?.getD 0 else source.rawEndPos
  return { above := String.Pos.Raw.extract source 0 stop
           symbols := .ofArray (Premise.shownConstants (← getEnv) (← Premise.goalExprs goal)) }

public def Call.context (call : Call) (hints : Hints) (goal : MVarId) : TermElabM GoalContext :=
  return { setting := ← settingOf goal, runner := { ← Runner.here with hurries := true }, hints
           vocabulary := hints.steer (← Premise.vocabularyOf goal)
           selection := await call.selection, cache := ← IO.mkRef #[], findings := ← IO.mkRef #[]
           premiseCache := ← IO.mkRef {}, effort := ← IO.mkRef {}, trusts := trustsRefutation hints }

/-- Closes `goal` if it finds a script that leaves `frozen` open. -/
public def Call.search (call : Call) (hints : Hints) (goal : MVarId) (frozen : Array MVarId) (limit : Nat) :
    TermElabM Result := do
  let search : Search := { call with
    frozen, state := ← IO.mkRef {}, instances := ← Instances.new, workers := ← workersOf call.config }
  search.run (← call.context hints goal) goal limit

end Mallet.Frontend
