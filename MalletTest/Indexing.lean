import Mallet
import Mallet.Frontend.Run

/-! A call that begins while the imports are being indexed. -/

open Lean Elab Tactic Mallet Mallet.Frontend

opaque Known : Prop
axiom known : Known

/-- Its first selection is empty, and its second has the lemma. -/
elab "select_twice " early:ident : tactic => do
  let (goal, selections) := (← getMainGoal, ← IO.mkRef (0 : Nat))
  let start : MetaM Call := do
    let isFirst := (← selections.modifyGet fun count => (count, count + 1)) == 0
    let call ← Call.start { schedule := "apply" } {} (some (if isFirst then #[] else #[``known])) (← childToken) goal
    return { call with selection := call.selection.map ({ · with isEarly := isFirst && early.getId == `early }) }
  let (_, result, _) ← searchAsIndexGrows start {} goal
  logInfo m!"{← selections.get}: {result.proof?.map (·.script.render)}"

set_option mallet.deterministic true
set_option mallet.acceptAxioms true

/-- info: 2: some (exact known) -/
#guard_msgs in
example : Known := by select_twice early

/-- info: 1: none -/
#guard_msgs in
example : Known := by
  select_twice finished
  exact known
