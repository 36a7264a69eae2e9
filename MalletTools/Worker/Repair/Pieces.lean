module
public import MalletTools.Worker.Repair.Draft
import Lean.Parser.Command

/-! The pieces of a proof that a script could replace to get rid of an error, from the smallest up. -/

namespace Mallet.Worker.Repair
open Lean Dataset

public inductive Shape where
  | term
  /-- A tactic that closes the main goal. -/
  | tactic
  /-- Tactics that close all goals. -/
  | block
  deriving BEq

public structure Piece where
  span : Span
  shape : Shape
  /-- No error may be left before this position. -/
  scope : Nat
  /-- The text whose lemmas are hints. -/
  cited : Array Syntax
  /-- Written before the script. -/
  opening : String := ""

/-- A tactic in its sequence. -/
public structure Item where
  items : Array Syntax
  index : Nat

public def Item.tactic (item : Item) : Syntax := item.items[item.index]!

public def Item.scope (item : Item) : Nat := (spanOf item.items.back!).stop

def Item.onwards (item : Item) : Array Syntax := item.items.extract item.index

/-- This tactic, and those that follow it. -/
public def Item.rest (item : Item) : Piece :=
  { span := ⟨(spanOf item.tactic).start, item.scope⟩, shape := .block, scope := item.scope, cited := item.onwards }

/-- Empty, unless `stx` is a sequence of tactics. -/
public def itemsOf (stx : Syntax) : Array Syntax :=
  let items := if stx.isOfKind ``Parser.Tactic.tacticSeq1Indented then stx[0].getSepArgs
    else if stx.isOfKind ``Parser.Tactic.tacticSeqBracketed then stx[1].getSepArgs else #[]
  items.filter (·.getPos?.isSome)

