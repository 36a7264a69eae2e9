module
public import Mallet.Search.Rule
import Lean.Meta.AppBuilder
import Mallet.Script.Print

/-! The terms that a witness or an instance is chosen from. -/

namespace Mallet.Rules
open Lean Meta Search

/-- Tuned: no more of a goal's terms are looked at. -/
def maxSubterms : Nat := 60

partial def visit (term : Expr) : StateRefT (Array Expr) MetaM Unit := do
  if (← get).size ≥ maxSubterms || (← get).contains term then return
  match term with
  | .mdata _ inner => visit inner
  | .forallE _ domain body _ => visit body; visit domain
  | .lam _ _ body _ => visit body
  | .fvar _ | .const .. | .app .. =>
    unless term.hasLooseBVars do modify (·.push term)
    if term.isAppOf ``OfNat.ofNat || !term.getAppFn.isConst && !term.getAppFn.isFVar then return
    let { paramInfo, .. } ← getFunInfoNArgs term.getAppFn term.getAppNumArgs
    for (argument, index) in term.getAppArgs.zipIdx do
      if paramInfo[index]?.all fun info => info.isExplicit && !info.isProp then visit argument
  | _ => pure ()

/-- The closed terms that a reader sees in `terms`, outermost first. -/
public def subtermsOf (terms : Array Expr) : MetaM (Array Expr) := Prod.snd <$> (terms.forM visit).run #[]

/-- The target's terms, then those of the hypotheses, the latest first. -/
public def termsOf (goal : MVarId) : MetaM (Array Expr) := do
  let claims := #[← goal.getType] ++ (← hypotheses).reverse.map (·.type)
  subtermsOf (← claims.mapM instantiateMVars)

/-- The one operation on `value` that needs no second: its negation, or its successor. -/
def altered (value : Expr) : MetaM Expr := do
  let type ← whnfD (← inferType value)
  if type.isProp then return mkNot value
  if type.isConstOf ``Bool then return mkApp (mkConst ``Bool.not) value
  mkAdd value (← mkNumeral type 1)

/-- What `function` says of `point`. A set is asked by membership. -/
public def valueAt (function point : Expr) : MetaM Expr := do
  if (← inferType function).isForall then mkAppM' function #[point] else mkAppM ``Membership.mem #[function, point]

/-- Small functions on `domain`: the argument, or a local applied to it once or twice; as that is, and altered. -/
def lambdasOf (domain : Expr) : MetaM (Array Expr) := withLocalDeclD `x domain fun x => do
  let functions := (← locals).pop.reverse.filter (·.type.isForall) |>.map (·.toExpr)
  let once ← functions.filterMapM (quietly? <| mkAppM' · #[x])
  let bodies := (← once.filterMapM (quietly? <| valueAt · x)) ++ once.push x
  ((← bodies.filterMapM (quietly? <| altered ·)) ++ bodies).mapM fun body => Expr.eta <$> mkLambdaFVars #[x] body

/-- Terms of `type`, the likeliest first: the latest locals, then `terms`, then some that the type itself gives. -/
public def candidates (terms : Array Expr) (type : Expr) : MetaM (Array Expr) := do
  let fits (term : Expr) : MetaM Bool := withNewMCtxDepth do
    (← quietly? (inferType term)).elim (pure false) (unifies .instances · type)
  let present ← ((← locals).reverse.map (·.toExpr) ++ terms).filterM fits
  let invented ← match ← whnfD type with
    | .forallE _ domain _ _ => (← lambdasOf domain).filterM fun lambda => do isDefEq (← inferType lambda) type
    | _ => #[mkNumeral type 0, mkNumeral type 1].filterMapM (quietly? ·)
  let fallback ← if present.isEmpty && invented.isEmpty then quietly? (mkDefault type <|> mkOfNonempty type)
    else pure none
  let all := present ++ invented
  return (all ++ fallback.toArray).toList.eraseDups.toArray

end Mallet.Rules
