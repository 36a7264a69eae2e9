module
public import Lean.Server.CodeActions.Basic
import Mallet.Frontend.Placement

/-! The editor's offer to put `hammer` at a `sorry`, or at the end of a block that leaves goals. -/

namespace Mallet.Frontend
open Lean Elab Server RequestM

structure Edit where
  title : String
  range : Syntax.Range
  text : String

def isClaim (context : ContextInfo) : Info → IO Bool
  | .ofTacticInfo info => { context with mctx := info.mctxBefore }.runMetaM {} <|
    info.goalsBefore.head?.toList.anyM fun (goal : MVarId) => goal.withContext do Meta.isProp (← goal.getType)
  | .ofTermInfo info => context.runMetaM info.lctx (Meta.isProof info.expr)
  | _ => pure false

/-- What macros make has a position too, but is not in the file. -/
def writtenRange? (stx : Syntax) : Option Syntax.Range := guard (stx.getHeadInfo matches .original ..) *> stx.getRange?

def atSorry? (infos : Array (ContextInfo × Info)) (isNear : Syntax.Range → Bool) : CoreM (Option Edit) :=
  infos.findSomeM? fun (context, info) => do
    let isTerm := info.stx.isOfKind `Lean.Parser.Term.sorry
    let isTactic := [``Parser.Tactic.tacticSorry, ``Parser.Tactic.tacticAdmit].contains info.stx.getKind
    let some range := (writtenRange? info.stx).filter fun range => (isTerm || isTactic) && isNear range | return none
    unless ← isClaim context info do return none
    let text ← if isTactic then pure "hammer"
      else pure <| if (← fits? range "by hammer") == some true then "by hammer" else "(by hammer)"
    return some { title := "Prove this with `hammer`", range, text }

/-- What holds a block of tactics that must close all its goals. -/
def closingKinds : List SyntaxNodeKind := [`Lean.Parser.Term.byTactic, `Lean.Parser.Term.byTactic', ``Lean.cdot,
  ``Parser.Tactic.case, ``Parser.Tactic.«tacticNext_=>_», ``Parser.Tactic.inductionAlt, `Lean.Parser.Term.matchAlt,
  `Lean.Parser.Termination.decreasingBy]

/-- Each such block around the cursor, with what holds it. The innermost first. -/
partial def blocksIn (isNear : Syntax.Range → Bool) (holder? : Option Syntax) (stx : Syntax) :
    Array (Syntax × Syntax) :=
  if stx.isOfKind `Lean.Parser.Tactic.tacticSeq then
    blocksIn isNear none stx[0] ++ holder?.toArray.map (·, stx[0])
  else if (stx.getRangeWithTrailing?.any (!isNear ·)) then #[]
  else
    let holder? := if closingKinds.contains stx.getKind then some stx else holder?.filter fun _ => stx.isOfKind nullKind
    stx.getArgs.flatMap (blocksIn isNear holder?)

/-- How many goals `step` left, if it ran to its end. A tactic that fails leaves its goals as they were. -/
def goalsLeft (infos : Array (ContextInfo × Info)) (step : Syntax) : Nat :=
  (infos.map fun
    | (_, .ofTacticInfo info) =>
      let hasRun := info.goalsAfter != info.goalsBefore || step.isOfKind ``Parser.Tactic.skip
      let isStep := info.stx.getKind == step.getKind && info.stx.getRange? == step.getRange?
      if isStep && hasRun then info.goalsAfter.length else 0
    | _ => 0).foldl max 0

def afterBlock? (map : FileMap) (infos : Array (ContextInfo × Info)) (holder block : Syntax) : Option Edit := do
  let title := "Prove the rest with `hammer`"
  let steps := (if block.isOfKind `Lean.Parser.Tactic.tacticSeqBracketed then block[1] else block[0]).getSepArgs
  let some last := steps.back? | holder.getTailPos?.map fun stop => { title, range := ⟨stop, stop⟩, text := " hammer" }
  let left := goalsLeft infos last
  guard (left > 0)
  let call := if left == 1 then "hammer" else "all_goals hammer"
  let (start, stop) := (← block.getPos?, ← last.getTailPos?)
  let first := map.toPosition (steps[0]!.getPos?.getD start)
  let opensLine := (String.Pos.Raw.extract map.source (map.lineStart first.line) start).all [' ', '·'].contains
  -- After a `;`, the call would join a block that the last step ends in.
  let inner? := last.find? fun part => part.isOfKind `Lean.Parser.Tactic.tacticSeq && part.getTailPos? == stop
  if !opensLine && inner?.isNone && (map.toPosition stop).line == first.line then
    return { title, range := ⟨stop, stop⟩, text := s!"; {call}" }
  let rest := (String.Pos.Raw.extract map.source stop map.source.rawEndPos).takeWhile (· != '\n')
  let stop := if rest.trimAscii.startsWith "--" then ⟨stop.byteIdx + rest.utf8ByteSize⟩ else stop
  return { title, range := ⟨stop, stop⟩, text := "\n".pushn ' ' first.column ++ call }

public def offerHammer : CodeActionProvider := fun params snap => do
  let doc ← readDoc
  let map := doc.meta.text
  let (start, stop) := (map.lspPosToUtf8Pos params.range.start, map.lspPosToUtf8Pos params.range.end)
  let isNear (range : Syntax.Range) := range.start ≤ stop && start ≤ range.stop
  let infos := snap.infoTree.foldInfo (init := #[]) fun context info all => all.push (context, info)
  let atBlock? := (blocksIn isNear none snap.stx).findSome? fun (holder, block) => afterBlock? map infos holder block
  let edits := (← runCoreM snap (atSorry? infos isNear)).toArray ++ atBlock?.toArray
  return edits.map fun { title, range, text } =>
    let edit := .ofTextEdit doc.versionedIdentifier { range := map.utf8RangeToLspRange range, newText := text }
    { eager := { title, kind? := "quickfix", edit? := some edit } }

end Mallet.Frontend
