module
public import Mallet.Search.Rule
import Lean.Util.FindExpr
import Mallet.Compat.Mathlib
import Mallet.Rules.Closers
import Mallet.Rules.Comparisons
import Mallet.Rules.Polynomial
import Mallet.Rules.Terms
import Mallet.Script.Print

/-! Normal forms in rings, groups, modules and categories. -/

namespace Mallet.Rules
open Lean Meta Search

def operations : List Name := [``HAdd.hAdd, ``HSub.hSub, ``HMul.hMul, ``HDiv.hDiv, ``HPow.hPow, ``Neg.neg, ``Inv.inv]

/-- The tactic that decides the identities of the target's structure. -/
def deciding : Proposer := fun context goal => do
  let target ← targetOf goal
  let some (type, left, right) := target.eq? | return #[]
  unless mentions target (``HSMul.hSMul :: operations) do return #[]
  let structures := [(`CommSemiring, #["ring"]), (`NonUnitalNonAssocSemiring, #["noncomm_ring", "abel"]),
    (`Group, #["group"]), (`AddCommMonoid, #["abel"])]
  let own := ((← structures.findM? (isInstanceOf type ·.1)).map (·.2)).getD #[]
  let heads := own ++ if mentions target [``HSMul.hSMul] then #["module"] else #[]
  let traits := trait "certain" (Polynomial.difference left right #[]).1.isEmpty
  return (← imported context (heads.map ({ head := · }))).map (·.with traits)

/-- Lemmas that bring a goal to a form that those tactics can read, each set with the constants that call for it. -/
def expansions : List (List Name × Array Name) := [
  ([`DFunLike.coe], #[`map_add, `map_sub, `map_mul, `map_pow, `map_neg, `map_inv, `map_smul, `map_one, `map_zero,
    `map_ofNat]),
  ([``HSMul.hSMul], #[`smul_add, `smul_sub, `add_smul, `sub_smul, `smul_neg, `neg_smul, `mul_smul, `one_smul]),
  ([`Finset.sum], #[`Finset.sum_add_distrib, `Finset.sum_sub_distrib, `Finset.mul_sum, `Finset.sum_mul])]

def distribution : Array Name :=
  #[`mul_add, `add_mul, `mul_sub, `sub_mul, `mul_assoc, `mul_one, `one_mul, `pow_succ, `pow_zero, `mul_neg, `neg_mul]

/-- `at h ⊢`, for the hypotheses that pass the test. -/
def placesWhere (test : Expr → Bool) (goal : MVarId) : MetaM (Option String) := do
  let places ← (← hypotheses).filterM (test <$> instantiateMVars ·.type)
  let inTarget := test (← targetOf goal)
  if places.isEmpty then return guard inTarget *> some ""
  return " ".intercalate ("at" :: (← places.toList.mapM (printLocal ·.fvarId)) ++ if inTarget then ["⊢"] else [])

def simpOnly (names : Array Name) (tail := "") : MetaM Step := do
  return { head := "simp", keyword := "only", citations := ← citeAll (← Compat.Mathlib.available names), tail }

def expanding : Proposer := fun _ goal => do
  let target ← targetOf goal
  unless mentions target operations do return #[]
  let expanded ← (expansions.filter (mentions target ·.1)).toArray.mapM fun (_, names) => .ofStep <$> simpOnly names
  let factored ← if mentions target [`Finset.sum] then
    pure #[{ steps := #[{ ← simpOnly #[] with citations := ← citeAll #[`Finset.sum_mul, `Finset.mul_sum] "← " }]
             traits := trait "factors" ++
               trait "uses a hypothesis" ((← hypotheses).any (mentions ·.type [`Finset.sum])) }]
    else pure #[]
  let expanded := factored ++ expanded
  let some (type, _, _) := target.eq? | return expanded
  if !mentions target [``HMul.hMul] || (← isInstanceOf type `CommMonoid) then return expanded
  let places ← #[pure (some ""), placesWhere (mentions · [``HMul.hMul]) goal].filterMapM id
  return expanded ++ (← places.toList.eraseDups.toArray.mapM fun tail => .ofStep <$> simpOnly distribution tail)

/-- Casts pushed to the leaves, and pulled to the top. -/
def recasting : Proposer := fun _ goal => do
  let inward? ← placesWhere (fun claim => (claim.find? isCompoundCast).isSome) goal
  let casts := [``Nat.cast, ``Int.cast, `Rat.cast, `NNReal.toReal, `ENNReal.ofNNReal, `Complex.ofReal]
  let outward? ← placesWhere (mentions · casts) goal
  return (inward?.map fun tail => { steps := #[{ head := "push_cast", tail }], traits := trait "inward" }).toArray ++
    (outward?.map fun tail => { steps := #[{ head := "norm_cast", tail }] }).toArray

/-- `ring_nf`, which also reaches the arguments of functions. -/
def normalising : Proposer := fun _ goal => do
  let hidesArithmetic (claim : Expr) := Option.isSome <| claim.find? fun term =>
    isAtom term && (comparison? term).isNone && term.getAppArgs.any fun argument =>
      argument.isApp && !isAtom argument && argument.int?.isNone
  unless hidesArithmetic (← targetOf goal) do return #[]
  let everywhere := (← placesWhere (fun claim => !claim.isForall && hidesArithmetic claim) goal).getD ""
  return distinct #[.ofStep { head := "ring_nf", tail := everywhere }, .of "ring_nf"]

/-- `simp` with equations between morphisms, in the form that also applies inside a longer composite. -/
def reassociating : Proposer := fun context goal => do
  unless mentions (← targetOf goal) [`CategoryTheory.CategoryStruct.comp] do return #[]
  let equations := (← knownComparisons).filter fun (_, { relation, type, .. }) =>
    relation == .eq && type.isAppOf `Quiver.Hom
  let names ← equations.mapM (printLocal ·.1)
  let step ← simpStep context "simp" (context.definitions .own)
  let rewriting (arrow : String) : Step := { step with citations := step.citations ++ names.flatMap fun name =>
    #[s!"{arrow}{name}", s!"{arrow}reassoc_of% {name}"].map ({ text := ·, name := .anonymous }) }
  return (if names.isEmpty then #[] else #["", "← "].map (.ofStep <| rewriting ·)).push
    (.of "cat_disch" (trait "says cat_disch"))

def isStated (shape : Shape) : Bool := !shape.target matches .forall | .data

public def algebraRules : Array Rule := #[
  { id := "ring", name := "arithmetic", needs? := "abel", applies := (·.target == .equation)
    action := .finish deciding },
  { id := "ring", source := "expanded", name := "rewriting", needs? := "abel", applies := isStated
    action := .step expanding },
  { id := "ring", source := "casts", name := "casts", applies := isStated, action := .step recasting },
  { id := "ring", source := "normal form", name := "arithmetic", needs? := "ring_nf", applies := isStated
    action := .step normalising },
  { id := "ring", source := "category", name := "simp", needs? := "cat_disch", applies := (·.target == .equation)
    action := .finish reassociating }]

end Mallet.Rules
