module
public import Mallet.Search.Rule
import Lean.Meta.RecExt
import Mallet.Rules.Cases
import Mallet.Script.Print

/-! Induction: on a variable, on a derivation, on a function's recursion, or by a premise. -/

namespace Mallet.Rules
open Lean Meta Search

/-- Structural induction, with the other variables fixed and then generalised; and the induction of the
user's recursive functions. -/
def inducting : Proposer := fun context goal => do
  let variables ← variablesOf goal
  let isRecursive (decl : LocalDecl) := return (← inductiveOf? decl).any (·.isRec)
  let derivations ← (← hypotheses).filterM fun decl =>
    return (← inductiveOf? decl).any fun info => info.isRec && context.vocabulary.inductives.contains info.name
  let mut (structural, generalised) := ((#[] : Array Step), (#[] : Array Step))
  for subject in derivations ++ (← variables.reverse.filterM isRecursive) do
    let step : Step := { head := s!"induction {← printLocal subject.fvarId}", layout := .alternatives }
    let type ← instantiateMVars subject.type
    let isFree (other : LocalDecl) := other.fvarId != subject.fvarId && !type.containsFVar other.fvarId
    let others ← (variables.reverse.filter isFree).mapM (printLocal ·.fvarId)
    structural := structural.push step
    unless others.isEmpty do
      generalised := generalised.push { step with flags := #[" ".intercalate ("generalizing" :: others.toList)] }
  let functions ← citeAll (← (context.definitions .own).filterM (isRecursiveDefinition ·))
  let functional := functions.map fun { text, .. } => { head := s!"fun_induction {text}", layout := .alternatives }
  -- A hypothesis about the variable becomes an assumption of the induction hypothesis, which it may only weaken.
  let burdens ← (← hypotheses).filterM fun decl => do
    let type ← instantiateMVars decl.type
    return variables.any (type.containsFVar ·.fvarId)
  let clearing : Step := { head := " ".intercalate ("clear" :: (← burdens.toList.mapM (printLocal ·.fvarId))) }
  let unburdened := if burdens.isEmpty || !derivations.isEmpty then #[] else structural.map ({ steps := #[clearing, ·] })
  return (structural.take 1 ++ functional ++ generalised ++ structural.drop 1).map .ofStep ++ unburdened

/-- Induction by a premise that is an eliminator, such as `Finset.induction_on`. -/
def eliminating (count : Nat) : Proposer := fun context goal => do
  let eliminators ← (← context.premises count).filterM fun name => do
    let conclusion := (← getConstVal name).type.getForallBody
    return conclusion.isApp && conclusion.getAppFn.isBVar
  let variables ← variablesOf goal
  (← citeAll (eliminators.take 3)).flatMapM fun { text, .. } => variables.mapM fun subject =>
    return { steps := #[{ head := s!"induction {← printLocal subject.fvarId} using {text}", layout := .alternatives }] }

public def inductionRules : Array Rule := #[
  { id := "induct", name := "induction", family := .induction, action := .step inducting
    prior := fun shape => (if shape.hasRecursion || shape.hasPredicates then 0.45 else 0.15) *
      if shape.path.contains "induct" then 0.15 else 1 },
  { id := "eliminate", name := "induction", family := .induction, usesPremises := true
    prior := fun shape => if shape.path.contains "eliminate" then 0.08 else 0.25, action := .step (eliminating 48) }]

end Mallet.Rules
