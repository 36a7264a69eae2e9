module
public import Mallet.Search.Rule
import Lean.Meta.AppBuilder
import Lean.Util.FindExpr
import Mallet.Compat.Mathlib
import Mallet.Rules.Mathematics.Casts
import Mallet.Rules.Mathematics.Epsilons
import Mallet.Rules.Mathematics.Triggers
import Mallet.Rules.Squares
import Mallet.Rules.Terms
import Mallet.Script.Print
import Mallet.Unfinished

/-! What a person writes before `linarith`: the facts about the goal's terms, and the clearing of denominators. -/

namespace Mallet.Rules
open Lean Meta Search

/-- What everyone knows of Mathlib's common functions, by the function. Each with how many new atoms it may bring. -/
def commonFacts : List (Name × List (Name × Nat)) := [
  (`Real.sqrt, [(`Real.sq_sqrt, 0)]), (``HPow.hPow, [(`pow_succ, 0)]),
  (`abs, [(`abs_mul, 2), (`abs_div, 3), (`abs_pow, 2), (`abs_inv, 2)]),
  (``Max.max, [(`le_max_left, 0), (`le_max_right, 0)]), (``Min.min, [(`min_le_left, 0), (`min_le_right, 0)]),
  (`Int.floor, [(`Int.floor_le, 1), (`Int.lt_floor_add_one, 1)]),
  (`Int.ceil, [(`Int.le_ceil, 1), (`Int.ceil_lt_add_one, 1)]),
  (`Nat.floor, [(`Nat.floor_le, 1), (`Nat.lt_floor_add_one, 1)]),
  (`Nat.ceil, [(`Nat.le_ceil, 1), (`Nat.ceil_lt_add_one, 1)]),
  (`Dist.dist, [(`Real.dist_eq, 1), (`dist_comm, 1), (`dist_triangle, 0), (`dist_triangle_left, 0),
    (`dist_triangle_right, 0), (`dist_triangle4, 0)]),
  (`Norm.norm, [(`Real.norm_eq_abs, 1), (`norm_add_le, 2), (`norm_sub_le, 0), (`norm_sub_rev, 0), (`norm_smul, 2),
    (`norm_sub_norm_le, 0), (`norm_sub_le_norm_sub_add_norm_sub, 0)]),
  (`Real.exp, [(`Real.add_one_le_exp, 0)]), (`Real.log, [(`Real.log_le_sub_one_of_pos, 0)]),
  (`Real.sin, [(`Real.sin_sq_add_cos_sq, 1)])]

/-- Tuned: the most facts that one step states, and the most instances of one lemma or hypothesis. -/
def maxFacts : Nat := 18
def maxInstances : Nat := 4

/-- Rewrites the latest hypothesis by the equations that give the value of a term in it, as `linarith` will not. -/
def substituteInLatest : PrepareM Unit := atCurrent fun _ => do
  let some latest := (← hypotheses).back? | return
  let claim ← instantiateMVars latest.type
  let equations ← (← knownComparisons).filterM fun (id, { relation, type, left, right }) =>
    pure (relation == .eq && id != latest.fvarId && left.isApp && right.isFVar && left.occurs claim) <&&>
      notM (isNumeric type)
  if equations.isEmpty then return
  let names := ", ".intercalate (← equations.toList.mapM (printLocal ·.1))
  discard <| advance s!"rw [{names}] at {← printLocal latest.fvarId}"

/-- States those of `all` that bring the fewest new atoms. -/
def stateInstances (all : Array (Conditional × Nat)) (maxNew : Nat) : PrepareM Unit := do
  let maxNew := min maxNew (all[0]?.elim 0 (max 1 ·.2))
  let useful ← all.filterM fun (fact, new) => pure (decide (new ≤ maxNew)) <&&> atCurrent fun _ => do
    let sides? := comparison? (← inferType fact.proof).getForallBody
    return sides?.all fun { left, right, .. } => left != right
  for (fact, _) in useful.take maxInstances do
    if (← get).steps.size < maxFacts && (← stateFact fact) then substituteInLatest

/-- That a sum is no less than its term at the latest index, if no term is negative. -/
def stateSummand (sum : Expr) : PrepareM Unit := atCurrent fun _ => do
  let #[index, _, _, range, summand] := sum.getAppArgs | return
  let some point := (← locals).findRev? fun decl => decl.type == index && !range.containsFVar decl.fvarId | return
  let (some text, some law) := (← printTerm? summand, ← cite? `Finset.single_le_sum) | return
  let bySign (tactic : String) := s!"exact {law.text} (f := {text}) (fun _ _ => by {tactic}) (by simp [*])"
  discard <| stateClaim (← mkLE (summand.beta #[point.toExpr]) sum) [bySign "positivity", bySign "simp [*]"]

/-- The signs of atoms that `positivity` can tell, and then the common facts about them. `seen` have had their turn. -/
def stateCommonFacts (seen : Array Expr) : PrepareM (Array Expr) := atCurrent fun goal => do
  let fresh := (← numericAtomsOf goal).filter (!seen.contains ·.1)
  let isLinear := (← nonlinearFactors goal).isEmpty && (← termsOf goal).all (divisorOf? · |>.isNone)
  for (atom, type) in fresh do
    -- `grind` knows all that matters of these in a linear goal.
    if isLinear && [`abs, ``Max.max, ``Min.min].any atom.isAppOf then continue
    if type.isConstOf ``Nat && !atom.isAppOf ``HPow.hPow || !atom.getAppFn.isConst then continue
    if atom.isAppOf `Finset.sum && !type.isConstOf ``Nat then stateSummand atom
    let zero ← mkNumeral type 0
    discard <| [← mkLT zero atom, ← mkLE zero atom].anyM (stateClaim · ["positivity"])
  for (function, facts) in commonFacts do
    unless fresh.any (·.1.isAppOf function) do continue
    for (name, maxNew) in facts do
      let some name := Compat.Mathlib.current? (← getEnv) name | continue
      stateInstances (← atCurrent fun goal => do instancesAt (freshConstant name) (← atomsOf goal) function) maxNew
  return seen ++ fresh.map (·.1)

/-- Tuned: how many new atoms an instance of a hypothesis may bring, and one of a premise. -/
def newByHypothesis : Nat := 4
def newByPremise : Nat := 1

def stateEstimates : PrepareM Unit := do
  if ← atCurrent fun goal => return mentions (← targetOf goal) [``Function.comp] then
    discard <| advance "simp only [Function.comp_apply]"
  if ← atCurrent fun goal => return ((← targetOf goal).find? isCompoundCast).isSome then discard <| advance "push_cast"
  liftHypotheses
  let seen ← stateCommonFacts #[]
  atCurrent fun goal => do
    let atoms ← atomsOf goal
    for decl in (← hypotheses).reverse do
      let found ← instancesAt (pure decl.toExpr) atoms
      let found ← if !found.isEmpty then pure found else instancesAt (pure decl.toExpr) atoms none beyondThresholds?
      stateInstances found newByHypothesis
  discard <| stateCommonFacts seen

/-- `field_simp`, once the signs of the denominators are known: everywhere, and then in the target alone. -/
def clearDenominators : PrepareM (Array Proposal) := atCurrent fun goal => do
  let divisorsIn (claim : Expr) : MetaM (Array Expr) := do
    ((← subtermsOf #[claim]).filterMap divisorOf?).filterM fun divisor => do
      isInstanceOf (← inferType divisor) `GroupWithZero
  let places ← (← knownComparisons).filterMapM fun (id, _) => do
    let divisors ← divisorsIn (← instantiateMVars (← id.getType))
    return guard (!divisors.isEmpty) *> some (← printLocal id, divisors)
  let own ← divisorsIn (← targetOf goal)
  let divisors := (places.flatMap (·.2) ++ own).toList.eraseDups
  if divisors.isEmpty then return #[]
  for divisor in divisors do
    let zero ← mkNumeral (← inferType divisor) 0
    let signs ← #[mkLT zero divisor, mkAppM ``Ne #[divisor, zero]].filterMapM (quietly? ·)
    discard <| signs.anyM (stateClaim ·)
  let inTarget ← if own.isEmpty then pure #[]
    else prepared (trait "clears denominators") #[{ head := "field_simp" }]
  if places.isEmpty then return inTarget
  let tail := " ".intercalate ("at" :: (places.map (·.1)).toList ++ if own.isEmpty then [] else ["⊢"])
  return (← prepared (trait "clears denominators" ++ trait "in a hypothesis") #[{ head := "field_simp", tail }]) ++
    inTarget

/-- The facts from the hypotheses and the common ones; and the same with the denominators cleared. -/
def estimating : Proposer := fun context goal => do
  unless ← isAboutNumbers goal do return #[]
  preparing context goal do
    stateEstimates
    let plain ← atCurrent fun stated => do prepared (trait "has casts" ((← termsOf stated).any (castOf? · |>.isSome)))
    if plain.isEmpty || !(← canParse "field_simp") then return plain
    return plain ++ (← clearDenominators).take 1

def estimatingWithPremises (count : Nat) : Proposer := fun context goal => do
  unless ← isAboutNumbers goal do return #[]
  let atoms ← atomsOf goal
  let premises ← (← context.premises count).filterM fun name =>
    return (comparison? (← getConstVal name).type.getForallBody).any (·.isOrder)
  preparing context goal do
    for name in premises do stateInstances (← instancesAt (freshConstant name) atoms) newByPremise
    prepared

public def estimateRules : Array Rule := #[
  { id := "estimate", name := "arithmetic", needs? := "linarith", action := .step estimating },
  { id := "estimate", source := "premises", name := "arithmetic", needs? := "linarith", usesPremises := true
    action := .step (estimatingWithPremises 16) },
  { id := "estimate", source := "denominators", name := "arithmetic", needs? := "field_simp"
    applies := (·.target != .forall), action := .step (preparing · · clearDenominators) }]

end Mallet.Rules
