module
public import Lean.Meta.Basic
import Lean.Meta.Tactic.Util
import Lean.Util.ForEachExprWhere
import Mallet.Magnitude.Size

/-! Where `omega` may stall. To solve an equation such as `2 * a = 10007 * b + 1`, it takes time that is exponential in
the bits of the coefficients, and never asks whether it has been cancelled. -/

namespace Mallet.Magnitude
open Lean Meta

/-- The size of a term that is made of numerals alone. -/
partial def sizeOfNumerals? (term : Expr) : Option Size :=
  if let some value := term.nat? then some { bits := (max 1 value).toFloat.log2 } else
  match term.getAppFn.constName?, term.getAppArgs with
  | ``HPow.hPow, #[_, _, _, _, base, exponent] => return (← sizeOfNumerals? base).pow (← sizeOfNumerals? exponent)
  | ``HMul.hMul, #[_, _, _, _, left, right] =>
    return { bits := (← sizeOfNumerals? left).bits + (← sizeOfNumerals? right).bits }
  | ``HAdd.hAdd, #[_, _, _, _, left, right] | ``HSub.hSub, #[_, _, _, _, left, right] =>
    return (← sizeOfNumerals? left).add (← sizeOfNumerals? right)
  | ``Neg.neg, #[_, _, inner] | ``Nat.cast, #[_, _, inner] => sizeOfNumerals? inner
  | _, _ => none

def scalings : List Name := [``HMul.hMul, ``HDiv.hDiv, ``HMod.hMod, ``Dvd.dvd] ++ leftShifts ++ rightShifts

def coefficientOf? (term : Expr) : Option Size := do
  let .app (.app _ left) right := term | none
  let name := term.getAppFn.constName
  match sizeOfNumerals? left, sizeOfNumerals? right with
  | none, some size => if (leftShifts ++ rightShifts).contains name then size.exponential else size
  | some size, none => guard (name == ``HMul.hMul || name == ``Dvd.dvd) *> some size
  | _, _ => none

/-- Tuned: with coefficients of so many bits in all, `omega` may take a third of a second. -/
def maxCoefficientBits : Float := 10

public def stallsOmega (goal : MVarId) : MetaM Bool := goal.withContext do
  let found ← IO.mkRef ([] : List Float)
  let assumed := (← getLCtx).foldl (fun all decl => if decl.isAuxDecl then all else all.push decl.type) #[]
  for claim in assumed.push (← goal.getType) do
    (← instantiateMVars claim).forEachWhere (scalings.contains ·.getAppFn.constName) fun term =>
      (coefficientOf? term).forM fun size => found.modify (·.insert size.bits)
  return (← found.get).sum > maxCoefficientBits

end Mallet.Magnitude
