module
public import Lean.Parser.Module
public import MalletTools.Worker.Document
public import MalletTools.Worker.Text
import Lean.Parser.Command

/-! One command of a file, elaborated again from an edited text. -/

public section
namespace Mallet.Worker
open Lean Elab

/-- The outermost parts of a command that follow a statement: `:= …`, `| … => …` or `where …`. -/
partial def valuesOf (stx : Syntax) : Array Syntax :=
  let kinds := [``Parser.Command.declValSimple, ``Parser.Command.declValEqns, ``Parser.Command.whereStructInst]
  if kinds.contains stx.getKind then #[stx] else if stx.isQuot then #[] else stx.getArgs.flatMap valuesOf

structure Revision extends Text where
  command : Syntax
  /-- Where the parser stopped. -/
  stop : Nat
  /-- If there are any, the command was not elaborated. -/
  parseErrors : List Message
  probed : Probed

/-- Parses a command at `position` of `source`, with the syntax that this step has. -/
def Step.parse (step : Step) (source : String) (position : Nat) : Syntax × Parser.ModuleParserState × MessageLog :=
  Dataset.parseIn step.before (Parser.mkInputContext source step.context.fileName) (Dataset.parserAt ⟨position⟩)

/-- Elaborates the command that stands in `source` where this step's did, with a probe at each `sorry` in `holes`. -/
def Step.revise (step : Step) (token : IO.CancelToken) (source : String) (holes : Span := ⟨0, 0⟩) : IO Revision := do
  let (command, state, log) := step.parse source (spanOf step.command).start
  let map := source.toFileMap
  let context := { step.context with fileMap := map, ref := command, cancelTk? := token }
  -- A proof that is elaborated apart would not see the token.
  let scopes := step.before.scopes.modifyHead fun scope => { scope with opts := Elab.async.set scope.opts false }
  let targets := (nodesOf command).filter fun stx => isSorry stx && holes.includes (spanOf stx)
  let probed ← if log.hasErrors then pure { goals := #[], messages := [], after := step.before }
    else probe context { step.before with scopes } command targets
  if ← token.isSet then throw <| .userError "It was cancelled."
  return { map, command, stop := state.pos.byteIdx, parseErrors := log.toList, probed }

end Mallet.Worker
