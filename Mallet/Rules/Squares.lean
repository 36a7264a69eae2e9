module
public import Mallet.Rules.Polynomial
import Lean.Meta.AppBuilder
import Mallet.Limits
import Mallet.Rules.Comparisons
import Mallet.Rules.Terms

/-! The squares that an inequality may rest on. -/

namespace Mallet.Rules
open Lean Meta

def Monomial.root? (monomial : Monomial) : Option Monomial :=
  let half := monomial.eraseDups.flatMap fun atom => List.replicate (monomial.count atom / 2) atom
  guard (!half.isEmpty && 2 * half.length == monomial.length) *> some half

/-- Completes the square of the highest term that is one, and goes on with what remains. -/
def Polynomial.completedSquares (polynomial : Polynomial) : (limit : Nat) → List Polynomial
  | 0 => []
  | limit + 1 => Id.run do
    let roots := polynomial.filterMap fun (monomial, factor) => guard (factor > 0) *> monomial.root?.map (·, factor)
    let (root, factor) :: others := roots | return []
    let mixed := polynomial.filterMap fun (monomial, more) => do
      let rest ← monomial.quotient? root
      guard (rest.isEmpty || others.any (·.1 == rest))
      return (rest, more / (2 * factor))
    let base := Polynomial.sum ((root, 1) :: mixed)
    let whole := base.scaled (base.foldl (·.lcm ·.2.den) 1 : Nat)
    return whole :: completedSquares (polynomial.minus ((base.times base).scaled factor)) limit

/-- Tuned: the most squares that are completed, and the most factors whose sums and differences are squared. -/
def maxCompleted : Nat := 4
def maxFactors : Nat := 3

/-- The terms whose squares add up to the gap between the sides of the target, or come close. -/
public def completedBases (goal : MVarId) : MetaM (Array Expr) := do
  let some { type, left, right, .. } := comparison? (← instantiateMVars (← goal.getType)) | return #[]
  let (gap, atoms) := Polynomial.difference right left #[]
  (gap.completedSquares maxCompleted).toArray.filterMapM (quietly? <| ·.toTerm type atoms)

/-- The factors of a product or a power, less numerals. A power counts its base twice. -/
partial def factorsOf (term : Expr) : List Expr :=
  match_expr term with
  | HMul.hMul _ _ _ _ left right => factorsOf left ++ factorsOf right
  | HPow.hPow _ _ _ _ base exponent => if exponent.nat?.any (· ≥ 2) then factorsOf base ++ factorsOf base else [term]
  | _ => if term.int?.isSome then [] else [term]

/-- The factors of the goal's products that are not linear. -/
public def nonlinearFactors (goal : MVarId) : MetaM (Array Expr) :=
  return (((← termsOf goal).toList.map factorsOf).filter (·.length ≥ 2)).flatten.eraseDups.toArray

/-- The differences of those factors, their sums, and then each alone. -/
public def guessedBases (goal : MVarId) : MetaM (Array Expr) := do
  let factors := (← nonlinearFactors goal).take maxFactors
  let pairs := factors.zipIdx.flatMap fun (one, index) => (factors.drop (index + 1)).map (one, ·)
  let combined (operation : Expr → Expr → MetaM Expr) := pairs.filterMapM (quietly? <| operation.uncurry ·)
  return (← combined mkSub) ++ (← combined mkAdd) ++ factors

/-- That the square of each base is not negative. -/
public def squaresOf (bases : Array Expr) : MetaM (Array Expr) :=
  bases.toList.eraseDups.toArray.filterMapM fun base => do
    if (← inferType base).isConstOf ``Nat then return none
    -- The first is Mathlib's, for every ordered ring.
    [`sq_nonneg, ``Int.sq_nonneg].findSomeM? (quietly? <| mkAppM · #[base])

end Mallet.Rules
