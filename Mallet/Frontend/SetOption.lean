module
public meta import Lean.Elab.Command
public meta import Lean.Elab.Tactic.Basic
public import Mallet.Frontend.Braces

/-! `set_option` for LeanHammer's options, as a command, a tactic and a term. To register them would keep LeanHammer
itself from being imported by a Lean that has loaded Mallet. -/

namespace Mallet.Frontend.LeanHammer
open Lean Elab

public meta section

/-- The change that a `set_option` asks for. Leaves any option but LeanHammer's to Lean. -/
def changeOf (call : Syntax) : CoreM (Options → Options) := do
  let (option, value) := (call[1].getId.eraseMacroScopes, valueOf call[3])
  if (← getOptionDecls).contains option then throwUnsupportedSyntax
  let some meaning := meaningOf? option | throwUnsupportedSyntax
  match meaning value with
  -- After a thrown error Lean would try its own tactic, and report that the option is unknown.
  | .error complaint => logErrorAt call[3] complaint; return id
  | .ok stored =>
    if stored.isEmpty then logInfoAt call[1] (noteIgnored [option])
    return fun options => stored.foldl (·.insert · value) options

@[command_elab Lean.Parser.Command.set_option] def inFile : Command.CommandElab := fun call => do
  let change ← Command.liftCoreM (changeOf call)
  Command.modifyScope fun scope => { scope with opts := change scope.opts }

@[tactic Lean.Parser.Tactic.set_option] def inTactic : Tactic.Tactic := fun call => do
  withOptions (← changeOf call) (Tactic.evalTactic call[5])

@[term_elab Lean.Parser.Term.set_option] def inTerm : Term.TermElab := fun call type? => do
  withOptions (← changeOf call) (Term.elabTerm call[5] type?)

end

end Mallet.Frontend.LeanHammer
