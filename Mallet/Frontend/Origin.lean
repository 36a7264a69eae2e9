module
public import Lean.Elab.Term.TermElabM
import Mallet.Frontend.Placement

/-! Which text stands for a call. One that a macro or a default argument made has the position of other text. -/

namespace Mallet.Frontend
open Lean Elab Term

public inductive Origin where
  /-- A script can replace this. -/
  | file (written : Syntax)
  /-- A program parsed the call from a string of its own. -/
  | string
  | generated

/-- The text that `stx` was parsed from, if its first token still stands where it claims to. -/
def sourceOf? (stx : Syntax) : Option String := do
  let token ← stx.getHead?
  let .original leading start _ stop := token.getHeadInfo | none
  guard (token.isIdent || String.Pos.Raw.extract leading.str start stop == token.getAtomVal)
  return leading.str

partial def expandsTo (kind : SyntaxNodeKind) (stx : Syntax) : TermElabM Bool := do
  let some expanded ← liftMacroM (Macro.expandMacro? stx) | return false
  pure (expanded.isOfKind kind) <||> expandsTo kind expanded

/-- The macro in the file that expands to just `call`, which then has its position. -/
def abbreviationOf? (call : Syntax) : TermElabM (Option Syntax) := OptionT.run do
  let range ← OptionT.mk (pure call.getRange?)
  let (_, command) ← OptionT.mk (commandAround? range)
  for part in command.topDown do
    if part.getRange? == range then
      if ← expandsTo call.getKind part then return part
  failure

/-- After an edit below, syntax that is reused still points into the older text, so only its own part is compared. -/
public def isWrittenIn (text : String) (call : Syntax) : Bool := Option.isSome do
  let (source, range) := (← sourceOf? call, ← call.getRange?)
  guard (String.Pos.Raw.extract source range.start range.stop == String.Pos.Raw.extract text range.start range.stop)

public def originOf (call : Syntax) : TermElabM Origin := do
  if (sourceOf? call).isNone || call.getRange?.isNone then return (← abbreviationOf? call).elim .generated .file
  return if isWrittenIn (← getFileMap).source call then .file call else .string

end Mallet.Frontend
