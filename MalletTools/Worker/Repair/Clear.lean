module
public import MalletTools.Worker.Repair.Job
import MalletTools.Worker.Repair.Names
import MalletTools.Worker.Repair.Tweaks
import MalletTools.Worker.Repair.Writing

/-! Gets rid of the first error of a proof: by a tweak if one will do, or else by a search at ever larger pieces. -/

namespace Mallet.Worker.Repair
open Lean

/-- Tuned: how many names are tried for one that is gone, and how many of those become hints. -/
def namesTried : Nat := 12
def namesHinted : Nat := 3
/-- Tuned: for one error, how many tweaks are elaborated in full, and how many searches fail before the last. -/
def mostTweaks : Nat := 8
def mostSearches : Nat := 3

/-- The goals that are left to prove if the piece is taken out; none if that would not get rid of the error. -/
public def Piece.goals? (piece : Piece) (draft : Draft) : RepairM (Option (Array Caught)) := do
  let holed ← draft.probe piece.hole
  return if ← pure (holed.clears draft piece.scope) <&&> areClaims holed.probed.goals then holed.probed.goals else none

/-- The tactic at `span` after an edit inside it, at its column. -/
def editedText (draft : Draft) (span : Span) (edit : Edit) : String :=
  "".pushn ' ' (draft.column span.start) ++ Span.text ⟨span.start, edit.span.start⟩ draft.source ++ edit.text ++
    Span.text ⟨edit.span.stop, span.stop⟩ draft.source

