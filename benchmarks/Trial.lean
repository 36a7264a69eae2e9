import Lean
import Mallet.Limits

/-! Times one tactic on one theorem, as the first call in the theorem's own file, and then the registered selector.
Takes the job as JSON, and prints JSON. -/

open Lean Elab Meta

structure Job where
  file : String
  module : String
  name : String
  firstLine : Nat
  lastLine : Nat
  imports : Array String
  tactic : String
  deriving FromJson

def limitMillis : Nat := 10000

def timed {α : Type} (action : MetaM α) : MetaM (α × Float) := do
  let start ← IO.monoNanosNow
  let result ← action
  return (result, ((← IO.monoNanosNow) - start).toFloat / 1e6)

/-- The median of three calls, after one to warm up. -/
def warmMillis (selector : LibrarySuggestions.Selector) (goal : MVarId) : MetaM Float := do
  let times ← (Array.range 4).mapM fun _ => Prod.snd <$> timed (selector goal {})
  return (times.drop 1).qsort[1]!

def trial (job : Job) (info : ConstantInfo) : TermElabM Json := withoutExporting do
  let tactic ← ofExcept (Parser.runParserCategory (← getEnv) `tactic job.tactic)
  Term.withDeclName `trial <| Term.withLevelNames info.levelParams <| forallTelescope info.type fun _ target => do
    let freshGoal : MetaM MVarId := (·.mvarId!) <$> mkFreshExprSyntheticOpaqueMVar target
    let goal ← freshGoal
    let run := (Tactic.run goal (Tactic.withoutRecover (Tactic.evalTactic tactic))).run' (← read) (← get)
    let (left?, millis) ← timed (Mallet.attempt? limitMillis (some <$> run))
    let proved := left?.any (·.isEmpty) && !(← instantiateMVars (.mvar goal)).hasSorry
    let selection ← warmMillis (LibrarySuggestions.select · ·) (← freshGoal)
    return json% { proved: $proved, millis: $millis, selection: $selection }

unsafe def main (arguments : List String) : IO Unit := do
  let job : Job ← IO.ofExcept (Json.parse arguments.head! >>= fromJson?)
  initSearchPath (← findSysroot)
  enableInitializersExecution
  let lines := (← IO.FS.readFile job.file).splitOn "\n"
  let through (line : Nat) := Parser.mkInputContext ("\n".intercalate (lines.take line) ++ "\n") job.file
  let (above, whole) := (through (job.firstLine - 1), through job.lastLine)
  let (header, position, log) ← Parser.parseHeader above
  let imports := HeaderSyntax.imports header ++ job.imports.map fun name =>
    { module := name.toName, isExported := false }
  let options := Elab.async.set (maxSynthPendingDepth.set {} 3) true
  let (env, _) ←
    processHeaderCore (HeaderSyntax.startPos header) imports (HeaderSyntax.isModule header) options log above
    (mainModule := job.module.toName)
  let before ← IO.processCommands above position (Command.mkState env {} options)
  let after ← IO.processCommands whole before.parserState before.commandState
  let some info := (after.commandState.env.setExporting false).find? job.name.toName
    | throw <| .userError s!"{job.name} was not declared"
  let context := { fileName := job.file, fileMap := whole.fileMap, snap? := none, cancelTk? := none }
  let result ← (Command.liftTermElabM (trial job info) context |>.run' before.commandState).toIO fun _ =>
    .userError "the trial failed"
  IO.println result.compress
  (← IO.getStdout).flush
  -- A cancelled tactic may still be running.
  IO.Process.exit 0
