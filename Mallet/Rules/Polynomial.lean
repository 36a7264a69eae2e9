module
public import Lean.Meta.Basic
import Lean.Meta.AppBuilder

/-! Multiplies out a term, so that a quotient which is exact loses its division. Tactics cannot see through that. -/

namespace Mallet.Rules
open Lean Meta

/-- Monomials, each as the sorted numbers of its atoms, with coefficients that are not zero. -/
abbrev Polynomial := List (List Nat × Int)

def Polynomial.sum (terms : Polynomial) : Polynomial :=
  (terms.map (·.1)).eraseDups.filterMap fun monomial =>
    let total := ((terms.filter (·.1 == monomial)).map (·.2)).sum
    guard (total != 0) *> some (monomial, total)

def Polynomial.times (left right : Polynomial) : Polynomial :=
  .sum <| left.flatMap fun (one, factor) => right.map fun (other, more) => ((one ++ other).mergeSort, factor * more)

/-- Tuned: a higher power stays an atom. -/
def maxExponent : Nat := 4

/-- Fails on a division that is not exact. The state holds the atoms. -/
partial def polynomialOf (term : Expr) : StateT (Array Expr) Option Polynomial := do
  let atom : StateT (Array Expr) Option Polynomial := do
    modify fun atoms => if atoms.contains term then atoms else atoms.push term
    return [([(← get).idxOf term], 1)]
  if let some value := term.int? then return .sum [([], value)]
  match_expr (meta := false) term with
  | HAdd.hAdd _ _ _ _ left right => return .sum ((← polynomialOf left) ++ (← polynomialOf right))
  | HSub.hSub _ _ _ _ left right => return .sum ((← polynomialOf left) ++ (← polynomialOf right).times [([], -1)])
  | HMul.hMul _ _ _ _ left right => return (← polynomialOf left).times (← polynomialOf right)
  | HPow.hPow _ _ _ _ base exponent =>
    let some count := exponent.nat?.filter (· ≤ maxExponent) | atom
    return (List.replicate count (← polynomialOf base)).foldl .times [([], 1)]
  | HDiv.hDiv _ _ _ _ left right =>
    let (dividend, divisor) := (← polynomialOf left, ← right.int?)
    guard (dividend.all (·.2 % divisor == 0))
    return dividend.map fun (monomial, factor) => (monomial, factor / divisor)
  | _ => atom

/-- `term` as a sum of products, as it would be in a ring. -/
public def multipliedOut? (term : Expr) : MetaM (Option Expr) := do
  let some (polynomial, atoms) := polynomialOf term #[] | return none
  let type ← inferType term
  let product (monomial : List Nat) (factor : Nat) : MetaM Expr := do
    let numeral ← mkNumeral type factor
    let first :: rest := (if factor == 1 then [] else [numeral]) ++ monomial.map (atoms[·]!) | return numeral
    rest.foldlM mkMul first
  let (added, subtracted) := polynomial.partition (·.2 > 0)
  let terms ← added.mapM fun (monomial, factor) => product monomial factor.natAbs
  let sum ← terms.tail.foldlM mkAdd (terms.headD (← mkNumeral type 0))
  some <$> subtracted.foldlM (fun sum (monomial, factor) => do mkSub sum (← product monomial factor.natAbs)) sum

end Mallet.Rules
