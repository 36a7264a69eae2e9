module

/-! What is spelled differently in Lean 4.33 and the later ones. The files in `Compat/` hold Mallet's uses of Lean's
internals, each as a shortcut with a fallback. -/

public section
namespace Mallet.Compat
open Lean

/-- From 4.35 on, `mvcgen` is deprecated for a tactic that is still experimental and works on other triples. -/
def mvcgen : String :=
  if version.minor < 35 then "mvcgen" else "set_option linter.deprecated.syntax false in mvcgen"

/-- From 4.35 on, a `Decidable` is this constructor of a `Bool` and a proof, in place of `isFalse` and `isTrue`. -/
def decidableIntro : Name := `Decidable.intro

set_option linter.unusedVariables false in
/-- The flag that lets `grind` split more. From 4.37 on, it ignores the `depth` of its splits, and limits the number of
its branches, by default to 1,024. -/
def moreSplits (depth : Nat) : String := by
  first
  | exact s!"(branches := {8 * ({} : Grind.Config).branches})"
  | exact s!"(splits := {depth})"

end Mallet.Compat
