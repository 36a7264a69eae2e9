module
public import MalletTools.Bench.Trial
import Mallet.Premise.Indexer
import Mallet.Frontend.Search
import Mallet.Rules.Provers

/-! Walks through a file, and stops at each theorem that is asked for. Prints JSON lines. -/

namespace Mallet.Bench
open Lean Elab Meta Dataset Premise

public structure Place where
  module : String
  source : Source
  /-- Imports to add to the file's own. -/
  imports : Array String
  deriving FromJson

public structure Target where
  name : String
  contenders : Array Contender
  deriving FromJson

/-- Errors do not stop the walk, as a problem's context may have some. The first is reported if a theorem is missing. -/
def forTheorems (place : Place) (names : Array String) (visit : Elaborated → String → Name → IO Unit) : IO Unit := do
  let (pending, errors) := (← IO.mkRef names, ← IO.mkRef ({} : MessageLog))
  discard <| forCommands place.module.toName place.source (place.imports.map (·.toName)) fun elaborated => do
    errors.modify (· ++ elaborated.after.messages)
    for asked in ← pending.get do
      if let some name := declared? elaborated asked.toName then
        pending.modify (·.erase asked)
        -- The file's own proofs must not compete with a trial.
        discard <| IO.wait elaborated.after.env.checked
        visit elaborated asked name
    return if (← pending.get).isEmpty then .done () else .yield ()
  if let some name := (← pending.get)[0]? then
    failOnError (← errors.get)
    throw <| .userError s!"{place.source.file} does not declare {name}."

/-- Throws if the contender cannot run as it is described. Also warms the engine, as a user's would be. -/
def prepare (seconds : Nat) (contender : Contender) : MetaM Unit := withOptions contender.options do
  if contender.tactic.isSome then return
  discard <| Frontend.planOf (← ofExcept (contender.config seconds))
  let probe := (← mkFreshExprMVar (mkConst ``True)).mvarId!
  let warming := withOptions (·.set `mallet.model (if contender.truth?.isSome then "" else contender.selector))
  if let some (_, notice) := (← warming (Premise.select probe 1 Frontend.fullPatience)).notice? then throwError notice

/-- A tactic that never looks for cancellation can only be stopped with the whole process. -/
def watched (millis : Nat) (report : Verdict → IO Unit) (action : IO Verdict) : IO Unit := do
  let finished ← IO.Promise.new (α := Unit)
  let start ← IO.monoMsNow
  let watch : IO Unit := do
    while !(← IO.hasFinished finished.result?) do
      if (← IO.monoMsNow) > start + millis then
        report { outcome := "time", millis, detail := "It hung, and was killed." }
        IO.Process.forceExit 0
      IO.sleep 100
  discard <| IO.asTask watch .dedicated
  let verdict ← try action catch error => pure { outcome := "crash", detail := toString error }
  finished.resolve ()
  report verdict

/-- Drops the file's `mallet.server`, which would select in the contender's place. -/
def withoutServer (elaborated : Elaborated) : Elaborated :=
  let scopes := elaborated.before.scopes.map fun scope => { scope with opts := scope.opts.erase `mallet.server }
  { elaborated with before.scopes := scopes }

def graceMillis : Nat := 3000

public def runTrials (place : Place) (targets : Array Target) (seconds : Nat) (states anywhere : Bool) : IO Unit := do
  let prepared ← IO.mkRef (#[] : Array String)
  forTheorems place (targets.map (·.name)) fun elaborated asked name => do
    let elaborated := withoutServer elaborated
    let isAxiom := ((elaborated.after.env.setExporting false).find? name).any (·.isAxiom)
    for contender in targets.flatMap fun target => if target.name == asked then target.contenders else #[] do
      let goal? ← if isAxiom then pure none
        else if states || contender.midway.isSome then state? elaborated name anywhere (contender.midway.getD 0)
        else some <$> opening elaborated name
      let key := json% { name: $asked, contender: $(contender.label) }
      unless (← prepared.get).contains contender.label do
        before elaborated (prepare seconds contender)
        prepared.modify (·.push contender.label)
      let some goal := goal? | printLine (key.mergeObj (toJson { outcome := "no goal" : Verdict }))
      let shown ← (before elaborated do return toString (← ppGoal (← goal.start).2)) <|> pure ""
      let begun := key.mergeObj <| json% {
        goal: $shown, line: $(goal.line), proofLines: $(goal.proofLines), premises: $(goal.premises.size) }
      -- This line stands as the result, unless the next one comes.
      printLine (begun.mergeObj (toJson { outcome := "begun" : Verdict }))
      -- Search and replay have the limit each. Heartbeats may pass far more slowly than the clock.
      let millis := 2000 * seconds * (if contender.seed.isSome then 10 else 1) +
        graceMillis * if contender.practice.isSome then 3 else 1
      watched millis (printLine <| begun.mergeObj <| toJson ·) (trial elaborated goal seconds contender)
  -- A cancelled tactic may still be running.
  IO.Process.forceExit 0

/-- The theorem as the provers would get it, and where each fact comes from. -/
public def printProblem (place : Place) (asked : String) (count : Nat) : IO Unit :=
  forTheorems place #[asked] fun elaborated _ name => do
    let goal ← opening elaborated name
    printLine <| ← before elaborated do
      let (_, main) ← goal.start
      let call ← Frontend.Call.start { timeout := 3600, premises := count } {} none (← childToken) main
      if let some (_, notice) := (← await call.selection).notice? then throwError notice
      let problem ← Rules.problemFor (← call.context {} main) main count .own
      let origins := problem.axioms.map fun fact => match fact.origin with
        | .negatedTarget => "the negated goal"
        | .context => "the context"
        | .lemma name | .definition name | .cases name => name.toString
      return json% { problem: $(problem.toJson), origins: $origins }

end Mallet.Bench
