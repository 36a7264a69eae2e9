import Lean
import Mallet.Premise.Selector

/-! Times a tactic, or else both selectors, on theorems in their own file. Takes the job as JSON, and prints a line of
JSON for each theorem. -/

open Lean Elab Meta LibrarySuggestions

structure Target where
  name : String
  firstLine : Nat
  lastLine : Nat
  deriving FromJson

structure Job where
  file : String
  module : String
  /-- In the order of the file. -/
  targets : Array Target
  imports : Array String
  tactic : Option String
  deriving FromJson

def limitMillis : Nat := 10000

def timed {α : Type} (action : MetaM α) : MetaM (α × Float) := do
  let start ← IO.monoNanosNow
  let result ← action
  return (result, ((← IO.monoNanosNow) - start).toFloat / 1e6)

/-- The median of three calls, after one to warm up. -/
def warmMillis {α : Type} (action : MetaM α) : MetaM Float := do
  let times ← (Array.range 4).mapM fun _ => Prod.snd <$> timed action
  return (times.drop 1).qsort[1]!

def timeSelectors (goal : MVarId) : MetaM Json := do
  -- As `Lean.LibrarySuggestions.Default` registers it.
  let stock := sineQuaNonSelector.filterGrindAnnotated.intersperse currentFile
  if let some (_, notice) := (← Mallet.Premise.select goal 1 600000).notice? then throwError notice
  return json% { lean: $(← warmMillis (stock goal {})), mallet: $(← warmMillis (Mallet.Premise.selector goal {})) }

def timeTactic (text : String) (goal : MVarId) : TermElabM Json := do
  let tactic ← ofExcept (Parser.runParserCategory (← getEnv) `tactic text)
  let run := (Tactic.run goal (Tactic.withoutRecover (Tactic.evalTactic tactic))).run' (← read) (← get)
  let (left?, millis) ← timed (Mallet.attempt? limitMillis (some <$> run))
  return json% { proved: $(left?.any (·.isEmpty) && !(← instantiateMVars (.mvar goal)).hasSorry), millis: $millis }

def trial (job : Job) (info : ConstantInfo) : TermElabM Json := withoutExporting do
  Term.withDeclName `trial <| Term.withLevelNames info.levelParams <| forallTelescope info.type fun _ target => do
    let goal := (← mkFreshExprSyntheticOpaqueMVar target).mvarId!
    job.tactic.elim (timeSelectors goal) (timeTactic · goal)

unsafe def main (arguments : List String) : IO Unit := do
  let job : Job ← IO.ofExcept (Json.parse arguments.head! >>= fromJson?)
  initSearchPath (← findSysroot)
  enableInitializersExecution
  let lines := (← IO.FS.readFile job.file).splitOn "\n"
  let through (line : Nat) := Parser.mkInputContext ("\n".intercalate (lines.take line) ++ "\n") job.file
  let whole := through lines.length
  let (header, position, log) ← Parser.parseHeader whole
  let imports := HeaderSyntax.imports header ++ job.imports.map fun name =>
    { module := name.toName, isExported := false }
  let options := Elab.async.set (maxSynthPendingDepth.set {} 3) true
  let (env, _) ←
    processHeaderCore (HeaderSyntax.startPos header) imports (HeaderSyntax.isModule header) options log whole
    (mainModule := job.module.toName)
  let mut (position, state) := (position, Command.mkState env {} options)
  for target in job.targets do
    let before ← IO.processCommands (through (target.firstLine - 1)) position state
    let after ← IO.processCommands (through target.lastLine) before.parserState before.commandState
    (position, state) := (after.parserState, after.commandState)
    let some info := (state.env.setExporting false).find? target.name.toName
      | throw <| .userError s!"{target.name} was not declared"
    let context := { fileName := job.file, fileMap := whole.fileMap, snap? := none, cancelTk? := none }
    match ← (Command.liftTermElabM (trial job info) context |>.run' before.commandState).toBaseIO with
    | .ok result => IO.println result.compress
    | .error error => throw <| .userError (← error.toMessageData.toString)
  (← IO.getStdout).flush
  -- A cancelled tactic may still be running.
  IO.Process.exit 0
