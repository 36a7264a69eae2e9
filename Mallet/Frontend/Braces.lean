module
public meta import Lean.CoreM
public meta import Mallet.Frontend.LeanHammer
public import Lean.Parser.Command
public import Mallet.Frontend.Config

/-! Reads LeanHammer's options: those in braces after a call, and the defaults that they were given. -/

namespace Mallet.Frontend.LeanHammer
open Lean Elab

public meta section

syntax setting := ident " := " (num <|> str <|> rawIdent)

/-- Atomic, because braces after a tactic may also hold the tactics for the next goal. -/
syntax braces := atomic(" {" withoutPosition(setting,*,?) "}")

def valueOf (value : Syntax) : DataValue :=
  if let some number := value.isNatLit? then number
  else if let some text := value.isStrLit? then text
  else match if value.isAtom then value.getAtomVal else value.getId.eraseMacroScopes.toString with
    | "true" => true
    | "false" => false
    | word => word

def noteIgnored (ignored : List Name) : MessageData :=
  m!"Mallet has no use for LeanHammer's {.andList (ignored.map (m!"`{·}`"))}, and goes on without."

/-- `config`, as changed by the defaults and then by the `settings` in braces. -/
def configure (config : Config) (settings : Array Syntax) : CoreM Config := do
  let options ← getOptions
  let mut chosen := names.foldl (init := ({} : Options)) fun chosen name =>
    (options.find? (defaultOf name)).elim chosen (chosen.insert name)
  for setting in settings do
    let (name, value) := (setting[0].getId.eraseMacroScopes, valueOf setting[2])
    withRef setting (ofExcept (check name value))
    chosen := chosen.insert name value
  let (config, ignored) := apply chosen config
  unless ignored.isEmpty do logInfo (noteIgnored ignored)
  return config

end

end Mallet.Frontend.LeanHammer
