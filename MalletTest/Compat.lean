import Mallet.Compat
import Lean.Elab.Command

/-! The count for later Leans tells a definition with many lemmas from one with few, as this Lean's does. -/

/-- info: [(true, true), (false, false)] -/
#guard_msgs in
#eval show Lean.CoreM _ from do
  let env ← Lean.getEnv
  return [``List.map, ``Nat.toSuperscriptString].map fun name =>
    let home := (env.getModuleIdxFor? name).get!
    (Mallet.Compat.countMentions env name home 13 == 13, decide (Mallet.Compat.mentions env name home 13 ≥ 13))
