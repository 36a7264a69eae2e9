module
public import Lean.Meta.Basic
import Lean.Meta.AppBuilder
import Lean.Structure

/-! What an inductive type's constructors and projections satisfy. `grind` knows all this, so none of it
needs a proof. -/

namespace Mallet.Prover
open Lean Meta

def maxConstructors : Nat := 8

def constructorsOf? (type : Expr) : MetaM (Option (Array Expr)) := do
  let .const name levels := type.getAppFn | return none
  let some info ← isInductive? name | return none
  if info.numIndices > 0 || info.numCtors > maxConstructors || isClass (← getEnv) name then return none
  if [``Nat, ``Int, `Rat, `Real].contains name || (← isProp type) then return none
  return info.ctors.toArray.map fun constructor => mkAppN (mkConst constructor levels) type.getAppArgs

def withFields {α : Type} (constructor : Expr) (k : Array Expr → Expr → MetaM α) : MetaM α := do
  forallTelescope (← inferType constructor) fun fields _ => k fields (mkAppN constructor fields)

/-- Constructors are distinct and injective, and projections undo them. -/
public def constructorLaws (type : Expr) : MetaM (Array Expr) := do
  let some constructors ← constructorsOf? type | return #[]
  let env ← getEnv
  let mut laws := #[]
  for one in constructors, i in [:constructors.size] do
    laws := laws ++ (← withFields one fun xs left => do
      if isStructure env type.getAppFn.constName! then
        let fields := getStructureFields env type.getAppFn.constName!
        return ← (← (xs.zip fields).filterM (notM <| isProof ·.1)).filterMapM fun (x, field) => observing? do
          mkForallFVars xs (← mkEq (← mkProjection left field) x)
      (constructors.drop i).mapIdxM fun distance other => withFields other fun ys right => do
        let equalities ← if distance > 0 then pure #[mkConst ``False] else
          (← (xs.zip ys).filterM (notM <| isProof ·.1)).mapM fun (x, y) => mkEqHEq x y
        mkForallFVars (xs ++ ys) (← mkArrow (← mkEq left right) (mkAndN equalities.toList)))
  return laws

/-- The claim that `value` is built by one of its type's constructors. For all values, it would make provers loop. -/
public def exhaustion? (value : Expr) : MetaM (Option Expr) := do
  let some constructors ← constructorsOf? (← whnfD (← inferType value)) | return none
  let cases ← constructors.mapM (withFields · fun fields built => do
    fields.foldrM (init := ← mkEq value built) fun field body => do mkAppM ``Exists #[← mkLambdaFVars #[field] body])
  return some (cases.foldr mkOr (mkConst ``False))

end Mallet.Prover
