module
public import Mallet.Search.Rule
import Lean.Meta.AppBuilder
import Lean.Meta.Tactic.Clear
import Lean.Util.ForEachExpr
public import Mallet.Rules.Mathematics.Preparation
import Mallet.Compat.Mathlib
import Mallet.Rules.Terms
import Mallet.Script.Print

/-! Arguments with ε: a hypothesis is used at a small number, and a witness is built from what is at hand. -/

namespace Mallet.Rules
open Lean Meta Search

/-- Whether `claim` says that the variable just bound is positive. -/
def saysPositive (claim : Expr) : Bool :=
  (comparison? claim).any fun it => it.relation == .lt && it.left.nat? == some 0 && it.right == .bvar 0

/-- The type of ε, if `claim` starts with `∀ ε > 0`. -/
def epsilonType? (claim : Expr) : MetaM (Option Expr) := do
  let .forallE _ type (.forallE _ bound _ _) _ ← whnfD claim | return none
  return guard (saysPositive bound && !isDiscrete type) *> some type

/-- These say with ε what a hypothesis says with filters. Of those that fit, the first is taken. -/
def epsilonForms (isEventual : Bool) : List Name :=
  (if isEventual then [] else [`Metric.tendsto_atTop, `Metric.continuousAt_iff, `Metric.tendsto_nhds_nhds]) ++
    [`Metric.tendsto_nhds, `Metric.cauchySeq_iff, `Metric.uniformContinuous_iff, `Metric.mem_closure_iff]

structure Source where
  hypothesis : FVarId
  /-- Of the hypothesis, in a form that starts with `∀ ε > 0`. -/
  proof : Expr
  type : Expr

def sourcesOf (goal : MVarId) : MetaM (Array Source) := do
  let target ← targetOf goal
  let isMetric := mentions target [``LT.lt, ``LE.le, ``GT.gt, ``GE.ge, ``Ne]
  (← hypotheses).filterMapM fun decl => do
    let claim ← instantiateMVars decl.type
    let restated (name : Name) : MetaM (Option Expr) := Option.join <$> quietly? do
      let some { type, .. } := (← getEnv).findConstVal? name | return none
      unless isMetric && claim.isAppOf (type.getForallBody.getArg! 0).getAppFn.constName do return none
      let law ← mkConstWithFreshMVarLevels name
      let (holes, kinds, conclusion) ← forallMetaTelescope (← inferType law)
      for hole in holes, kind in kinds do
        unless kind.isInstImplicit do continue
        -- The types decide the instances, and the hypothesis decides the types.
        discard <| (conclusion.getArg! 0).getAppArgs.zip claim.getAppArgs |>.take 2 |>.mapM (isDefEq.uncurry ·)
        hole.mvarId!.assign (← synthInstance (← inferType hole))
      unless ← unifies .instances (conclusion.getArg! 0) claim do return none
      mkAppM ``Iff.mp #[← instantiateMVars (mkAppN law holes), decl.toExpr]
    let forms ← Compat.Mathlib.available (epsilonForms (target.isAppOf `Filter.Eventually)).toArray
    let proof := (← forms.findSomeM? restated).getD decl.toExpr
    return (← epsilonType? (← inferType proof)).map ({ hypothesis := decl.fvarId, proof, type := · })

/-- The comparisons anywhere in `term`, under binders too. -/
public partial def comparisonsIn (term : Expr) : List Comparison :=
  if let some comparison := comparison? term then [comparison] else
    match term with
    | .app function argument => comparisonsIn argument ++ comparisonsIn function
    | .forallE _ domain body _ | .lam _ domain body _ => comparisonsIn body ++ comparisonsIn domain
    | .mdata _ inner => comparisonsIn inner
    | _ => []

def divided (term : Expr) (divisor : Nat) : MetaM Expr := do
  mkAppM ``HDiv.hDiv #[term, ← mkNumeral (← inferType term) divisor]

