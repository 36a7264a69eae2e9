module
public import Mallet.Frontend.Run
import Lean.Util.CollectFVars
import Mallet.Engine.Client
import Mallet.Frontend.Surroundings
import Mallet.Frontend.Trust
import Mallet.Magnitude.Survey
import Mallet.Premise.Fact
import Mallet.Premise.Options
import Mallet.Search.Check
import Mallet.Search.Statement

/-! What `hammer` keeps from one call to the next: scripts and their premises on disk, and failures for as long as the
process lasts, which in an editor is while the file is open. -/

namespace Mallet.Frontend
open Lean Meta Elab Search

/-- A call's goal, and a digest of all else that it says but its time limit. -/
structure Question where
  statement : Expr
  digest : UInt64
  deriving BEq

/-- None if the goal has holes, which are new in each elaboration. -/
def questionOf? (config : Config) (hints : Hints) (goal : MVarId) : MetaM (Option Question) := do
  let statement ← statementOf [goal]
  if statement.hasMVar then return none
  let listed := [hints.lemmas, hints.definitions, hints.inductives, hints.excluded, hints.favoured]
  let settings := (toJson { config with timeout := 0 }).compress
  -- An edited definition may have made a number too large for the script.
  let isLarge := (← Magnitude.hazardOf? goal).isSome
  let said := (listed, hints.only, hints.steps.map (·.render), settings)
  return some { statement, digest := hash (← getMainModule, ← namesOf goal, said, isLarge) }

structure StoredScript where
  script : String
  millis : Nat
  deriving FromJson, ToJson

def Question.file (question : Question) : IO System.FilePath :=
  return (← Engine.cacheFolder) / "scripts-1" / s!"{hash (question.statement, question.digest)}.json"

/-- Closes `goal` with the stored script, if that passes every check that a new one would. -/
def replayStored? (question : Question) (config : Config) (hints : Hints) (goal : MVarId) :
    TermElabM (Option Script) := do
  let (runner, before, messages) := (← Runner.here, ← getEnv, ← Core.getMessageLog)
  orUndo <| withEnableInfoTree false do
    let stored : StoredScript ← ofExcept (Json.parse (← IO.FS.readFile (← question.file)) >>= fromJson?)
    let script := Script.of { head := stored.script }
    let some proof ← withReadyKernel (replay runner hints #[] goal (replayMillis stored.millis) script) | return none
    -- A script that was found further down may cite the very theorem that is being proved.
    let isCircular ← (collectFVars {} proof.term).fvarIds.anyM fun id => return (← id.getDecl).isAuxDecl
    if proof.warns || isCircular then return none
    unless config.conditional || (← doubtsAbout hints goal (proof.citedFrom before)).isEmpty do return none
    Core.setMessageLog messages
    return script

def learningMillis : Nat := 200

/-- Stores the proof's premises for later selections. A slow or broken store must not cost the user the proof. -/
public def remember (goal : MVarId) (before : Environment) (script : Script) : MetaM Unit := do
  let cited := script.allSteps.flatMap (·.citations.map (·.name))
  let used := (Premise.citedTheorems (← getEnv) (← instantiateMVars (.mvar goal)) ++ cited).filter before.contains
  discard <| attempt? learningMillis (some <$> Premise.learn goal used.toList.eraseDups.toArray)

/-- A file that another process has half written reads as none. -/
def store (question : Question) (proof : Proof) : IO Unit := do
  let file ← question.file
  file.parent.forM IO.FS.createDirAll
  IO.FS.writeFile file (toJson { script := proof.script.render, millis := proof.millis : StoredScript }).compress

structure Failure where
  question : Question
  timeout : Nat
  surroundings : UInt64
  answer : Answer
  partial? : Option Partial

/-- The latest first. Each holds on to an environment, for its message. -/
initialize failures : IO.Ref (List Failure) ← IO.mkRef []
def maxFailures : Nat := 64

def Failure.stillHolds (failure : Failure) (hints : Hints) (goal : MVarId) : MetaM Bool := do
  let .conditional _ lemmas _ := failure.answer | return true
  return (← doubtsAbout hints goal lemmas).size == lemmas.size

def earlierFailure? (question : Question) (config : Config) (hints : Hints) (goal : MVarId) :
    MetaM (Option Failure) := do
  let earlier := (← failures.get).filter fun old => old.question == question && old.timeout == config.timeout
  if earlier.isEmpty then return none
  let surroundings ← digestOfSurroundings goal
  earlier.findM? fun failure => pure (failure.surroundings == surroundings) <&&> failure.stillHolds hints goal

/-- Like `investigate`, with what a failure got done. It searches only if it does not know the answer. -/
public def answer (config : Config) (hints : Hints) (goal : MVarId) : TermElabM (Answer × Option Partial) :=
  goal.withContext do
    discard <| planOf config
    let question? ← if ← Premise.isLearning then questionOf? config (hints.withMarks (← getEnv)) goal else pure none
    if let some question := question? then
      if let some script ← replayStored? question config hints goal then
        trace[mallet.attempt] "The script was remembered."
        return (.proved script, none)
      if let some failure ← earlierFailure? question config hints goal then
        trace[mallet.attempt] "The failure was remembered."
        return (failure.answer, failure.partial?)
    let before ← getEnv
    let (answer, { proof?, partial?, .. }, selection) ← investigate config hints goal
    if let some proof := proof? then
      discard <| quietly? (question?.forM (store · proof))
      if selection.engineIsUp then remember goal before proof.script
    -- A search that lacked the engine or part of the index may do better next time.
    else if let (some question, true) := (question?, selection.engineIsUp && selection.notice?.isNone) then
      let surroundings ← digestOfSurroundings goal
      let failure := { question, timeout := config.timeout, surroundings, answer, partial? }
      failures.modify fun all => (failure :: all).take maxFailures
    return (answer, partial?)

end Mallet.Frontend
