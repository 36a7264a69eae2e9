module
public import Mallet.Search.Rule
import Lean.Meta.AppBuilder
import Lean.Meta.Coe
import Lean.Meta.Tactic.Assumption
import Lean.Util.ForEachExpr
import Lean.Util.ReplaceExpr
import Mallet.Premise.Fact
import Mallet.Rules.Comparisons
import Mallet.Rules.Constructions
import Mallet.Script.Print
import Mallet.Unfinished

/-! Restates a goal about a plain function through a morphism or an equivalence that bundles it, so that the general
lemmas about those apply: `sign (x ^ n)` is `signHom (x ^ n)`. -/

namespace Mallet.Rules
open Lean Meta Search

/-- Tuned: the most functions of a goal, and the most definitions, that are compared. -/
def maxFunctions : Nat := 8
def maxBundles : Nat := 24

/-- The local functions of the target, and those that it applies, each as a function of its last argument. With their
domains and ranges. -/
def functionsOf (target : Expr) : MetaM (Array (Expr × Expr × Expr)) := do
  let found ← IO.mkRef (#[] : Array Expr)
  target.forEach' fun term => do
    if term.isApp && term.getAppFn.isConst && !term.appFn!.hasLooseBVars && !term.isAppOf `DFunLike.coe then
      found.modify (·.push term.appFn!)
    if term.isFVar then found.modify (·.push term)
    return true
  let typed ← (← found.get).toList.eraseDups.filterMapM fun function => do
    let .forallE _ domain range .default ← whnfCore (← inferType function) | return none
    if range.hasLooseBVars || range.isSort || range.isForall || domain.isSort || domain.isForall then return none
    if ← isProp domain <||> isProp range <||> Option.isSome <$> isClass? range then return none
    return some (function, domain, range)
  return (typed.take maxFunctions).toArray

/-- The definition `name`, or its inverse, as a function that is `function` by definition. -/
def bundled? (name : Name) (isInverse : Bool) (function domain range : Expr) : MetaM (Option Expr) :=
  withoutModifyingMCtx <| Option.join <$> withHeartbeats? (3 * heartbeatsPerMatch) do
    let definition ← freshConstant name
    let (holes, kinds, type) ← forallMetaTelescope (← inferType definition)
    let { paramInfo, .. } ← getFunInfoNArgs type.getAppFn type.getAppNumArgs
    let ends ← ((type.getAppArgs.zip paramInfo).filter (·.2.isExplicit)).filterM (isType ·.1)
    let #[(source, _), (image, _)] := ends.drop (ends.size - 2) | return none
    let (source, image) := if isInverse then (image, source) else (source, image)
    unless ← unifies .instances source domain <&&> unifies .instances image range do return none
    for hole in holes, kind in kinds do
      if kind.isInstImplicit && !(← hole.mvarId!.isAssigned) then
        guard (← isDefEq hole (← synthInstance (← inferType hole)))
    let mut bundle := mkAppN definition holes
    if isInverse then
      let inverse ← freshConstant (type.getAppFn.constName ++ `symm)
      let (arguments, _, _) ← forallMetaTelescope (← inferType inverse)
      guard (← isDefEq arguments.back! bundle)
      bundle := mkAppN inverse arguments
    let some coerced ← coerceToFunction? bundle | return none
    unless ← withLocalDeclD `x domain fun x => withDefault (isDefEq (coerced.app x) (function.app x)) do return none
    -- As in `Equiv.ofBijective f hf`.
    for hole in holes do
      if !(← hole.mvarId!.isAssigned) && (← isProof hole) then withReducible hole.mvarId!.assumption
    let coerced ← instantiateMVars coerced
    return guard (!coerced.hasMVar) *> some coerced

def throughMorphisms : Proposer := fun context goal => do
  let (env, target) := (← getEnv, ← targetOf goal)
  let functions ← functionsOf target
  let spoken := ((← makers context).all.map (·.1)).filter (Premise.isBundled env)
  let names := (((← context.selection).definitions ++ spoken).toList.eraseDups.take maxBundles).filter fun name =>
    !context.hints.excluded.contains name
  names.toArray.flatMapM fun name => functions.filterMapM fun (function, domain, range) => do
    let some coerced ← [false, true].findSomeM? (bundled? name · function domain range) | return none
    let restated := target.replace fun part => if part == function then some coerced else none
    let step? ← [Style.plain, .typedBinders, .annotated].findSomeM? fun style => withoutModifyingState do
      let some text ← printTerm? restated style | return none
      let step : Step := { head := s!"change {text}", isOptional := true }
      return (← context.runner.run? goal step.render).map fun _ => step
    return step?.map .ofStep

public def morphismRule : Rule :=
  { id := "unfold", source := "morphisms", name := "premise application", needs? := "convert x", usesPremises := true
    applies := fun shape => shape.isRoot && shape.target != .forall, action := .step throughMorphisms }

end Mallet.Rules
