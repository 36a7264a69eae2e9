module
public import Lean.Environment
import Lean.Linter.Deprecated
import Lean.Parser.Extension

/-! All that the rules take from Mathlib, which is no dependency, so that no compiler checks these names.
`mallet doctor` checks them against the user's Mathlib, and `tests/test_mathlib_names.py` against the rules. -/

public section
namespace Mallet.Compat.Mathlib
open Lean

/-- Classes, types and functions, by which rules recognise a goal. -/
def definitions : Array Name := #[
  `AddCommMonoid, `CommMonoid, `CommRing, `CommSemiring, `Group, `GroupWithZero, `Ideal, `IsStrictOrderedRing,
  `NonUnitalNonAssocSemiring, `Units.val, `DFunLike.coe, `SetLike.coe, `CategoryTheory.CategoryStruct.comp, `Quiver.Hom,
  `OrderDual, `SemilatticeSup, `Top.top, `WithBot.some, `WithTop.some, `abs, `NPow.npow,
  `Disjoint, `Encodable, `Finite, `Fintype, `Nontrivial, `Set, `setOf, `Finset.prod, `Finset.range, `Finset.sum,
  `Real, `NNReal, `Rat.cast, `NNReal.toReal, `ENNReal.ofNNReal, `Complex.ofReal, `Int.ceil, `Int.floor, `Nat.ceil,
  `Nat.floor, `Real.exp, `Real.log, `Real.sin, `Real.sqrt, `Dist.dist, `Norm.norm, `MetricSpace,
  `Filter, `Filter.Eventually, `Filter.EventuallyEq, `Filter.EventuallyLE, `Filter.Tendsto, `Filter.atTop, `nhds,
  `nhdsWithin, `IsClosed, `IsOpen, `MeasurableSet, `MeasureTheory.NullMeasurableSet]

def algebra : Array Name := #[
  `add_comm, `add_mul, `div_eq_mul_inv, `inv_inv, `inv_mul_cancel, `inv_mul_cancel_left, `inv_one, `mul_add, `mul_assoc,
  `mul_comm, `mul_inv_cancel, `mul_inv_cancel_left, `mul_inv_rev, `mul_neg, `mul_one, `mul_sub, `neg_mul, `one_mul,
  `pow_succ, `pow_zero, `sub_mul,
  `add_smul, `mul_smul, `neg_smul, `one_smul, `smul_add, `smul_neg, `smul_sub, `sub_smul,
  `DFunLike.congr_fun, `map_add, `map_inv, `map_mul, `map_neg, `map_ofNat, `map_one, `map_pow, `map_smul, `map_sub,
  `map_zero, `Dvd.dvd.mul_left, `dvd_add, `dvd_refl, `dvd_sub,
  `AddMemClass.add_mem, `Ideal.mul_mem_left, `InvMemClass.inv_mem, `MulMemClass.mul_mem, `sub_mem, `zsmul_mem]

def sets : Array Name := #[
  `Set.inter_comm, `Set.setOf_and, `Set.setOf_or, `Set.union_comm, `Finset.inter_comm, `Finset.union_comm,
  `Finset.mul_sum, `Finset.prod_range_succ, `Finset.single_le_sum, `Finset.sum_add_distrib, `Finset.sum_mul,
  `Finset.sum_range_succ, `Finset.sum_sub_distrib,
  `Classical.decEq, `Classical.inhabited_of_nonempty', `Encodable.ofCountable, `Fintype.ofFinite, `finite_or_infinite,
  `isEmpty_or_nonempty, `subsingleton_or_nontrivial]

/-- Equality, inclusion and disjointness, by members. -/
def byMembers : Array Name := #[
  `Set.ext_iff, `Set.subset_def, `Set.disjoint_left, `Finset.ext_iff, `Finset.subset_iff, `Finset.disjoint_left,
  `SetLike.ext_iff, `SetLike.le_def, `Filter.ext_iff, `Filter.le_def]

def inequalities : Array Name := #[
  `LT.lt.le, `inf_comm, `sup_comm, `le_max_left, `le_max_right, `max_cases, `min_cases, `min_le_left, `min_le_right,
  `mul_nonneg, `sq_nonneg, `sub_nonneg_of_le, `abs_cases, `abs_div, `abs_inv, `abs_mul, `abs_pow,
  `Int.ceil_lt_add_one, `Int.floor_le, `Int.le_ceil, `Int.lt_floor_add_one, `Nat.ceil_lt_add_one, `Nat.floor_le,
  `Nat.le_ceil, `Nat.lt_floor_add_one,
  `Real.add_one_le_exp, `Real.le_sqrt_of_sq_le, `Real.log_le_sub_one_of_pos, `Real.lt_sqrt_of_sq_lt,
  `Real.sin_sq_add_cos_sq, `Real.sq_sqrt, `Real.sqrt_eq_iff_eq_sq, `Real.sqrt_le_left, `Real.sqrt_lt',
  `Real.dist_eq, `dist_comm, `dist_le_zero, `dist_triangle, `dist_triangle4, `dist_triangle_left,
  `dist_triangle_right, `Real.norm_eq_abs, `norm_add_le, `norm_smul, `norm_sub_le, `norm_sub_le_norm_sub_add_norm_sub,
  `norm_sub_norm_le, `norm_sub_rev]

