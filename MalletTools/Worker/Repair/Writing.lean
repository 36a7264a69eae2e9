module
public import MalletTools.Worker.Repair.Pieces
import Mallet.Frontend.Report

/-! The ways to write scripts in place of a piece. Lean is asked about each, the most natural first. -/

namespace Mallet.Worker.Repair
open Lean Frontend

def lineWidth : Nat := 100

/-- The piece, with a `sorry` that catches its goals. -/
public def Piece.hole (piece : Piece) : Edit :=
  { piece with text := piece.opening ++ match piece.shape with
    | .term => "(by sorry)"
    | .tactic => "sorry"
    | .block => "all_goals sorry" }

/-- One script, from one for each goal. -/
def Shape.combine (shape : Shape) (scripts : List (List String)) : List String :=
  match shape, scripts, scripts.eraseDups with
  | _, [only], _ => only
  | .block, _, [[line]] => [s!"all_goals {line}"]
  | .block, _, _ => scripts.flatMap (enclose "· " "")
  | _, _, [only] => only
  | _, _, several =>
    let choice := "solve" :: several.flatMap (enclose "| " "")
    if several.all (·.length == 1) then [" ".intercalate choice] else choice

public def Piece.edits (piece : Piece) (draft : Draft) (scripts : List (List String)) : List Edit :=
  let lines := piece.shape.combine scripts
  let before := ((draft.lineBefore piece.span.start ++ piece.opening).splitOn "\n").getLast!
  let margin := (before.toList.takeWhile [' ', '·'].contains).length
  let inPlace (lines : List String) : Edit := { piece with text := piece.opening ++ aligned before.length lines }
  -- The later lines of a statement are indented further than its proof.
  let isTop := (valuesOf draft.command).any fun value =>
    piece.span.start ≤ (spanOf value).start || [spanOf value[1], spanOf value[1][1]].contains piece.span
  let indent := 2 + if isTop then draft.column (spanOf draft.command).start else margin
  let below (opening closing : String) := opening ++ aligned indent ("" :: lines) ++ closing
  let isLong := lines.length > 1 || before.length + lines.head!.length + 3 > lineWidth
  let isBelowBetter := isLong && margin < before.length
  if piece.shape == .term then
    let term? := (if lines.length == 1 then lines.head!.dropPrefix? "exact " else none).map (·.toString)
    let block (opening closing : String) : Edit :=
      if isBelowBetter then { piece with text := piece.opening ++ below (opening ++ "by") closing }
      else inPlace (enclose (opening ++ "by ") closing lines)
    let isDelimited := margin == before.length || ["=", ">", "↦", ",", "⟨"].any (before.trimAsciiEnd.endsWith ·)
    let bare := if isDelimited then (term?.map (inPlace [·])).toList ++ [block "" ""] else []
    bare ++ (term?.map fun term => inPlace [if term.contains ' ' then s!"({term})" else term]).toList ++ [block "(" ")"]
  else
    let opensBlock := ["by", "=>"].any (before.trimAsciiEnd.endsWith ·) && piece.span.stop == piece.scope
    let start := if piece.opening.isEmpty then draft.wordEndBefore piece.span.start else piece.span.start
    let moved : Edit := { span := ⟨start, piece.span.stop⟩, text := below piece.opening.trimAsciiEnd.toString "" }
    (if isBelowBetter && opensBlock then [moved] else []) ++ [inPlace lines, inPlace (enclose "(" ")" lines)]

end Mallet.Worker.Repair
