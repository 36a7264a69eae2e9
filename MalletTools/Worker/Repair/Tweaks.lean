module
public import MalletTools.Worker.Repair.Pieces
import Mallet.Compat

/-! Small edits of a broken tactic that need no search. -/

namespace Mallet.Worker.Repair
open Lean

/-- Words of a tactic, and words that do the same in more cases. -/
def stronger : List (String × String) := [
  ("simp only", "simp"), ("simp_all only", "simp_all"), ("simpa only", "simpa"), ("grind only", "grind"),
  (" using ", " using! "), ("simp_arith", "simp +arith"), ("dsimp", "simp"), ("rw ", "simp only "), ("rw ", "erw "),
  ("rw ", "rewrite "), ("exact ", "apply "), ("exact ", "simpa using "), ("simp", "simp_all"),
  ("grind", "grind +locals"), ("grind", s!"grind (ematch := 20) (gen := 20) {Compat.moreSplits 20}")]

/-- Options with which Lean behaves as it once did. One that it no longer has is an error like any other. -/
public def formerWays : List String := [
  "backward.isDefEq.respectTransparency.types false", "backward.isDefEq.respectTransparency false",
  "backward.defeqAttrib.useBackward true", "backward.dsimp.instances true", "backward.grind.inferPattern true"]

public def strengthenings (source : String) (tactic : Syntax) : List Edit :=
  let { start, stop } := spanOf tactic
  let words := ((nodesOf tactic).filter (·.isAtom)).map spanOf
  stronger.filterMap fun (old, new) => do
    let (old, new) := (old.trimAscii.toString, new.trimAscii.toString)
    let word ← words.find? fun word => (word.start == start || old == "using") &&
      (Span.text ⟨word.start, stop⟩ source).startsWith old && words.any (·.stop == word.start + old.utf8ByteSize)
    return { span := ⟨word.start, word.start + old.utf8ByteSize⟩, text := new }

/-- `simp` and `rw` see through less than they did, so they often leave two sides that are equal by definition. -/
public def completions (draft : Draft) (focus : Focus) : List Edit := Id.run do
  let some { start, stop } := (focus.tactic?.filter fun _ => focus.leavesGoals).map spanOf | return []
  let isOwnLine := (draft.lineBefore start).all [' ', '·'].contains
  return if isOwnLine then [] else [{ span := ⟨stop, stop⟩, text := "; rfl" }]

/-- Takes an entry out of the tactic's list: the one with the error, or else each in turn. -/
public def omissions (tactic : Syntax) (fault : Fault) : List Edit := Id.run do
  let isList (stx : Syntax) := stx.getNumArgs == 3 && stx[0].isToken "[" && stx[2].isToken "]"
  let some list := (nodesOf tactic).find? isList | return []
  let entries := list[1].getSepArgs.map spanOf
  let without (index : Nat) : Edit :=
    if entries.size == 1 then { span := ⟨(spanOf list).start - 1, (spanOf list).stop⟩, text := "" }
    else if index == 0 then { span := ⟨entries[0]!.start, entries[1]!.start⟩, text := "" }
    else { span := ⟨entries[index - 1]!.stop, entries[index]!.stop⟩, text := "" }
  return ((entries.findIdx? (·.includes fault.span)).elim (List.range entries.size) ([·])).map without

/-- Takes `count` tactics out of a block, from this one on. A block cannot be left empty. -/
public def Item.deletion? (item : Item) (draft : Draft) (count : Nat) : Option Edit := do
  let next := min (item.index + count) item.items.size
  guard (0 < item.index || next < item.items.size)
  let (start, stop) := ((spanOf item.tactic).start, (spanOf item.items[next - 1]!).stop)
  let hasOwnLines := (draft.lineBefore start).trimAscii.isEmpty && (draft.lineAfter stop).trimAscii.isEmpty
  let span : Span :=
    if hasOwnLines then ⟨(draft.line start).start - 1, (draft.line stop).stop⟩
    else if let some following := item.items[next]? then ⟨start, (spanOf following).start⟩
    else
      let previous := (spanOf item.items[item.index - 1]!).stop
      let hasComment := (Span.text ⟨previous, start⟩ draft.source).contains '-'
      ⟨if hasComment then start else previous, stop⟩
  return { span, text := "" }

end Mallet.Worker.Repair
