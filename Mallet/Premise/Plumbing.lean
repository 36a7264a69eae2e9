module
public import Lean.Environment
import Lean.AuxRecursor
import Lean.Util.FoldConsts
import Mallet.Premise.Fact

/-! The lemmas that only tactics and generated code cite. Finished proofs are full of them, so a selector that learns
from proofs ranks them high, but no script gains by naming one. -/

namespace Mallet.Premise
open Lean

/-- The lemmas from which `simp`'s procedures, `omega`, `grind` and Mathlib's tactics build their certificates. -/
def certificateSpaces : List Name := [`Nat.ToInt, `Int.Nonneg, `Nat.Simproc, `Nat.Linear, `Int.Linear, `Mathlib.Meta]

/-- By their last components. -/
def helpers : List String :=
  ["noConfusion_of_Nat", "dvd_eq_true_of_mod_eq_zero", "dvd_eq_false_of_mod_ne_zero", "hinj", "mutual_induct",
    "mutual_induct_unfolding", "fixpoint_induct", "mutual_fixpoint_induct"]

/-- Whether `name` is one of the functions through which Lean compiles `match` and recursion on a type. -/
def isScaffolding (env : Environment) : Name → Bool
  | name@(.str _ last) =>
    ["ctorIdx", "toCtorIdx", "ctorElimType", "noConfusionType", "enumToBitVec"].contains last ||
      (["below", "brecOn"].any (last.startsWith ·) && isAuxRecursor env name)
  | _ => false

public def isPlumbing (env : Environment) (name : Name) : Bool :=
  let userName := privateToUserName name
  isAuxiliary env name || certificateSpaces.any (·.isPrefixOf userName) ||
    (if let .str _ last := userName then helpers.contains last || last.startsWith "hcongr_" else false) ||
    (env.findConstVal? name).any (·.type.getUsedConstants.any (isScaffolding env))

end Mallet.Premise
