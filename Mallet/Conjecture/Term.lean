module
public import Mallet.Conjecture.Signature

/-! First-order terms over a signature, and which of two is the simpler. -/

public section
namespace Mallet.Conjecture
open Lean Meta

inductive Term where
  | var (index : Nat)
  | app (symbol : Nat) (arguments : List Term)
  deriving Inhabited, BEq, Hashable

namespace Term

partial def size : Term → Nat
  | .var _ => 1
  | .app _ arguments => 1 + (arguments.map size).sum

/-- From left to right, with repeats. -/
partial def variables : Term → List Nat
  | .var index => [index]
  | .app _ arguments => arguments.flatMap variables

partial def symbols : Term → List Nat
  | .var _ => []
  | .app symbol arguments => symbol :: arguments.flatMap symbols

partial def rename (new : Nat → Nat) : Term → Term
  | .var index => .var (new index)
  | .app symbol arguments => .app symbol (arguments.map (rename new))

partial def toExpr (signature : Signature) (variables : Array Expr) : Term → Expr
  | .var index => variables[index]!
  | .app symbol arguments =>
    signature.symbols[symbol]!.function.beta (arguments.toArray.map (toExpr signature variables))

/-- Extends `bound` so that the pattern becomes the term. -/
partial def matching (bound : List (Nat × Term)) : Term → Term → Option (List (Nat × Term))
  | .var index, term =>
    (bound.lookup index).elim (some ((index, term) :: bound)) fun old => guard (old == term) *> some bound
  | .app f patterns, .app g terms => do
    guard (f == g)
    (patterns.zip terms).foldlM (fun bound (pattern, term) => matching bound pattern term) bound
  | _, _ => none

partial def occursIn (pattern term : Term) : Bool :=
  (matching [] pattern term).isSome || if let .app _ arguments := term then arguments.any pattern.occursIn else false

/-- The lexicographic path order. Rewriting that goes down in it ends. -/
partial def isAbove (signature : Signature) : Term → Term → Bool
  | .var _, _ => false
  | left, .var index => left.variables.contains index
  | left@(.app f as), right@(.app g bs) =>
    as.any (fun a => a == right || isAbove signature a right) || bs.all (isAbove signature left) &&
      if f == g then ((as.zip bs).find? fun (a, b) => a != b).any fun (a, b) => isAbove signature a b
      else (compare signature.symbols[f]!.rank signature.symbols[g]!.rank).then (compare f g) == .gt

/-- Whether `left = right` is fit for `simp`. Besides the path order, it may merge two calls into one. -/
def simplifiesTo (signature : Signature) (left right : Term) : Bool :=
  let calls (term : Term) := term.symbols.count (left.symbols.headD 0)
  let rank (symbol : Nat) := signature.symbols[symbol]!.rank
  isAbove signature left right || !isAbove signature right left && !left.occursIn right &&
    right.symbols.all (rank · ≤ rank (left.symbols.headD 0)) &&
    (right.size < left.size || right.size == left.size && calls right < calls left) &&
    right.variables.all fun index => right.variables.count index ≤ left.variables.count index

end Term
end Mallet.Conjecture
