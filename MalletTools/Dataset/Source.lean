module
public import Lean.Elab.Command
public import MalletTools.Dataset.Steps
import Lean.Elab.Frontend
import Lean.Elab.Import

/-! Elaborates a module's source once more, command by command. -/

namespace Mallet.Dataset
open Lean Elab Premise

public structure Source where
  file : String
  /-- The `.setup.json` that Lake left when it built the module, with its options and plugins. -/
  setup : Option String
  /-- As after `lean -D`. -/
  options : Array (String × String)
  /-- Stands in for the file's content. -/
  text : Option String
  deriving FromJson

public def failOnError (messages : MessageLog) : IO Unit := do
  if let some error := messages.toList.find? (·.severity == .error) then throw <| .userError (← error.toString)

/-- Waits for the proofs that are elaborated apart. -/
public def allMessages (state : Command.State) : IO MessageLog :=
  state.snapshotTasks.foldlM (init := state.messages) fun messages task =>
    return (← IO.wait task.task).getAll.foldl (· ++ ·.diagnostics.msgLog) messages

public structure Elaborated where
  command : Syntax
  context : Command.Context
  before : Command.State
  after : Command.State

public def Elaborated.trees (elaborated : Elaborated) : PersistentArray InfoTree :=
  elaborated.after.infoState.substituteLazy.get.trees

/-- Gives the environment at the end, or where `visit` said to stop. Initializers must be enabled. -/
public def forCommands (module : Name) (source : Source) (moreImports : Array Name)
    (visit : Elaborated → IO (ForInStep Unit)) : IO Environment := do
  let setup : ModuleSetup ← source.setup.elim (pure { name := module }) (ModuleSetup.load ·)
  setup.dynlibs.forM loadDynlib
  let text ← source.text.getDM (IO.FS.readFile source.file)
  let input := Parser.mkInputContext (text.dropPrefix "\uFEFF").toString source.file
  let (header, parserState, messages) ← Parser.parseHeader input
  let imports := HeaderSyntax.imports header ++ moreImports.map ({ module := ·, isExported := false })
  let (env, messages) ← processHeaderCore (HeaderSyntax.startPos header) imports
    (setup.isModule || HeaderSyntax.isModule header) {} messages input
    (plugins := setup.plugins) (mainModule := module) (package? := setup.package?)
  failOnError messages
  let given := source.options.foldl (fun all (name, value) => all.set name.toName value) setup.options.toOptions
  -- As on the command line. Some modules fail without it.
  let options := Elab.async.setIfNotSet (← Language.Lean.reparseOptions given) true
  -- Nobody reads what linters would say.
  Command.lintersRef.set #[]
  let state ←
    IO.mkRef { commandState := Command.mkState env {} options, parserState, cmdPos := parserState.pos : Frontend.State }
  repeat
    let before ← state.get
    let finished ← Frontend.processCommand { inputCtx := input } state
    let { commandState := after, commands, .. } ← state.get
    state.modify ({ · with commandState.snapshotTasks := #[] })
    let context := { ← Frontend.runCommandElabM read { inputCtx := input } state with ref := commands.back! }
    let next ← visit { command := commands.back!, context, before := before.commandState, after }
    if finished || next matches .done _ then break
  return (← state.get).commandState.env.setExporting false

/-- The environment at the end of the file, and all its steps. -/
public def elaborate (printings : Array Printing) (module : Name) (source : Source) :
    IO (Environment × Array Step) := do
  let steps ← IO.mkRef #[]
  let env ← forCommands module source #[] fun elaborated => do
    failOnError (← allMessages elaborated.after)
    let own ← stepsOf printings elaborated.command elaborated.trees
    .yield <$> steps.modify (· ++ own)
  return (env, ← steps.get)

end Mallet.Dataset