def topology : Array Name := #[
  `IsClosed.inter, `IsClosed.union, `IsOpen.inter, `IsOpen.union, `isClosed_eq, `isClosed_le, `isOpen_lt,
  `isOpen_ne_fun, `Continuous.tendsto, `ContinuousAt.tendsto, `Filter.Tendsto.comp, `Filter.eventually_gt_atTop,
  `self_mem_nhdsWithin, `Metric.cauchySeq_iff, `Metric.continuousAt_iff, `Metric.mem_closure_iff, `Metric.tendsto_atTop,
  `Metric.tendsto_nhds, `Metric.tendsto_nhds_nhds, `Metric.uniformContinuous_iff]

/-- The limits that everyone knows. -/
def knownLimits : Array Name := #[
  `tendsto_const_nhds, `tendsto_one_div_add_atTop_nhds_zero_nat, `tendsto_const_div_atTop_nhds_zero_nat,
  `tendsto_inv_atTop_nhds_zero_nat, `tendsto_inv_atTop_zero, `tendsto_pow_atTop_nhds_zero_of_lt_one,
  `tendsto_pow_atTop_atTop_of_one_lt, `tendsto_natCast_atTop_atTop, `Filter.tendsto_add_atTop_nat,
  `Filter.tendsto_pow_atTop, `Filter.tendsto_id]

/-- The limits of the operations, those with a constant first. A difference unfolds to a sum, and a quotient to a
product, so each comes before that. -/
def limitLaws : Array Name :=
  #["const_sub", "sub_const", "const_add", "add_const", "div_const", "const_mul", "mul_const", "const_smul", "sub",
    "add", "div", "mul", "neg", "pow", "inv₀", "smul", "abs", "sqrt", "norm", "max", "min", "dist", "div_atTop",
    "const_div_atTop", "const_mul_atTop", "atTop_mul_const", "atTop_div_const", "atTop_add_atTop", "atTop_add",
    "add_atTop", "atTop_mul_atTop₀"].map (Name.str `Filter.Tendsto)

/-- Functions that some tactic computes, each with the most bits that its last argument may have. -/
def computed : List (Name × Float) := [
  (`Nat.factorial, 13), (`Nat.ascFactorial, 13), (`Nat.descFactorial, 13), (`Nat.choose, 13), (`Nat.fib, 17),
  (`Int.testBit, 17), (`Nat.Prime, 40), (`Nat.minFac, 40)]

def constants : Array Name :=
  #[definitions, algebra, sets, byMembers, inequalities, topology, knownLimits, limitLaws,
    computed.toArray.map (·.1)].flatten

/-- A use of each tactic, with its name first. -/
def tactics : Array String := #[
  "abel", "aesop", "bound", "cat_disch", "choose f h using k", "convert x using 1", "field_simp",
  "filter_upwards [h] with x", "fin_cases x", "finiteness", "fun_prop (disch := grind)", "gcongr 1", "group",
  "grw [h]", "interval_cases x", "linarith", "linear_combination (norm := abel) h", "measurability", "module",
  "nlinarith [h]", "noncomm_ring", "norm_num", "order", "positivity", "ring", "ring_nf at h", "tauto"]

/-- The names above that a later Mathlib has changed, each with its new one. A rule finds the new name of a lemma
through its deprecated alias too, but Mathlib deletes those after some months. -/
def renamed : List (Name × Name) :=
  [(`setOf, `Set.ofPred), (`Set.setOf_and, `Set.ofPred_and), (`Set.setOf_or, `Set.ofPred_or)]

/-- What a goal may call `name`. -/
def spellings (name : Name) : List Name := (renamed.lookup name).toList ++ [name]

/-- What `env` calls `name`, if it has it. -/
def current? (env : Environment) (name : Name) : Option Name := do
  let found ← (spellings name).find? env.contains
  return ((Linter.getDeprecatedNewName env found).filter env.contains).getD found

/-- Those of `names` that the file imports, under their current names. -/
def available {m : Type → Type} [Monad m] [MonadEnv m] (names : Array Name) : m (Array Name) :=
  return names.filterMap (current? (← getEnv))

/-- The constants and tactics that `env` lacks, or has only under a deprecated name that `renamed` does not list. -/
def lackedBy (env : Environment) : Array String :=
  let ofConstants := constants.filterMap fun name =>
    match (spellings name).find? env.contains with
    | none => some name.toString
    | some found => guard (Linter.isDeprecated env found) *> some s!"{found} (deprecated)"
  let ofTactics := tactics.filter fun use => !(Parser.runParserCategory env `tactic use).isOk
  ofConstants ++ ofTactics.map (s!"the tactic {·.takeWhile (· != ' ')}")

end Mallet.Compat.Mathlib
