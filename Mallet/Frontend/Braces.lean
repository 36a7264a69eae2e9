module
public meta import Lean.Elab.Command
public meta import Mallet.Frontend.LeanHammer
public import Lean.Parser.Command
public import Mallet.Frontend.Config

/-! Reads LeanHammer's options: those in braces after a call, and the defaults that `set_option` gives them. -/

namespace Mallet.Frontend.LeanHammer
open Lean Elab

public meta section

syntax setting := ident " := " (num <|> str <|> rawIdent)

/-- Atomic, because braces after a tactic may also hold the tactics for the next goal. -/
syntax braces := atomic(" {" withoutPosition(setting,*,?) "}")

def valueOf (value : Syntax) : DataValue :=
  if let some number := value.isNatLit? then number
  else match if value.isAtom then value.getAtomVal else value.getId.eraseMacroScopes.toString with
    | "true" => true
    | "false" => false
    | word => word

def noteIgnored (ignored : List Name) : MessageData :=
  m!"Mallet has no use for LeanHammer's {.andList (ignored.map (m!"`{·}`"))}, and goes on without."

/-- `config`, as changed by the defaults and then by the `settings` in braces. -/
def configure (config : Config) (settings : Array Syntax) : CoreM Config := do
  let options ← getOptions
  let mut given := names.foldl (init := ({} : Options)) fun given name =>
    (options.find? (defaultOf name)).elim given (given.insert name)
  for setting in settings do
    let (name, value) := (setting[0].getId.eraseMacroScopes, valueOf setting[2])
    withRef setting (ofExcept (check name value))
    given := given.insert name value
  let (config, ignored) := apply given config
  unless ignored.isEmpty do logInfo (noteIgnored ignored)
  return config

/-- Registering these options would keep LeanHammer itself from being imported by a Lean that has loaded Mallet. -/
@[command_elab Lean.Parser.Command.set_option] def setOption : Command.CommandElab := fun command => do
  let (option, value) := (command[1].getId.eraseMacroScopes, valueOf command[3])
  if (← getOptionDecls).contains option then throwUnsupportedSyntax
  let traces := [(`trace.hammer.premises, `trace.mallet.premises), (`trace.hammer.debug, `trace.mallet.prover)]
  let stored ← match names.find? (defaultOf · == option), traces.lookup option, value with
    | some name, _, _ => ofExcept (check name value) *> pure option
    | _, some own, .ofBool _ => pure own
    | _, _, _ => throwUnsupportedSyntax
  Command.modifyScope fun scope => { scope with opts := scope.opts.insert stored value }

end

end Mallet.Frontend.LeanHammer
