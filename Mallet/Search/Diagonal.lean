module
public import Mallet.Search.Basic
import Lean.Meta.AppBuilder
import Mallet.Prover.Rebuild
import Mallet.Search.Openings

/-! Diagonal arguments. They need a lambda that is nowhere in the goal, and provers are slow to invent one. -/

namespace Mallet.Search
open Lean Meta Prover

/-- A term that differs from `value`, whatever that is. -/
def unlike (value : Expr) : MetaM Expr := do
  let type ← whnfD (← inferType value)
  if type.isProp then return mkNot value
  if type.isConstOf ``Bool then return mkApp (mkConst ``Bool.not) value
  mkAdd value (← mkNumeral type 1)

/-- What `function` says of `point`. A set is asked by membership. -/
def valueAt (function point : Expr) : MetaM Expr := do
  if (← inferType function).isForall then mkAppM' function #[point] else mkAppM ``Membership.mem #[function, point]

/-- The terms `fun x => ¬ r x x`, and their like, that have this type. -/
def diagonals (type : Expr) : MetaM (Array Expr) := do
  let .forallE _ domain _ _ ← whnfD type | return #[]
  (← hypotheses).filterMapM fun family => Option.join <$> quietly? do
    let diagonal ← withLocalDeclD `x domain fun x => do
      mkLambdaFVars #[x] (← unlike (← valueAt (← mkAppM' family.toExpr #[x]) x))
    return if ← isDefEq (← inferType diagonal) type then some diagonal else none

/-- Takes the last hypothesis, which is universal or equates two functions, at the local before it. -/
def atWitness (next : Strategy) : Strategy := fun context goal => do
  let claim :: witness :: _ := (← hypotheses).toList.reverse | return none
  let proof ← match (← whnfCore claim.type).eq? with
    | none => mkAppM' claim.toExpr #[witness.toExpr]
    | some (type, _, _) =>
      if type.isForall then mkCongrFun claim.toExpr witness.toExpr else withLocalDeclD `s type fun set => do
        mkAppM ``congrArg #[← mkLambdaFVars #[set] (← valueAt set witness.toExpr), claim.toExpr]
  stating proof next context goal

/-- Instantiates a hypothesis about all functions, or all sets, with a diagonal. -/
public def diagonalThen (next : Strategy) : Strategy := introducing <| unpacking <| naming fun context goal => do
  (← hypotheses).findSomeM? fun decl => do
    unless ← isProp decl.type do return none
    let .forallE _ type _ _ ← whnfD decl.type | return none
    (← diagonals type).findSomeM? fun diagonal =>
      stating (decl.toExpr.app diagonal) (firstOf [atWitness next, next]) context goal

end Mallet.Search
