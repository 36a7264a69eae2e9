module
public import MalletTools.Worker.Document
import Lean.Parser.Command
import Mallet.Frontend.Report

/-! How a script must be written at its place. -/

namespace Mallet.Worker
open Lean Elab Dataset

/-- What to write in place of the call, given a script for each of its goals. -/
public def Site.fit (site : Site) (scripts : List (List String)) : CoreM (List String) := do
  let lines := match scripts.eraseDups with
    | [only] => only
    | several =>
      let choice := "solve" :: several.flatMap (Frontend.enclose "| " "")
      if several.all (·.length == 1) then [" ".intercalate choice] else choice
  let (true, some range) := (isTermSorry site.call, site.call.getRange?) | return (← Frontend.layOut site.call lines).1
  let source := (← getFileMap).source
  let before := (String.Pos.Raw.extract source 0 range.start).trimAsciiEnd
  let rest := ((String.Pos.Raw.extract source range.stop source.rawEndPos).takeWhile (· != '\n')).trimAscii
  let standsAlone := [":=", "=>", "↦"].any (before.endsWith ·) && (rest.isEmpty || rest.startsWith "--")
  return if standsAlone then Frontend.enclose "by " "" lines else Frontend.enclose "(by " ")" lines

/-- Besides tactics, the things under which a block is indented. -/
def headings : List SyntaxNodeKind :=
  [``Parser.Command.declaration, ``Lean.cdot, ``Parser.Tactic.inductionAlt, ``Parser.Term.matchAlt,
   ``Parser.Term.structInstField, ``Parser.Term.letRecDecl, ``Parser.Term.have, ``Parser.Term.let, ``Lean.calcStep,
   ``Lean.calcFirstStep]

/-- The column at which a person would begin `lines` on a new line; none if they must stay where the call is. -/
public def Site.indent? (site : Site) (lines : List String) : CoreM (Option Nat) := do
  let (env, map) := (← getEnv, ← getFileMap)
  let some range := site.call.getRange? (canonicalOnly := true) | return none
  let { line, column } := map.toPosition range.start
  let before := String.Pos.Raw.extract map.source (map.lineStart line) range.start
  let margin := (before.toList.takeWhile [' ', '·'].contains).length
  if margin == column then return none
  let opening := if isTermSorry site.call then "(by " else "("
  let isBracketed := lines.head?.any (·.startsWith opening) && lines.getLast?.any (·.endsWith ")")
  if isBracketed && (isTermSorry site.call || before.trimAsciiEnd.endsWith "<;>") then return some (margin + 2)
  let around := (nodesOf site.command).reverse.filter (·.getRange?.any (·.includes range))
  let isWholeBlock := (around.find? (·.isOfKind ``Parser.Tactic.tacticSeq)).any (·.getRange? == some range)
  unless isWholeBlock || isTermSorry site.call do return none
  let isHeading (stx : Syntax) := stx.getPos? != some range.start && (headings.contains stx.getKind || isStep env stx)
  let heading := map.toPosition <| ((around.find? isHeading).getD site.command).getPos?.getD range.start
  -- What comes next must not be read as more of the block.
  let next := map.toPosition (site.call.getTrailingTailPos?.getD range.stop)
  let indent := 2 + max heading.column (if next.line > line then next.column else 0)
  return if indent < column then some indent else none

end Mallet.Worker
