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

/-- A term that differs from `value`, whatever that is. -/
def unlike (value : Expr) : MetaM Expr := do
  let type ← whnfD (← inferType value)
  if type.isProp then return mkNot value
  if type.isConstOf ``Bool then return mkApp (mkConst ``Bool.not) value
  mkAdd value (← mkNumeral type 1)

/-- What `function` says of `point`. A set is asked by membership. -/
public def valueAt (function point : Expr) : MetaM Expr := do
  if (← inferType function).isForall then mkAppM' function #[point] else mkAppM ``Membership.mem #[function, point]

/-- Functions that are nowhere in the goal: for each local family, one that is unlike all of its members. -/
def lambdasOf (domain : Expr) : MetaM (Array Expr) := do
  (← locals).filterMapM fun family => quietly? <| withLocalDeclD `x domain fun x => do
    mkLambdaFVars #[x] (← unlike (← valueAt (← mkAppM' family.toExpr #[x]) x))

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
  let all := if (← whnfD type).isForall then invented ++ present else present ++ invented
  return (all ++ fallback.toArray).toList.eraseDups.toArray

end Mallet.Rules
