module
public import Lean.Meta.Basic
import Lean.Meta.AppBuilder
import Lean.Meta.Check
import Lean.Util.CollectFVars
import Mallet.Conjecture.Recursion
import Mallet.Conjecture.Statement

/-! Generalisations of a stuck goal that survive testing: without the context that both sides share, without
needless hypotheses, with variables for repeated subterms, and with a variable's occurrences told apart. -/

namespace Mallet.Conjecture
open Lean Meta

/-- `a = b` for `f a = f b`, the innermost first, and then the claim itself. -/
partial def cancellations (claim : Expr) : MetaM (List Expr) := do
  let some (_, left, right) := claim.eq? | return [claim]
  if left.getAppFn != right.getAppFn || left.getAppNumArgs != right.getAppNumArgs then return [claim]
  let #[(a, b)] := (left.getAppArgs.zip right.getAppArgs).filter fun (a, b) => a != b | return [claim]
  unless ← isDefEq (← inferType a) (← inferType b) do return [claim]
  return (← cancellations (← mkEq a b)) ++ [claim]

partial def countOf (part e : Expr) : Nat :=
  if e == part then 1 else match e with
    | .app .. => (e.getAppArgs.map (countOf part)).sum
    | .forallE _ first second _ => countOf part first + countOf part second
    | .lam _ _ inner _ | .mdata _ inner => countOf part inner
    | _ => 0

/-- Replaces the occurrences of `part` whose numbers are `chosen`. The state counts them. -/
partial def replaceSome (part new : Expr) (chosen : Nat → Bool) (e : Expr) : StateM Nat Expr := do
  if e == part then return ← modifyGet fun seen => (if chosen seen then new else e, seen + 1)
  match e with
  | .app .. => mkAppN e.getAppFn <$> e.getAppArgs.mapM (replaceSome part new chosen)
  | .forallE name first second kind =>
    return .forallE name (← replaceSome part new chosen first) (← replaceSome part new chosen second) kind
  | .lam name type inner kind => return .lam name type (← replaceSome part new chosen inner) kind
  | .mdata _ inner => replaceSome part new chosen inner
  | _ => return e

def isData (e : Expr) : MetaM Bool := do
  let type ← inferType e
  return !(← isProof e) && !(← isTypeFormer e) && !type.isForall && !type.isConstOf ``Bool && (← isClass? type).isNone

/-- A statement that is one step more general, if any survives testing. -/
def widen? (statement : Expr) : MetaM (Option Expr) := withParts statement fun premises conclusion => do
  let whole := premises.foldr (mkForall `h .default) conclusion
  let surviving? (part : Expr) (chosen : Nat → Bool) : MetaM (Option Expr) := do
    withLocalDeclD `x (← inferType part) fun x => do
      let changed := (replaceSome part x chosen whole).run' 0
      unless ← isTypeCorrect changed do return none
      let wider ← withParts changed closeOver
      return if ← isPlausible wider then some wider else none
  let repeated ← ((subterms whole).filter (countOf · whole > 1)).filterM isData
  if let some wider ← (repeated.take 8).findSomeM? (surviving? · fun _ => true) then return wider
  let some (_, left, right) := conclusion.eq? | return none
  unless premises.isEmpty do return none
  let parts ← (repeated.take 3 ++ (collectFVars {} whole).fvarIds.map Expr.fvar).filterM isData
  parts.findSomeM? fun part => do
    let (before, after) := (countOf part left, countOf part right)
    if before + after < 3 || before * after > 6 then return none
    (List.range (before * after)).findSomeM? fun pair =>
      surviving? part fun seen => seen == pair / after || seen == before + pair % after

/-- Tuned: it takes a longer test to see that a premise is needed, since the cases that it excludes may be rare. -/
def carefulEffort : Nat := 4

/-- `statement` without the premises that no test shows to be needed. -/
def trimmed (statement : Expr) : MetaM Expr := withParts statement fun premises conclusion => do
  let needed ← premises.reverse.foldlM (init := premises) fun kept premise => do
    let fewer := kept.erase premise
    return if ← isPlausible (← closeOver fewer conclusion) carefulEffort then fewer else kept
  closeOver needed conclusion

/-- The most general form that survives testing, or `none` if no step can be taken. -/
def widest? (statement : Expr) : MetaM (Option Expr) := do
  let mut widest := statement
  for _ in [:5] do
    let some wider ← widen? widest | break
    widest := wider
  if widest == statement then return none
  return if ← isPlausible widest (2 * carefulEffort) then some widest else none

/-- Statements from which `conclusion` follows under `premises`, the most general first. The last may be
no more general than the goal. -/
public def generalisations (premises : List Expr) (conclusion : Expr) : MetaM (List Expr) := do
  let mut (wide, plain) := ([], [])
  -- It has to be split first.
  if (conclusion.find? (·.isConstOf ``ite)).isSome then return []
  for claim in ← cancellations conclusion do
    let whole ← closeOver premises claim
    let bare ← closeOver [] claim
    let lean ← if ← isPlausible bare carefulEffort then pure bare
      else if ← isPlausible whole carefulEffort then trimmed whole else continue
    if let some statement ← widest? lean then wide := wide ++ [statement]
    -- A premise may be needed only once a subterm that it speaks of has become a variable.
    else if lean != whole then wide := wide ++ (← (← widest? whole).mapM trimmed).toList
    plain := plain ++ [lean]
    if plain.length ≥ 2 then break
  return (wide ++ plain.take 1).eraseDups

end Mallet.Conjecture
