module
public import Mallet.Dataset.Steps
import Lean.Elab.Frontend
import Lean.Elab.Import

/-! Elaborates a module's source once more, for its tactic states. -/

namespace Mallet.Dataset
open Lean Elab Extract

public structure Source where
  file : String
  /-- The `.setup.json` that Lake left when it built the module, with its options and plugins. -/
  setup : Option String
  /-- As after `lean -D`. -/
  options : Array (String × String)
  deriving FromJson

def failOnError (messages : MessageLog) : IO Unit := do
  if let some error := messages.toList.find? (·.severity == .error) then throw <| .userError (← error.toString)

/-- The environment at the end of the file, and all its steps. Initializers must be enabled. -/
public def elaborate (printings : Array Printing) (module : Name) (source : Source) :
    IO (Environment × Array Step) := do
  let setup : ModuleSetup ← source.setup.elim (pure { name := module }) (ModuleSetup.load ·)
  setup.dynlibs.forM loadDynlib
  let input := Parser.mkInputContext ((← IO.FS.readFile source.file).dropPrefix "\uFEFF").toString source.file
  let (header, parserState, messages) ← Parser.parseHeader input
  let (env, messages) ← processHeaderCore (HeaderSyntax.startPos header) (HeaderSyntax.imports header)
    (setup.isModule || HeaderSyntax.isModule header) {} messages input
    (plugins := setup.plugins) (mainModule := module) (package? := setup.package?)
  failOnError messages
  let given := source.options.foldl (fun all (name, value) => all.set name.toName value) setup.options.toOptions
  -- As on the command line. Some modules fail without it.
  let options := Elab.async.setIfNotSet (← Language.Lean.reparseOptions given) true
  -- The module has been built, so linters have had their say.
  Command.lintersRef.set #[]
  let state ←
    IO.mkRef { commandState := Command.mkState env {} options, parserState, cmdPos := parserState.pos : Frontend.State }
  let mut steps := #[]
  repeat
    let finished ← Frontend.processCommand { inputCtx := input } state
    let { commandState, commands, .. } ← state.get
    failOnError commandState.messages
    for task in commandState.snapshotTasks do task.get.getAll.forM (failOnError ·.diagnostics.msgLog)
    state.modify ({ · with commandState.snapshotTasks := #[] })
    steps := steps ++ (← stepsOf printings commands.back! commandState.infoState.substituteLazy.get.trees)
    if finished then break
  return ((← state.get).commandState.env.setExporting false, steps)

end Mallet.Dataset