/-- What the hypotheses say is positive, the latest first: `p` from `0 < p`, and `b - a` from `a < b`. -/
def positivesOf (type : Expr) : MetaM (Array Expr) := do
  (← knownComparisons).filterMapM fun (_, { relation, type := its, left, right }) => do
    if its != type then return none
    let gap := if left.nat? == some 0 then pure right else mkSub right left
    match relation with
    | .lt => quietly? gap
    | .ne => quietly? do mkAppM `abs #[← if right.nat? == some 0 then pure left else mkSub left right]
    | _ => return none

/-- The closed factors of the target's products with a bound variable, by which a bound may have to be divided. -/
def scalesOf (target type : Expr) : MetaM (Array Expr) := do
  let found ← IO.mkRef (#[] : Array Expr)
  target.forEach fun term => do
    let_expr HMul.hMul its _ _ _ left right := term | return
    if its == type && term.hasLooseBVars then found.modify (· ++ #[left, right].filter (!·.hasLooseBVars))
  (← found.get).toList.eraseDups.toArray.mapM fun scale => do
    let isPositive := scale.nat?.isSome || (← positivesOf type).contains scale
    if isPositive then pure scale else mkAdd (← mkAppM `abs #[scale]) (← mkNumeral type 1)

/-- Small positive numbers, the likeliest first. A smaller one seldom does harm, so `parts` come before wholes. -/
def smallNumbers (target type : Expr) (parts : Nat := 2) : MetaM (Array Expr) := do
  let positives := (← positivesOf type).take 3
  let scales ← scalesOf target type
  let (numerals, others) := scales.partition (·.nat?.isSome)
  let parts := parts * (numerals.filterMap (·.nat?)).foldl max 1
  let scaled ← (positives.take 1).flatMapM fun positive => others.mapM (mkAppM ``HDiv.hDiv #[positive, ·])
  let halves ← positives.mapM (divided · parts)
  let one ← mkNumeral type 1
  let all := scaled ++ halves.take 1 ++ (← (positives.take 1).mapM (divided · (2 * parts))) ++ #[one] ++
    halves.drop 1 ++ positives.take 1 ++ #[← divided one 2]
  return all.toList.eraseDups.toArray

/-- The tactic that shows one of the small numbers to be positive. -/
def whyPositive (number : Expr) : String :=
  let isLinear := !mentions number [`abs, ``Min.min] && (number.find? (divisorOf? · |>.isSome)).isNone
  if isLinear && mentions number [``HSub.hSub] then "linarith" else "positivity"

def usingEpsilons : Proposer := fun context goal => do
  let sources ← sourcesOf goal
  let some type := sources[0]?.map Source.type | return #[]
  let target ← targetOf goal
  preparing context goal do
    -- The gap by which an inequality fails is an ε.
    if (comparison? target).isSome && (← positivesOf type).isEmpty then
      discard <| advance s!"by_contra {← freshName `h}"
    let (start, state) := (← get, ← saveState (m := MetaM))
    let numbers ← atCurrent fun _ => smallNumbers target type (max 2 sources.size)
    let plain := (← atCurrent fun _ => positivesOf type).take 1
    let singles := if sources.size > 1 then sources.flatMap fun source => plain.map (#[source], ·) else #[]
    let all := numbers.map (sources, ·)
    (all.take 1 ++ singles ++ (all.drop 1).take 4).flatMapM fun (used, number) => do
      state.restore; set start
      for source in used do
        let some applied ← atCurrent fun _ => quietly? (mkAppM' source.proof #[number]) | return #[]
        unless ← stateFact { proof := applied, conditions := 1 } (fun _ => pure (whyPositive number)) do return #[]
      let names ← used.mapM (·.hypothesis.getUserName)
      let narrow (_ : Nat) (goal : MVarId) : MetaM MVarId := do
        goal.tryClearMany ((names.filterMap (← getLCtx).findFromUserName?).map (·.fvarId))
      return (← prepared (trait "all at once" (used.size == sources.size))).map ({ · with narrow })

/-- The locals of `type` from which on, or within which, some hypothesis holds. -/
def thresholdsOf (type : Expr) : MetaM (Array Expr) := do
  let claims ← (← hypotheses).mapM (instantiateMVars ·.type)
  let bounds := (claims.filter (·.isForall)).toList.flatMap fun claim =>
    (comparisonsIn claim).filter (·.isOrder) |>.flatMap fun { left, right, .. } =>
      if left.hasLooseBVars then [right] else [left]
  let own := ((← locals).filter fun decl => decl.type == type).map (·.toExpr)
  return if own.any bounds.contains || !isDiscrete type then own.filter bounds.contains else own

def joined (operation : Name) (terms : Array Expr) : MetaM (Array Expr) := do
  let first :: rest@(_ :: _) := (terms.drop (terms.size - 3)).toList | return #[]
  Option.toArray <$> quietly? (rest.foldlM (mkAppM operation #[·, ·]) first)

/-- The number from which on all the hypotheses hold that hold from some number on. -/
public def beyondThresholds? (type : Expr) : MetaM (Option Expr) := do
  unless isDiscrete type && (← hypotheses).any (·.type.getForallArity > 1) do return none
  let thresholds ← thresholdsOf type
  return (← joined ``Max.max thresholds)[0]? <|> thresholds.back?

/-- For `∃ δ > 0, …`: the least of the radii at hand, such as `min δ₁ δ₂`, or a small number, such as `ε / 3`. -/
def smallWitnesses (claim type : Expr) : MetaM (Array Expr) := do
  let small ← smallNumbers claim type
  let radii := (← thresholdsOf type).filter (← positivesOf type).contains
  let capped ← (small.take 2).mapM fun number => do mkAppM ``Min.min #[← mkNumeral type 1, number]
  return (← joined ``Min.min radii) ++ radii.reverse.take 1 ++ small.take 4 ++ capped

/-- The middle between two bounds; or what lies beyond the thresholds at hand, such as `max N₁ N₂`. -/
def largeWitnesses (claim type : Expr) : MetaM (Array Expr) := do
  let thresholds ← thresholdsOf type
  let bounds := (comparisonsIn claim).flatMap fun { type := its, left, right, .. } =>
    if its == type && (left == .bvar 0 || right == .bvar 0) then [left, right].filter (!·.hasLooseBVars) else []
  let middle? ← quietly? do
    let [low, high] := bounds | failure
    divided (← mkAdd low high) 2
  let largest ← joined ``Max.max (thresholds ++ bounds.filter (!thresholds.contains ·))
  let latest := if (← hypotheses).any (·.type.isForall) then thresholds.reverse.take 1 else #[]
  let beyond ← ((largest ++ thresholds.reverse).take 1).filterMapM fun term => quietly? do
    mkAdd term (← mkNumeral type 1)
  return middle?.toArray ++ largest ++ latest ++ (← joined ``HAdd.hAdd thresholds) ++ beyond

def buildingWitness : Proposer := fun _ goal => do
  let_expr Exists type claim := (← whnfD (← targetOf goal)) | return #[]
  unless claim.isLambda && (← isInstanceOf type `SemilatticeSup) do return #[]
  let parts := conjunctsOf claim.bindingBody!
  let isSmall := parts.length > 1 && !isDiscrete type && saysPositive parts[0]!
  let traits := trait "an ε is unused" (!(← sourcesOf goal).isEmpty) ++ trait "a small number" isSmall
  let witnesses ← (if isSmall then smallWitnesses else largeWitnesses) claim type
  witnesses.toList.eraseDups.toArray.filterMapM fun witness => do
    let some text ← printTerm? witness | return none
    unless isSmall do return some (.of s!"refine ⟨{text}, ?_⟩" traits)
    return some (.of s!"refine ⟨{text}, by {whyPositive witness}, ?_⟩" traits)

public def epsilonRules : Array Rule := #[
  { id := "epsilon", name := "ε arguments", needs? := "positivity"
    applies := fun shape => shape.hasHypotheses && shape.target != .forall, action := .step usingEpsilons },
  { id := "witness", source := "thresholds", name := "witnesses", needs? := "positivity"
    applies := (·.target matches .exists | .other), action := .step buildingWitness }]

end Mallet.Rules
