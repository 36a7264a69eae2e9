module
public import Lean.Environment
import all Lean.LibrarySuggestions.SymbolFrequency
import Lean.Util.FindExpr

/-! What differs between Lean 4.33 and the later ones. -/

namespace Mallet.Compat
open Lean

/-- Reads the statements of the modules from `home` on, until `enough` theorems have spoken of `name`. -/
public def countMentions (env : Environment) (name : Name) (home : ModuleIdx) (enough : Nat) : Nat := Id.run do
  let mut count := 0
  for module in env.header.moduleData.extract home.toNat do
    for info in module.constants do
      -- To a `module`, an imported theorem looks like an axiom.
      if (info matches .thmInfo _ | .axiomInfo _) && !info.name.isInternalDetail then
        if (info.type.find? (·.isConstOf name)).isSome then count := count + 1
        if count ≥ enough then return count
  return count

set_option linter.unusedVariables false in
/-- How many imported theorems speak of `name`, counted at least as far as `enough`. Up to 4.34, each module stores its
counts. Lean's `symbolFrequency` merges those of all modules, or later on reads every statement, which takes seconds. -/
public def mentions (env : Environment) (name : Name) (home : ModuleIdx) (enough : Nat) : Nat := by
  first
  | exact (LibrarySuggestions.symbolFrequencyExt.getState env (asyncMode := .local)).foldl (start := home.toNat)
      (fun sum maps => maps.foldl (· + ·.getD name 0) sum) 0
  | exact countMentions env name home enough

/-- From 4.35 on, `mvcgen` is deprecated for a tactic that is still experimental and works on other triples. -/
public def mvcgen : String :=
  if version.minor < 35 then "mvcgen" else "set_option linter.deprecated.syntax false in mvcgen"

/-- From 4.35 on, a `Decidable` is this constructor of a `Bool` and a proof, in place of `isFalse` and `isTrue`. -/
public def decidableIntro : Name := `Decidable.intro

end Mallet.Compat
