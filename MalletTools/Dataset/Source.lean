module
public import Lean.Elab.Command
public import Lean.Parser.Module
public import MalletTools.Dataset.Steps
import Lean.Elab.Import
import Lean.Language.Lean
import Lean.LoadDynlib
import Mallet.Premise.Printed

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

public def parserAt (pos : String.Pos.Raw) : Parser.ModuleParserState :=
  { (default : Parser.ModuleParserState) with pos }

/-- Parses a command with the syntax that `state` has. -/
public def parseIn (state : Command.State) (input : Parser.InputContext) (parser : Parser.ModuleParserState) :
    Syntax × Parser.ModuleParserState × MessageLog :=
  let { opts, currNamespace, openDecls, .. } := state.scopes.head!
  Parser.parseCommand input { env := state.env, options := opts, currNamespace, openDecls } parser {}

/-- Elaborates the command at which `parser` stands, and gives the parser after it. -/
public def elaborateNext (context : Command.Context) (before : Command.State) (input : Parser.InputContext)
    (parser : Parser.ModuleParserState) : IO (Elaborated × Parser.ModuleParserState) := do
  let (command, next, messages) := parseIn before input parser
  let context := { context with cmdPos := parser.pos, ref := command }
  match ← (((Command.elabCommandTopLevel command).run context).run { before with messages }).toBaseIO with
  | .ok (_, after) => return ({ command, context, before, after }, next)
  | .error error => throw <| .userError (← error.toMessageData.toString)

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
  -- Lean makes the context, so that a field that it gains has the right value.
  let context := { ← runIn env (liftCommandElabM read) with fileName := input.fileName, fileMap := input.fileMap }
  let mut (state, parser) := (Command.mkState env {} options, parserState)
  repeat
    let (elaborated, next) ← elaborateNext context state input parser
    (state, parser) := ({ elaborated.after with snapshotTasks := #[] }, next)
    if (← visit elaborated) matches .done _ || Parser.isTerminalCommand elaborated.command then break
  return state.env.setExporting false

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
