module
public import Lean.Meta.Basic
import Lean.Meta.Tactic.Cbv.Main
import Mallet.Compat.Shortcut

/-! The evaluator behind the tactic `cbv`. -/

namespace Mallet.Compat
open Lean Meta

initialize evaluator? : Option (Expr → MetaM Expr) ←
  shortcut% "counterexamples with well-founded recursion" fun term => do
    let .step _ proof .. ← Tactic.Cbv.cbvEntry term | failure
    return proof

/-- A proof that `term` equals its value. The fallback always fails. -/
public def evaluateByEquations (term : Expr) : MetaM Expr := evaluator?.elim failure (· term)

end Mallet.Compat
