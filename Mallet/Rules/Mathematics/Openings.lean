module
public import Mallet.Search.Rule
import Lean.Util.FindExpr
import Mallet.Compat.Mathlib
import Mallet.Rules.Comparisons
import Mallet.Rules.Terms
import Mallet.Script.Print

/-! The first step that a root, a distance or a sum over a range calls for. -/

namespace Mallet.Rules
open Lean Meta Search

def stepWith (form : String → String) (name : Name) : MetaM (Array String) := do
  return ((← citeAll (← Compat.Mathlib.available #[name])).map (form ·.text))

/-- Squares both sides, where one of them is a root. -/
def squaringRoot (comparison : Comparison) : MetaM (Array String) := do
  let (rewriting, applying) := (stepWith (s!"rw [{·}]"), stepWith (s!"apply {·}"))
  match comparison.relation, comparison.left.isAppOf `Real.sqrt, comparison.right.isAppOf `Real.sqrt with
  | .le, true, false => rewriting `Real.sqrt_le_left
  | .lt, true, false => rewriting `Real.sqrt_lt'
  | .eq, true, false => rewriting `Real.sqrt_eq_iff_eq_sq
  | .le, false, true => applying `Real.le_sqrt_of_sq_le
  | .lt, false, true => applying `Real.lt_sqrt_of_sq_lt
  | _, _, _ => return #[]

/-- Two points are equal if their distance is small, and the hypotheses speak of distances. -/
def byDistance (comparison : Comparison) : MetaM (Array String) := do
  let isMeasured ← (← hypotheses).anyM fun decl => return mentions (← instantiateMVars decl.type) [`Dist.dist]
  unless comparison.relation == .eq && isMeasured && (← isInstanceOf comparison.type `MetricSpace) do return #[]
  stepWith (s!"apply {·}.mp") `dist_le_zero

/-- Takes the last term off a sum or a product over a range, and uses what is known of the rest. -/
def peeling (target : Expr) : MetaM (Array Proposal) := do
  let isOverRange (operator : Name) (term : Expr) :=
    term.isAppOfArity operator 5 && (term.getArg! 3).isAppOf `Finset.range
  #[(`Finset.sum, `Finset.sum_range_succ), (`Finset.prod, `Finset.prod_range_succ)].flatMapM fun (operator, law) => do
    let some whole := target.find? (isOverRange operator) | return #[]
    unless (whole.getArg! 3).appArg!.isAppOf ``HAdd.hAdd do return #[]
    let known ← ((← knownComparisons).filter fun (_, { relation, left, .. }) =>
      relation == .eq && isOverRange operator left).mapM (printLocal ·.1)
    let pushing : Step := { head := "push_cast", isOptional := true }
    let texts ← stepWith (fun text => s!"rw [{", ".intercalate (text :: (known.take 1).toList)}]") law
    return texts.map fun head =>
      { steps := #[{ head }] ++ if (target.find? isCompoundCast).isSome then #[pushing] else #[]
        traits := trait "peels" ++ trait "uses a hypothesis" (!known.isEmpty) }

def opening : Proposer := fun _ goal => do
  let target ← targetOf goal
  let some comparison := comparison? target | return #[]
  return ((← squaringRoot comparison) ++ (← byDistance comparison)).map (.of ·) ++ (← peeling target)

public def openingRule : Rule :=
  { id := "estimate", source := "opening", name := "arithmetic", needs? := "linarith"
    applies := (·.target matches .order | .equation), action := .step opening }

end Mallet.Rules
