module
public import Mallet.Frontend.Search
public import Mallet.Frontend.Trust
import Lean.Util.CollectMVars
import Mallet.Frontend.Report
import Mallet.Premise.Local
import Mallet.Rules.Programs
import Mallet.Rules.ProjectTactics

/-! One call of `hammer`, from the goal to a proof that can be trusted. -/

namespace Mallet.Frontend
open Lean Meta Elab Search

public inductive Answer where
  /-- The goal is closed. -/
  | proved (script : Script)
  /-- The only script found cites `lemmas`, which are unfinished, or rest on added axioms or native code. -/
  | conditional (script : Script) (lemmas : Array Name) (message : MessageData)
  | failed (message : MessageData)

/-- Looks first for a proof that leaves open the metavariables which the goal shares with others. -/
def searchSparing (call : Call) (hints : Hints) (goal : MVarId) : TermElabM Result := do
  let holes := ((← Premise.goalExprs goal).foldl Expr.collectMVars {}).result
  unless holes.isEmpty do
    let sparing ← call.search hints goal holes (((← call.clock.spent) + call.limit) / 2)
    if sparing.proof?.isSome then return sparing
  call.search hints goal #[] call.limit

/-- Those of `used` that were there before the proof, and are in doubt. The clock stands still while this waits. -/
def audit (call : Call) (hints : Hints) (goal : MVarId) (used : Array Name) : MetaM (Array Doubt) := do
  if call.config.conditional then return #[]
  call.clock.setStopped true
  try doubtsAbout hints goal used finally call.clock.setStopped false

/-- The premises and the file's theorems that can be audited without waiting. -/
def finishedLemmas (call : Call) : MetaM (Array Name) := do
  let env ← getEnv
  let own := (← Premise.localFacts).filter fun fact => fact.isTheorem && fact.isFinished
  return own.map (·.name) ++ ((← await call.selection).suggestions.map (·.name)).filter env.isImportedConst

/-- Tuned: how many of the best premises are suspected when a goal is false, and how long they get to prove it. -/
def suspected : Nat := 8
def suspicionMillis : Nat := 3000

/-- A false goal may follow from an unfinished lemma. Then the answer must not depend on whether the counterexample
or the proof came first, and the user learns which lemma is wrong. -/
def searchPastRefutation (call : Call) (hints : Hints) (goal : MVarId) : TermElabM Result := do
  let result ← searchSparing call hints goal
  unless result.findings.any (· matches .refuted _) && result.proof?.isNone do return result
  let finished ← finishedLemmas call
  let best := ((← await call.selection).suggestions.map (·.name)).take suspected
  let candidates := hints.lemmas ++ hints.mentioned ++ best.filter finished.contains
  let doubts ← doubtsAbout { filled := hints.filled } goal (candidates.filter (!hints.excluded.contains ·))
  if doubts.isEmpty then return result
  let unrefuting := { call with plan.rules := call.plan.rules.filter fun rule => !(rule.action matches .refute _) }
  let further ← unrefuting.search hints goal #[] (min call.limit ((← call.clock.spent) + suspicionMillis))
  return { result with proof? := further.proof? }

/-- Searches again without the lemmas in doubt, until a proof is clean. Gives the first that was not, too. -/
partial def searchClean (call : Call) (hints : Hints) (goal : MVarId) (doubted? : Option (Script × Array Doubt)) :
    TermElabM (Result × Option (Script × Array Doubt)) := do
  let (saved, before) := (← Meta.saveState, ← getEnv)
  let result ← (if doubted?.isNone then searchPastRefutation else searchSparing) call hints goal
  traceAttempts result
  let some proof := result.proof? | return (result, doubted?)
  let doubts ← audit call hints goal (proof.citedFrom before)
  if doubts.isEmpty then return (result, none)
  saved.restore
  let others ← if doubted?.isSome then pure #[] else audit call hints goal (← finishedLemmas call)
  let fresh := ((doubts ++ others).map (·.name)).filter (!hints.excluded.contains ·)
  let doubted? := doubted? <|> some (proof.script, doubts)
  if fresh.isEmpty then return ({ result with proof? := none }, doubted?)
  searchClean call { hints with excluded := hints.excluded ++ fresh.toList.eraseDups } goal doubted?

/-- Whether it matters which term closes the goal. A type that is still unknown may yet be a proposition. -/
def isData (goal : MVarId) : MetaM Bool := do
  let target ← instantiateMVars (← goal.getType)
  unless (← instantiateLevelMVars (← getLevel target)).isNeverZero && (← isClass? target).isNone do return false
  return (← quietly? do synthInstance (← mkAppM ``Subsingleton #[target])).isNone

def Call.selected (call : Call) : BaseIO Premise.Selection :=
  return if ← IO.hasFinished call.selection then call.selection.get else {}

/-- A search that failed on premises from an unfinished index is made once more, if there are others by now. -/
public def searchAsIndexGrows (start : MetaM Call) (hints : Hints) (goal : MVarId) :
    TermElabM (Call × Result × Option (Script × Array Doubt)) := do
  let call ← start
  let (outcome, first) := (← searchClean call hints goal none, ← call.selected)
  if first.isEarly && outcome.1.proof?.isNone && !outcome.1.findings.any (· matches .refuted _) then
    let later ← start
    if (← await later.selection).suggestions.map (·.name) != first.suggestions.map (·.name) then
      return (later, ← searchClean later hints goal none)
  return (call, outcome)

/-- The answer, with the last search and the premises. They are selected, unless they are `given?`. -/
public def investigate (config : Config) (hints : Hints) (goal : MVarId) (given? : Option (Array Name) := none)
    (practice? : Option Practice := none) : TermElabM (Answer × Result × Premise.Selection) := goal.withContext do
  let hints := hints.withMarks (← getEnv)
  if ← isData goal then return (.failed (← addMessageContext (refusalOfData (← goal.getType))), {}, {})
  let token ← childToken
  try
    let (call, result, doubted?) ← searchAsIndexGrows (Call.start config hints given? token goal practice?) hints goal
    let selected ← call.selected
    selected.report
    trace[mallet.premises] "{selected.suggestions.map (MessageData.ofConstName ·.name)}"
    let answer ← match result.proof?, doubted? with
      | some proof, _ => pure (.proved proof.script)
      | none, some (script, doubts) =>
        .conditional script (doubts.map (·.name)) <$> addMessageContext (← conditional script doubts result)
      | none, none =>
        let advice := (← Rules.adviceOnBits config.schedule goal) ++ (← Rules.adviceOnTactics)
        .failed <$> addMessageContext ((← failure config hints result (selected.suggestions.map (·.name))) ++ advice)
    return (answer, result, selected)
  finally token.set

public def solve (config : Config) (hints : Hints) (goal : MVarId) : TermElabM Answer :=
  Prod.fst <$> investigate config hints goal

end Mallet.Frontend
