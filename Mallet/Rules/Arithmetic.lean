module
public import Mallet.Search.Rule
import Lean.Meta.AppBuilder
import Mallet.Rules.Forward
import Mallet.Rules.Polynomial
import Mallet.Rules.Terms
import Mallet.Script.Print

/-! What linear arithmetic cannot think of: the squares behind an inequality, and a witness that must be solved for. -/

namespace Mallet.Rules
open Lean Meta Search

/-- The factors of a product or a power, less numerals. A power counts its base twice. -/
partial def factorsOf (term : Expr) : List Expr :=
  match_expr term with
  | HMul.hMul _ _ _ _ left right => factorsOf left ++ factorsOf right
  | HPow.hPow _ _ _ _ base exponent => if exponent.nat?.any (· ≥ 2) then factorsOf base ++ factorsOf base else [term]
  | _ => if term.int?.isSome then [] else [term]

/-- Tuned: the most factors whose sums and differences are squared. -/
def maxFactors : Nat := 3

/-- That the squares of the factors, of their differences and of their sums are not negative. -/
def squaring : Proposer := fun context goal => do
  let products := ((← termsOf goal).toList.map factorsOf).filter (·.length ≥ 2)
  let factors := (products.flatten.eraseDups.take maxFactors).toArray
  let pairs := factors.zipIdx.flatMap fun (one, index) => (factors.drop (index + 1)).map (one, ·)
  let combined (operation : Expr → Expr → MetaM Expr) := pairs.filterMapM (quietly? <| operation.uncurry ·)
  let bases := (← combined mkSub) ++ (← combined mkAdd) ++ factors
  -- The first is Mathlib's, for every ordered ring.
  let proofs ← bases.filterMapM fun base => do
    if (← inferType base).isConstOf ``Nat then return none
    [`sq_nonneg, ``Int.sq_nonneg].findSomeM? (quietly? <| mkAppM · #[base])
  proposing context goal proofs

/-- The value of `unknown` that makes `side` equal to `other`, if it stands once under `+`, `-` and `*`, or is doubled.
Where subtraction or division rounds, this is the only candidate, and it may be wrong. -/
partial def solveFor (unknown : FVarId) (side other : Expr) : MetaM (Option Expr) := do
  if other.containsFVar unknown then return none
  if side.isFVarOf unknown then return other
  let undo (left right : Expr) (inverse : Name) : MetaM (Option Expr) := do
    let (inner, known) := if left.containsFVar unknown then (left, right) else (right, left)
    solveFor unknown inner (← mkAppM inverse #[other, known])
  match_expr side with
  | HAdd.hAdd type _ _ _ left right =>
    if left == right then undo left (← mkNumeral type 2) ``HDiv.hDiv else undo left right ``HSub.hSub
  | HMul.hMul _ _ _ _ left right => undo left right ``HDiv.hDiv
  | HSub.hSub _ _ _ _ left right =>
    if left.containsFVar unknown then undo left right ``HAdd.hAdd else solveFor unknown right (← mkSub left other)
  | _ => return none

def conjunctsOf : Expr → List Expr
  | .app (.app (.const ``And _) left) right => conjunctsOf left ++ conjunctsOf right
  | claim => [claim]

/-- `term`, with what the hypotheses say that its variables are. -/
def substituted (term : Expr) : MetaM Expr := do
  (← hypotheses).foldlM (init := term) fun term decl => do
    let some (_, left, right) := (← instantiateMVars decl.type).eq? | return term
    return if left.isFVar then term.replaceFVar left right else term

/-- For `∃ m, n = 3 * m + 1`, the witness `(n - 1) / 3`; but first its value, if that needs no division. -/
def solving : Proposer := fun _ goal => do
  let_expr Exists type claim := (← whnfD (← instantiateMVars (← goal.getType))) | return #[]
  let witnesses ← withLocalDeclD `x type fun x => (conjunctsOf (claim.beta #[x])).filterMapM fun part => do
    let some (_, left, right) := part.eq? | return none
    let (side, other) := if left.containsFVar x.fvarId! then (left, right) else (right, left)
    if side == x then return none else Option.join <$> quietly? (solveFor x.fvarId! side other)
  let exact ← witnesses.filterMapM fun witness => Option.join <$> quietly? (substituted witness >>= multipliedOut?)
  return (← (exact ++ witnesses).eraseDups.toArray.filterMapM (printTerm? ·)).map (.of s!"refine ⟨{·}, ?_⟩")

public def arithmeticRules : Array Rule := #[
  { id := "squares", name := "squares", millis := 10, action := .step squaring
    prior := fun shape => if shape.target == .order && !shape.path.contains "squares" then 0.3 else 0 },
  { id := "solve", name := "witnesses", millis := 2, action := .step solving
    prior := fun shape => match shape.target with | .exists => 0.5 | .other => 0.3 | _ => 0 }]

end Mallet.Rules