/-- Of several goals, as after `<;>`, the old text or the script of another may still close some. -/
def Piece.replace? (piece : Piece) (draft : Draft) (goals : Array Caught) : RepairM (Option Draft) := do
  let old := piece.span.text draft.source
  let reusable := if goals.size > 1 && piece.shape == .tactic && !old.contains '\n' then [[old]] else []
  let mut scripts := []
  for caught in goals do
    let closes (lines : List String) := return (← runAt caught ("\n".intercalate lines)) == some 0
    if let some lines ← (reusable ++ scripts).eraseDups.findM? closes then
      scripts := scripts ++ [lines]
    else
      let { outcome := .ok { lines, lemmas := #[], .. }, counterexample? := none, .. } ← search caught piece.cited
        | return none
      scripts := scripts ++ [lines]
  let closesAll (lines : List String) := goals.allM fun caught =>
    return (← runAt caught ("\n".intercalate lines)) == some 0
  if scripts.eraseDups.length > 1 then
    if let some lines ← scripts.eraseDups.findM? closesAll then scripts := scripts.map fun _ => lines
  (piece.edits draft scripts).findSomeM? fun edit => do
    let edited ← draft.edit edit
    return if edited.clears draft piece.scope then some edited else none

def guessesFor (draft : Draft) (fault : Fault) : RepairM (List Edit) := do
  let some gone ← fault.unknownName? draft.source | return []
  let before := (← read).step.before
  let names := namesLike before.env before.scopes.head!.currNamespace gone namesTried
  modify fun memory => { memory with guesses := names.take namesHinted ++ memory.guesses }
  return names.toList.flatMap (respellings draft.source fault.span gone)

/-- Each with the position that Lean must then get past. A tactic is first run by itself, which costs less. -/
def tweaksFor (draft : Draft) (fault : Fault) (focus : Focus) (value : Syntax) : RepairM (List (Edit × Nat)) := do
  let renamings := draft.renamings (spanOf (focus.tactic?.getD value))
  let guesses ← guessesFor draft fault
  let names := renamings ++ guesses
  -- These may be in a tactic with many parts, of which a later one has an error too.
  let inParts := ((← draft.relabellings focus.labels) ++ draft.variants focus.heads).map fun edit =>
    (edit, max edit.span.stop fault.place)
  let (some item, some tactic, some piece) := (focus.items[0]?, focus.tactic?, focus.tacticPiece?)
    | return names.map (·, fault.place) ++ inParts
  let goals := (← draft.probe piece.hole).probed.goals
  if goals.isEmpty then return ((item.deletion? draft item.items.size).map (·, item.scope)).toList
  -- The tactic cannot pass while another of its names is gone too, so the likeliest edit is taken on trust.
  let rest : Span := ⟨fault.span.stop, piece.span.stop⟩
  if fault.isUnknown && draft.faults.any fun other => other.isUnknown && rest.includes other.span then
    return ((guesses ++ omissions tactic fault).take 1).map (·, fault.place)
  let inside := names ++ strengthenings draft.source tactic ++ omissions tactic fault ++ completions draft focus
  let passing ← inside.filterM fun edit => goals.allM fun caught =>
    return (← runAt caught (editedText draft piece.span edit)).any fun left => left == 0 || !focus.leavesGoals
  -- To take out a tactic is progress only if the next then works.
  let deletion? := item.items[item.index + 1]?.bind fun next => (item.deletion? draft 1).map (·, (spanOf next).stop)
  return deletion?.toList ++ passing.map (·, max fault.place piece.span.stop) ++ inParts

/-- The tweak after which Lean gets furthest, and where it is. The first that mends the whole block is taken. -/
def bestTweak? (draft : Draft) (tweaks : List (Edit × Nat)) (scope : Nat) : RepairM (Option (Draft × Nat)) := do
  let mut best? : Option (Draft × Nat) := none
  for (edit, past) in tweaks.take mostTweaks do
    let edited ← draft.edit edit
    if edited.isParsed && edited.remaining ≤ draft.fromEnd past && best?.all (edited.remaining < ·.1.remaining) then
      best? := some (edited, edit.span.start)
      if edited.remaining ≤ draft.fromEnd scope then break
  return best?

/-- A draft whose first error, if any, comes later. Only what begins from `floor` on is replaced.
The value of `draft` at `index` has the error. Unless it `isProof`, only the proofs inside it may change. -/
public partial def clear? (draft : Draft) (index : Nat) (isProof : Bool) (floor : Nat := 0) :
    RepairM (Option Draft) := do
  let (some fault, some value) := (draft.faults[0]?, (valuesOf draft.command)[index]?) | return none
  let env := (← read).step.before.env
  let focus := focusOf env value fault
  let pieces := (focus.pieces env draft).filter (floor ≤ ·.span.start)
  let editable? ← if isProof then pure (some (spanOf value)) else
    pieces.findSomeM? fun piece => do
      if piece.span.start == piece.span.stop then return none
      return (← piece.goals? draft).map fun _ => piece.span
  let tweaks := (← tweaksFor draft fault focus value).filter fun (edit, _) =>
    editable?.any (·.includes edit.span) || edit.text.isEmpty && editable?.any (·.stop == edit.span.stop)
  let scope := focus.items[0]?.elim (spanOf value).stop (·.scope)
  if let some (tweaked, start) ← bestTweak? draft tweaks scope then
    if tweaked.remaining ≤ draft.fromEnd scope then return tweaked
    if let some cleared ← clear? tweaked index isProof (start + 1) then return cleared
  let mut searches := 0
  for piece in pieces do
    if searches == mostSearches then break
    let some goals ← piece.goals? draft | continue
    unless ← goals.allM wasSearched do searches := searches + 1
    if let some replaced ← piece.replace? draft goals then return replaced
  unless isProof && floor == 0 do return none
  for piece in [wholeProof draft value, wholeValue draft value (spanOf value).stop] do
    if let some goals ← piece.goals? draft then return ← piece.replace? draft goals
  return none

/-- The last resort, as such an option will go one day: the proof as it is, under one that brings back the old way. -/
public def clearAsOnce? (draft : Draft) (index : Nat) : RepairM (Option Draft) := do
  let some value := (valuesOf draft.command)[index]? | return none
  let { span, opening := "", .. } := wholeProof draft value | return none
  let isOwnLine := (draft.lineBefore span.start).trimAscii.isEmpty
  formerWays.findSomeM? fun option => do
    let gap := if isOwnLine || (span.text draft.source).contains '\n' then aligned (draft.column span.start) ["", ""]
      else " "
    let edited ← draft.edit { span := ⟨span.start, span.start⟩, text := s!"set_option {option} in{gap}" }
    return if edited.isParsed && edited.remaining < draft.remaining then some edited else none

end Mallet.Worker.Repair
