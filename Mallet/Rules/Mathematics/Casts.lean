module
public import Mallet.Rules.Mathematics.Preparation
import Lean.Meta.AppBuilder
import Lean.Util.FindExpr
import Mallet.Rules.Terms
import Mallet.Script.Print

/-! Carries what is known of natural numbers and integers over to the type that the goal casts them to. -/

namespace Mallet.Rules
open Lean Meta

/-- `term` in `type`, with the casts at its leaves. -/
partial def lifted (type term : Expr) : MetaM Expr := do
  if let some value := term.nat? then return ← mkNumeral type value
  let isInteger := (← inferType term).isConstOf ``Int
  let cast := mkAppOptM (if isInteger then ``Int.cast else ``Nat.cast) #[type, none, term]
  match_expr term with
  | HAdd.hAdd _ _ _ _ left right => mkAdd (← lifted type left) (← lifted type right)
  | HMul.hMul _ _ _ _ left right => mkMul (← lifted type left) (← lifted type right)
  | HSub.hSub _ _ _ _ left right => if isInteger then mkSub (← lifted type left) (← lifted type right) else cast
  | HPow.hPow _ _ _ _ base exponent => mkAppM ``HPow.hPow #[← lifted type base, exponent]
  | Nat.cast _ _ inner => lifted type inner
  | _ => cast

/-- A strict inequality becomes a gap of one. -/
def Comparison.lifted (comparison : Comparison) (type : Expr) : MetaM Expr := do
  let (left, right) := (← Rules.lifted type comparison.left, ← Rules.lifted type comparison.right)
  let below (small large : Expr) : MetaM Expr := do
    mkLE (← if small.nat? == some 0 then mkNumeral type 1 else mkAdd small (← mkNumeral type 1)) large
  match comparison.relation with
  | .eq => mkEq left right
  | .le => mkLE left right
  | .lt => below left right
  | .ne =>
    if comparison.type.isConstOf ``Nat && right.nat? == some 0 then below right left
    else return mkOr (← below left right) (← below right left)

/-- The type that the goal casts a part of `comparison` to, if that is about natural numbers or integers. -/
def Comparison.castType? (comparison : Comparison) (goal : MVarId) : MetaM (Option Expr) := do
  unless isDiscrete comparison.type do return none
  let parts := (← subtermsOf #[comparison.left, comparison.right]).filter (·.int?.isNone)
  let casts := (← termsOf goal).filter fun term => (castOf? term).any fun inner => parts.any (·.occurs inner)
  (casts.map (·.getArg! 0)).findM? fun type => pure (!isDiscrete type) <&&> isNumeric type

/-- A target about such numbers is denied first, so that it is lifted like the hypotheses. -/
public def liftHypotheses : PrepareM Unit := do
  atCurrent fun goal => do
    if (← (comparison? (← targetOf goal)).bindM (·.castType? goal)).isSome then
      discard <| advance s!"by_contra {← freshName `h}"
  atCurrent fun goal => do
    for (id, comparison) in ← knownComparisons do
      let some type ← comparison.castType? goal | continue
      let some claim ← quietly? (comparison.lifted type) | continue
      discard <| stateClaim claim [s!"exact_mod_cast {← printLocal id}", "norm_cast; omega", "norm_cast"]

end Mallet.Rules
