module
public import Mallet.Search.Rule
import Mallet.Rules.Readings
import Mallet.Script.Print

/-! One step backwards: a hypothesis, a constructor, a premise or congruence. -/

namespace Mallet.Rules
open Lean Meta Search

/-- If `reading` concludes `target`: whether that determines all the values that it speaks of. -/
def fit? (reading : Reading) (target : Expr) : MetaM (Option Bool) := withoutModifyingState do
  let (_, arguments, conclusion) ← reading.open
  if conclusion.getAppFn.isMVar then return none
  let isSameHead := (← whnfR target).getAppFn.constName == reading.head
  let test := withTransparency (if isSameHead then .default else .instances) (isDefEq conclusion target)
  unless (← withHeartbeats? 100000 test).getD false do return none
  let mut isDetermined := true
  for (argument, kind) in arguments do
    if ← argument.mvarId!.isAssigned then continue
    let type ← inferType argument
    if kind.isInstImplicit then
      if (← trySynthInstance type) matches .none then return none
    else unless ← isProp type do isDetermined := false
  return isDetermined

/-- `apply` with each of `facts` that fits. An `↔` is applied in either direction. -/
def applying (facts : Array (String × Array Reading)) (goal : MVarId) : MetaM (Array Proposal) := do
  let target ← instantiateMVars (← goal.getType)
  facts.flatMapM fun (text, all) => do
    let some type := all[0]?.map Reading.type | return #[]
    let rec explicitHoles : Expr → String
      | .forallE _ _ body kind => (if kind.isExplicit then " _" else "") ++ explicitHoles body
      | _ => ""
    let applied := asArgument (text ++ explicitHoles type)
    let byHead (name : Name) := all.find? fun reading => reading.proof.getLambdaBody.isAppOf name
    let forms := [(text, all[0]?), (s!"{applied}.mpr", byHead ``Iff.mpr), (s!"{applied}.mp", byHead ``Iff.mp)]
    forms.toArray.filterMapM fun (text, reading?) => do
      let some isDetermined ← reading?.bindM (fit? · target) | return none
      return some { Proposal.of s!"apply {text}" with odds := if isDetermined then 1 else 0.5 }

def named (context : GoalContext) (names : Array Name) : MetaM (Array (String × Array Reading)) := do
  (← citeAll names).mapM fun { name, text } => return (text, ← readingsOfPremise context name 0)

/-- The hypotheses, and the constructors of an inductive predicate. -/
public def applyingLocals : Proposer := fun context goal => do
  let own ← (← hypotheses).reverse.filterMapM fun decl => do
    unless (← whnfD decl.type).isForall do return none
    return some (← printLocal decl.fvarId, ← readingsOf decl.toExpr 0)
  let info? ← isInductive? (← whnfD (← goal.getType)).getAppFn.constName
  let isLogic (name : Name) := [``Eq, ``Or, ``And, ``Iff, ``Exists, ``Nat.le, ``Int.NonNeg].contains name
  let constructors := (info?.filter fun info => !isLogic info.name && (info.numCtors > 1 || info.numIndices > 0))
  applying (own ++ (← named context ((constructors.map (·.ctors.toArray)).getD #[]))) goal

public def applyingPremises (count : Nat) : Proposer := fun context goal => do
  applying (← named context ((← context.premises count) ++ context.vocabulary.laws.take 8)) goal

/-- Compares the arguments of the two sides, or those of the target and of a hypothesis with the same head. -/
def congruence : Proposer := fun _ goal => do
  let target := (← instantiateMVars (← goal.getType)).cleanupAnnotations
  let isAlike (one other : Expr) := one.isApp && one.getAppFn == other.getAppFn
  if let some (_, left, right) := target.eq? then return if isAlike left right then #[.of "congr 1"] else #[]
  if let some (left, right) := target.iff? then
    return if isAlike left right then #[{ steps := #[{ head := "apply Iff.of_eq" }, { head := "congr 1" }] }] else #[]
  (← hypotheses).reverse.filterMapM fun decl => do
    unless isAlike target (← instantiateMVars decl.type).cleanupAnnotations do return none
    return some { steps := #[{ head := s!"refine Eq.mp ?_ {← printLocal decl.fvarId}" }, { head := "congr 1" }] }

public def applyLocalRule : Rule :=
  { id := "apply-local", name := "premise application", fillsHoles := true, millis := 3, action := .step applyingLocals
    prior := fun shape => if shape.target == .data then 0 else if shape.hasHoles then 0.3 else 0.15 }

public def applyPremiseRule : Rule :=
  { id := "apply-step", name := "premise application", usesPremises := true, fillsHoles := true, millis := 5
    prior := fun shape => if shape.target == .data then 0 else if shape.hasHoles then 0.2 else 0.12
    action := .step (applyingPremises 24) }

public def applyingRules : Array Rule := #[applyLocalRule, applyPremiseRule,
  { id := "congr", name := "congruence", action := .step congruence
    prior := fun shape => match shape.target with | .equation | .iff | .other => 0.1 | .order => 0.02 | _ => 0 }]

end Mallet.Rules
