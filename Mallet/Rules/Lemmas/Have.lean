module
public import Mallet.Search.Rule
import Lean.Meta.Tactic.Clear
import Mallet.Conjecture.Statement
import Mallet.Script.Print

/-! States a conjecture as a `have`. -/

namespace Mallet.Rules.Lemmas
open Lean Meta Conjecture Search

/-- The locals that no lemma needs: all but the type variables and instances. -/
def particulars : MetaM (Array FVarId) := return (← (← locals).filterM (notM <| isParameter ·)).map (·.fvarId)

/-- A goal in which to state lemmas. -/
public def baseGoal : MetaM MVarId := do
  (← mkFreshExprSyntheticOpaqueMVar (mkConst ``True)).mvarId!.tryClearMany (← particulars)

/-- As `(xs ys : List α) (h : p xs) : claim`. If it `ascribes`, an equation shows its type. -/
def signatureText? (statement : Expr) (style : Style) (ascribes : Bool) :
    MetaM (Option String) := OptionT.run do
  forallTelescope statement fun locals conclusion => do
    let mut groups : Array (List String × String) := #[]
    let mut premises := 0
    for x in locals do
      let type ← OptionT.mk (printTerm? (← inferType x) style)
      if ← isProof x then
        premises := premises + 1
        let name := if (← locals.filterM (isProof ·)).size == 1 then "h" else s!"h{premises.toSubscriptString}"
        groups := groups.push ([name], type)
      else
        let name ← printLocal x.fvarId!
        groups := if groups.back?.any (·.2 == type)
          then groups.modify (groups.size - 1) fun (names, type) => (names ++ [name], type)
          else groups.push ([name], type)
    let binders := groups.toList.map fun (names, type) => s!"({" ".intercalate names} : {type}) "
    let print (term : Expr) := OptionT.mk (printTerm? term style)
    let claim ← match conclusion.eq?, ascribes with
      | some (type, left, right), true => pure s!"{← print left} = ({← print right} : {← print type})"
      | _, _ => print conclusion
    return s!"{String.join binders}: {claim}"

/-- Text that Lean reads back as the statement after `have label`, and the goal that it opens. -/
public def signatureOf? (runner : Runner) (base : MVarId) (label : Name) (statement : Expr) :
    MetaM (Option (String × MVarId)) := do
  let printings := Style.all.flatMap fun style => [(style, false), (style, true)]
  base.withContext <| printings.findSomeM? fun (style, ascribes) => do
    let some text ← signatureText? statement style ascribes | return none
    let copy ← mkFreshExprSyntheticOpaqueMVar (← base.getType)
    let some goals ← runner.run? copy.mvarId! s!"have {label} {text} := ?_" | return none
    let ([rest], [claim]) ← goals.partitionM fun goal => return (← goal.getDecl).lctx.usesUserName label
      | return none
    let isSame ← rest.withContext do
      withReducibleAndInstances (isDefEq (← getLocalDeclFromUserName label).type statement)
    return if isSame then some (text, claim) else none

/-- The step that makes `statement` a goal of the search. That goal has none of the present locals, so it is one node
wherever the lemma is wanted. -/
public def asGoal? (runner : Runner) (statement : Expr) (traits : Traits) : MetaM (Option Proposal) :=
  withoutModifyingState do
    let (name, others) := (← freshName (.mkSimple (← nameFor statement)), ← particulars)
    return (← signatureOf? runner (← baseGoal) name statement).map fun (signature, _) => {
      steps := #[{ head := s!"have {name} {signature}", layout := .lemma }], traits
      narrow := fun place goal => if place == 0 then goal.tryClearMany others else pure goal }

end Mallet.Rules.Lemmas
