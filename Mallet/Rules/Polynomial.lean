module
public import Lean.Meta.Basic
import Lean.Meta.AppBuilder

/-! Terms multiplied out, as in a commutative ring. Rules compute with these, and leave the checking to tactics. -/

public section
namespace Mallet.Rules
open Lean Meta

/-- The sorted numbers of its atoms. -/
abbrev Monomial := List Nat

def Monomial.quotient? (dividend divisor : Monomial) : Option Monomial :=
  guard (divisor.isSublist dividend) *> some (divisor.foldl List.erase dividend)

/-- The highest degree first, and no coefficient is zero. -/
abbrev Polynomial := List (Monomial × Rat)

def Polynomial.sum (terms : List (Monomial × Rat)) : Polynomial :=
  let monomials := (terms.map (·.1)).eraseDups.mergeSort fun one other =>
    one.length > other.length || one.length == other.length && one ≤ other
  monomials.filterMap fun monomial =>
    let total := ((terms.filter (·.1 == monomial)).map (·.2)).sum
    guard (total != 0) *> some (monomial, total)

def Polynomial.times (left right : Polynomial) : Polynomial :=
  .sum <| left.flatMap fun (one, factor) => right.map fun (other, more) => ((one ++ other).mergeSort, factor * more)

def Polynomial.scaled (polynomial : Polynomial) (factor : Rat) : Polynomial := polynomial.times [([], factor)]

def Polynomial.minus (left right : Polynomial) : Polynomial := .sum (left ++ right.scaled (-1))

def Polynomial.isIntegral (polynomial : Polynomial) : Bool := polynomial.all (·.2.den == 1)

/-- Tuned: a higher power stays an atom, and so does a product of more terms. -/
private def maxExponent : Nat := 6
private def maxTerms : Nat := 200

/-- The state holds the atoms. -/
partial def Polynomial.of (term : Expr) : StateM (Array Expr) Polynomial := do
  let atom : StateM (Array Expr) Polynomial := do
    modify fun atoms => if atoms.contains term then atoms else atoms.push term
    return [([(← get).idxOf term], 1)]
  let product (factors : List Polynomial) :=
    if (factors.map (·.length)).prod > maxTerms then atom else pure (factors.foldl .times [([], 1)])
  if let some value := term.int? then return .sum [([], value)]
  match_expr (meta := false) term with
  | HAdd.hAdd _ _ _ _ left right => return .sum ((← of left) ++ (← of right))
  | HSub.hSub _ _ _ _ left right => return (← of left).minus (← of right)
  | Neg.neg _ _ inner => return (← of inner).scaled (-1)
  | HMul.hMul _ _ _ _ left right => product [← of left, ← of right]
  | HPow.hPow _ _ _ _ base exponent =>
    let some count := exponent.nat?.filter (· ≤ maxExponent) | atom
    product (List.replicate count (← of base))
  | HDiv.hDiv _ _ _ _ left right =>
    let some divisor := right.int?.filter (· != 0) | atom
    return (← of left).scaled (1 / divisor)
  | _ => atom

def Polynomial.difference (left right : Expr) : StateM (Array Expr) Polynomial := return (← of left).minus (← of right)

/-- As a person would write it: what is added, and then what is subtracted. -/
def Polynomial.toTerm (polynomial : Polynomial) (type : Expr) (atoms : Array Expr) : MetaM Expr := do
  let product (monomial : Monomial) (factor : Rat) : MetaM Expr := do
    let numeral ← mkNumeral type factor.num.natAbs
    let factors := (if factor.num.natAbs == 1 then [] else [numeral]) ++ monomial.map (atoms[·]!)
    let whole ← factors.tail.foldlM mkMul (factors.headD numeral)
    if factor.den == 1 then pure whole else mkAppM ``HDiv.hDiv #[whole, ← mkNumeral type factor.den]
  let (added, subtracted) := polynomial.partition (·.2 > 0)
  let (added, subtracted) := (← added.mapM product.uncurry, ← subtracted.mapM product.uncurry)
  match added, subtracted with
  | [], [] => mkNumeral type 0
  | [], first :: rest => rest.foldlM mkSub (← mkAppM ``Neg.neg #[first])
  | first :: rest, _ => subtracted.foldlM mkSub (← rest.foldlM mkAdd first)

/-- `term` multiplied out, if its divisions by numerals are all exact. Tactics cannot see through those. -/
def multipliedOut? (term : Expr) : MetaM (Option Expr) := do
  let (polynomial, atoms) := Polynomial.of term #[]
  unless polynomial.isIntegral do return none
  polynomial.toTerm (← inferType term) atoms

end Mallet.Rules
