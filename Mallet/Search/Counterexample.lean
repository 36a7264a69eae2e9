module
public import Mallet.Search.Basic
import Lean.AddDecl
import Lean.Meta.AppBuilder
import Lean.Util.CollectLevelParams

/-! Tries small values for a goal's variables. The kernel confirms what is found. -/

namespace Mallet.Search
open Lean Meta

def maxSize : Nat := 5
def maxValues : Nat := 40

/-- Whether `claim` holds, with a proof of it or of its negation. Throws if it cannot be evaluated. -/
def evaluate (claim : Expr) : MetaM (Bool × Expr) := do
  let decidable ← synthInstance (mkApp (mkConst ``Decidable) claim)
  let value ← withTransparency .all <| whnf (mkApp2 (mkConst ``Decidable.decide) claim decidable)
  let holds := value.isConstOf ``Bool.true
  unless holds || value.isConstOf ``Bool.false do throwError "not evaluable"
  let reflect := mkConst (if holds then ``of_decide_eq_true else ``of_decide_eq_false)
  return (holds, mkApp3 reflect claim decidable (← mkEqRefl value))

mutual
/-- Ways to give `function` all its arguments. -/
partial def applications (function : Expr) (size : Nat) : MetaM (Array Expr) := do
  let .forallE _ domain _ kind ← whnfCore (← inferType function) | return #[function]
  let all ← (← valuesOf domain kind size).flatMapM fun value => applications (function.app value) size
  return all.take maxValues

/-- Small values of a type, its instance, or its proof. -/
partial def valuesOf (type : Expr) (kind : BinderInfo) (size : Nat) : MetaM (Array Expr) := do
  Core.checkSystem "hammer"
  if kind.isInstImplicit then return (← synthInstance? type).toArray
  if ← isProp type then
    let (holds, proof) ← evaluate type
    return if holds then #[proof] else #[]
  match ← whnfD type with
  | .sort level => if level.isAlwaysZero then return #[mkConst ``False, mkConst ``True] else return #[Nat.mkType]
  | .const ``Nat _ => return (Array.range (size + 1)).map toExpr
  | .const ``Int _ =>
    return #[toExpr (0 : Int)] ++ (Array.range size).flatMap fun n => #[Int.ofNat (n + 1), .negSucc n].map toExpr
  | .forallE name domain result _ =>
    if result.hasLooseBVars then return #[]
    let bodies := (← valuesOf result .default size) ++ if domain == result then #[.bvar 0] else #[]
    return bodies.map (.lam name domain · .default)
  | type =>
    let .const name levels := type.getAppFn | return #[]
    let some { numIndices := 0, ctors, isRec, .. } ← isInductive? name | return #[]
    ctors.toArray.flatMapM fun constructor => do
      if size == 0 && isRec && (← getConstInfoCtor constructor).numFields > 0 then return #[]
      applications (mkAppN (mkConst constructor levels) type.getAppArgs) (if isRec then size - 1 else size)
end

/-- A proof of `False` from `proof`, and the values that it gives to the variables of `claim`. -/
partial def falsify? (size : Nat) (proof : Expr) : (claim : Expr) → MetaM (Option (Expr × List MessageData))
  | .mdata _ claim => falsify? size proof claim
  | .letE _ _ value body _ => falsify? size proof (body.instantiate1 value)
  | .forallE name domain body kind => do
    (← valuesOf domain kind size).findSomeM? fun value => do
      let some (absurdity, values) ← falsify? size (proof.app value) (body.instantiateBetaRevRange 0 1 #[value])
        | return none
      let isShown := !kind.isInstImplicit && !(← isProp domain)
      let shown ← addMessageContext m!"{name.eraseMacroScopes} := {value}"
      return (absurdity, if isShown then shown :: values else values)
  | claim => do
    let (holds, refutation) ← evaluate claim
    return if holds then none else some (refutation.app proof, [])

def confirm (denial proof : Expr) : MetaM Unit := withoutModifyingEnv do
  let name ← mkAuxDeclName `_counterexample
  withKernel <| addDecl (.thmDecl { name, levelParams := [], type := denial, value := proof })

/-- It proves nothing, and leaves a remark if the goal is false. -/
public def counterexample : Strategy := fun context goal => do
  let locals := (← hypotheses).map (·.toExpr)
  let general ← instantiateMVars (← mkForallFVars locals (← goal.getType) (usedLetOnly := false))
  if general.hasMVar || general.hasFVar || general.hasSorry || !(← isProp general) then return none
  let universes := (collectLevelParams {} general).params.toList
  let claim := general.instantiateLevelParams universes (universes.map fun _ => .zero)
  withLCtx {} {} <| withLocalDeclD `claim claim fun assumed => do
    let found? ← (List.range (maxSize + 1)).findSomeM? (falsify? · assumed claim)
    let some (absurdity, values) := found? | return none
    confirm (mkNot claim) (← mkLambdaFVars #[assumed] absurdity)
    context.remarks.modify (·.push (.refuted values))
    return none

end Mallet.Search