public def isTerm (env : Environment) (stx : Syntax) : Bool :=
  stx.isIdent || (Parser.getParserCategory? env `term).any (·.kinds.contains stx.getKind)

/-- Where an error is. -/
public structure Focus where
  /-- The nodes around it, the innermost first. -/
  around : Array Syntax
  /-- The tactics around it, the innermost first. -/
  items : Array Item
  /-- The innermost tactic. Unlike an item, it may be one side of `<;>`. -/
  tactic? : Option Syntax
  /-- The error is that the last tactic of a block leaves goals. -/
  leavesGoals : Bool

public def focusOf (env : Environment) (value : Syntax) (fault : Fault) : Focus :=
  let nodes := (nodesOf value).filter (·.getPos?.isSome)
  let last? := guard fault.isUnsolved *> nodes.findSome? fun stx =>
    (itemsOf stx).back?.filter fun last => fault.span.includes (spanOf stx) && (spanOf last).stop + 2 ≥ fault.span.stop
  let span := last?.elim fault.span spanOf
  let around := (nodes.filter (spanOf · |>.includes span)).reverse
  let items := around.filterMap fun stx =>
    ((itemsOf stx).findIdx? (spanOf · |>.includes span)).map (Item.mk (itemsOf stx))
  let tactic? := items[0]?.map fun item =>
    (around.find? fun stx => isStep env stx && (spanOf item.tactic).includes (spanOf stx)).getD item.tactic
  { around, items, tactic?, leavesGoals := last?.isSome }

/-- The nodes around the error, up to the first tactic. -/
def Focus.inner (focus : Focus) : Array Syntax := focus.around.takeWhile fun stx => focus.tactic?.all (!·.structEq stx)

/-- The functions that are applied around the error, the innermost first. -/
public def Focus.heads (focus : Focus) : List Span :=
  (focus.inner.toList.filter (·.isOfKind ``Parser.Term.app)).map (spanOf ·[0])

/-- The names by which the tactic picks its cases. -/
public def Focus.labels (focus : Focus) : List Span :=
  let kinds := [``Parser.Tactic.inductionAltLHS, ``Parser.Tactic.caseArg]
  let pickers := (focus.tactic?.toArray.flatMap (nodesOf ·)).filter (kinds.contains ·.getKind)
  pickers.toList.filterMap fun stx => (stx.find? (·.isIdent)).map spanOf

/-- The terms around the error that may be proofs of a known statement, up to the first tactic. -/
def Focus.terms (focus : Focus) (env : Environment) : Array Piece := Id.run do
  let inner := focus.inner
  if inner.any (fun stx => [``Parser.Tactic.simpLemma, ``Parser.Tactic.rwRule].contains stx.getKind) then return #[]
  let terms := inner.zipIdx.filter fun (stx, index) =>
    let parent := focus.around[index + 1]?.getD .missing
    let isHead := [``Parser.Term.app, ``Parser.Term.proj, ``Parser.Term.explicit].contains parent.getKind
    -- To replace the whole tactic reads better than `exact by …`.
    isTerm env stx && !isHead && !parent.isOfKind ``Parser.Tactic.exact && !parent.isOfKind ``Parser.Term.paren
  return (terms.take 3).map fun (stx, _) =>
    { span := spanOf stx, shape := .term, cited := #[stx], scope := (spanOf (focus.tactic?.getD stx)).stop }

/-- A new line after `stx`, and after a comment there. -/
def lineAfter (draft : Draft) (stx : Syntax) (column : Nat) (opening : String) (cited : Array Syntax) : Piece :=
  let stop := (spanOf stx).stop
  let stop := if (draft.lineAfter stop).trimAscii.startsWith "--" then (draft.line stop).stop else stop
  { span := ⟨stop, stop⟩, shape := .block, scope := stop, cited, opening := "\n".pushn ' ' column ++ opening }

/-- If the error is at a `match`, `cases` or `induction` itself, a type may have gained a constructor. -/
def Focus.newAlternative? (focus : Focus) (draft : Draft) : Option Piece := do
  let isAlternative (stx : Syntax) := [``Parser.Tactic.inductionAlt, ``Parser.Term.matchAlt].contains stx.getKind
  let owner ← focus.around.find? fun stx => !stx.isAtom && !stx.isOfKind nullKind
  let last ← (nodesOf owner).find? fun stx => isAlternative stx && (spanOf stx).stop == (spanOf owner).stop
  let count := if last.isOfKind ``Parser.Term.matchAlt then last[1][0][0].getSepArgs.size else 1
  let opening := s!"| {", ".intercalate (List.replicate count "_")} => "
  let piece := lineAfter draft last (draft.column (spanOf last).start) opening #[owner]
  let takesTactics := last.getArgs.back!.isOfKind ``Parser.Tactic.tacticSeq || last.getKind != ``Parser.Term.matchAlt
  return if takesTactics then piece else { piece with shape := .term }

public def Focus.tacticPiece? (focus : Focus) : Option Piece := do
  let (item, tactic) := (← focus.items[0]?, ← focus.tactic?)
  return { span := spanOf tactic, shape := .tactic, scope := item.scope, cited := item.onwards }

/-- Short of the whole proof. -/
public def Focus.pieces (focus : Focus) (env : Environment) (draft : Draft) : Array Piece :=
  let further := (focus.items[0]?.filter fun _ => focus.leavesGoals).toArray.map fun item =>
    lineAfter draft item.tactic (draft.column (spanOf item.items[0]!).start) "" #[item.tactic]
  let own := focus.tacticPiece?.toArray
  -- After `by simp` on the line of a statement, a second line would be out of place.
  let isInline := focus.items[0]?.any fun item =>
    (draft.lineBefore (spanOf item.items[0]!).start).any fun letter => letter != ' ' && letter != '·'
  let nearest := if !focus.leavesGoals then (focus.newAlternative? draft).toArray ++ focus.terms env ++ own
    else if isInline then own ++ further else further ++ own
  nearest ++ focus.items.flatMap fun item => #[item.rest, { item with index := 0 }.rest]

/-- All that follows the statement, up to `stop`. -/
public def wholeValue (draft : Draft) (value : Syntax) (stop : Nat) : Piece :=
  let span := ⟨draft.wordEndBefore (spanOf value).start, stop⟩
  { span, shape := .term, scope := stop, cited := #[value], opening := " := " }

/-- The whole proof. Its `:=` and its `by` stay where they are, if nothing but the proof follows them. -/
public def wholeProof (draft : Draft) (value : Syntax) : Piece :=
  let (body, stop) := (value[1], (spanOf value).stop)
  if !value.isOfKind ``Parser.Command.declValSimple || (spanOf body).stop != stop then wholeValue draft value stop
  else if body.isOfKind ``Parser.Term.byTactic && body[1].getPos?.isSome then
    { span := spanOf body[1], shape := .block, scope := stop, cited := #[body] }
  else { span := spanOf body, shape := .term, scope := stop, cited := #[body] }

end Mallet.Worker.Repair
