import Mallet
import Lean.Elab.Command

open Lean Mallet.Compat

/-! A shortcut with a mistake in it would be left out in silence, so on the tested Lean none may be. -/

#eval show CoreM Unit from do
  if versionString == "4.33.0" then
    for purpose in ← missingShortcuts do logError m!"The shortcut for {purpose} does not compile."

/-! The count for later Leans tells a definition with many lemmas from one with few, as this Lean's does. -/

/-- info: [(true, true), (false, false)] -/
#guard_msgs in
#eval show CoreM _ from do
  let env ← getEnv
  return [``List.map, ``Nat.toSuperscriptString].map fun name =>
    let home := (env.getModuleIdxFor? name).get!
    (countMentions env name home 13 == 13, decide (mentions env name home 13 ≥ 13))

/-! The file's declarations are those of Lean's own list. -/

def halve : Nat → Nat
  | n + 2 => halve n + 1
  | _ => 0

theorem halve_two : halve 2 = 1 := by simp [halve]

/-- info: (true, true) -/
#guard_msgs in
#eval show CoreM _ from do
  let env ← getEnv
  let names := (← declaredHere env).map (·.name)
  return (names.contains ``halve_two, names == (← env.getLocalConstantInfos (skipTheoremSubDecls := true)).map (·.name))

/-! Only a theorem that has no modifier is given one. -/

/-- info: grind [!. halve_two, halve, ← halve_two] -/
#guard_msgs in
#eval show CoreM _ from do
  let tactic ← Mallet.parseScript "grind [halve_two, halve, ← halve_two]"
  let quick ← withFirstPatterns (pure <| ·.getId == ``halve_two) tactic
  logInfo m!"{quick[1][0][0][0]}"
