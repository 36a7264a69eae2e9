module
meta import all Mallet.Premise.Ranked
meta import Lean.Elab.Command

/-! What a long editing session leaves in the tables of `Premise/Ranked.lean`. -/

open Mallet.Premise

/-- info: (true, true, true) -/
#guard_msgs in
#eval show IO _ from do
  let library := Std.HashSet.ofList (List.range 10)
  for edit in [10:3 * maxStale] do
    let model := if edit < 100 then toString edit else ""
    let current := library.insert edit
    forgetStale model current
    printed.modify (·.insert (edit, .plain) "")
    uploaded.modify fun all => all.insert model { digests := (all.getD model {}).digests.insertMany current }
  forgetStale "" library
  let (digests, bound) := (((← uploaded.get).getD "" {}).digests, library.size + maxStale)
  return (decide (digests.size ≤ bound ∧ (← printed.get).size ≤ bound), decide ((← uploaded.get).size ≤ maxModels),
    library.all digests.contains)
