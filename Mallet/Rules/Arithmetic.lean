module
public import Mallet.Search.Rule
import Lean.Meta.AppBuilder
import Mallet.Rules.Forward
import Mallet.Rules.Comparisons
import Mallet.Rules.Squares
import Mallet.Rules.Terms
import Mallet.Script.Print

/-! What linear arithmetic cannot think of: the squares behind an inequality, and a witness that must be solved for. -/

namespace Mallet.Rules
open Lean Meta Search

def squaring : Proposer := fun context goal => do
  proposing context goal ((← squaresOf ((← completedBases goal) ++ (← guessedBases goal))).map (·, []))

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
  { id := "forward", source := "squares", name := "squares", applies := (·.target == .order)
    action := .step squaring },
  { id := "witness", source := "solved", name := "witnesses", applies := (·.target matches .exists | .other)
    action := .step solving }]

end Mallet.Rules
