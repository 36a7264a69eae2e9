module
public import Mallet.Search.Rule
import Lean.Meta.Tactic.Assumption
import Mallet.Rules.Closers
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
  unless ← unifies (if isSameHead then .default else .instances) conclusion target do return none
  let mut isDetermined := true
  for (argument, kind) in arguments do
    if ← argument.mvarId!.isAssigned then continue
    let type ← inferType argument
    if kind.isInstImplicit then
      if (← trySynthInstance type) matches .none then return none
    else unless ← isProp type do isDetermined := false
  return isDetermined

/-- `apply` with each of `facts` that fits. An `↔` is applied in either direction. `weight` is given the rank. -/
def applying (facts : Array (String × Array Reading)) (goal : MVarId) (weight : Reading → Nat → Float := fun _ _ => 1) :
    MetaM (Array Proposal) := do
  let target ← instantiateMVars (← goal.getType)
  facts.zipIdx.flatMapM fun ((text, all), rank) => do
    let some ({ type, proof, .. } : Reading) := all[0]? | return #[]
    let applied := asArgument (text ++ explicitHoles type)
    let byHead (name : Name) := (all.filter (·.proof.getLambdaBody.isAppOf name)).take 1
    -- `apply` sees through a definition such as `Injective` or `⊆`.
    let plain := all.filter (·.proof.getLambdaBody.getAppFn == proof)
    let forms := [(text, plain), (s!"{applied}.mpr", byHead ``Iff.mpr), (s!"{applied}.mp", byHead ``Iff.mp)]
    forms.toArray.filterMapM fun (text, readings) => readings.findSomeM? fun reading => do
      let some isDetermined ← fit? reading target | return none
      let odds := (if isDetermined then 1 else 0.5) * weight reading rank
      return some { Proposal.of s!"apply {text}" with odds }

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

/-- Tuned: that a premise fits says less if the selector ranks it low, or if it fits every goal of its relation. -/
def weightOf (reading : Reading) (rank : Nat) : Float :=
  let sides := reading.type.getForallBody.getAppArgs.reverse.take 2
  (if sides.size == 2 && sides.all (·.isBVar) then 0.35 else 1) / (1 + rank.toFloat / 8)

public def applyingPremises (count : Nat) : Proposer := fun context goal => do
  applying (← named context ((← context.premises count) ++ context.vocabulary.laws.take 8)) goal weightOf

/-- The one assumption that `reading` needs to prove `target`, if that decides all else. -/
def condition? (reading : Reading) (target : Expr) : MetaM (Option Expr) := withoutModifyingState do
  let (_, arguments, conclusion) ← reading.open
  unless (← whnfR target).getAppFn.constName == reading.head do return none
  unless ← unifies .instances conclusion target do return none
  let claims ← arguments.filterMapM fun (argument, kind) => do
    let type ← Core.betaReduce (← instantiateMVars (← inferType argument))
    if kind.isInstImplicit || (← argument.mvarId!.isAssigned) || !(← isProp type) then return none
    return guard (type.hasMVar || (← findLocalDeclWithType? type).isNone) *> some type
  let #[claim] := claims | return none
  return guard (!claim.hasMVar) *> some claim

/-- A premise proves the goal but for a disequation or a negation: the case that it leaves out is taken apart. -/
def onExceptions (count : Nat) : Proposer := fun context goal => do
  let target ← instantiateMVars (← goal.getType)
  let readings ← (← context.premises count).flatMapM (readingsOfPremise context · 0)
  let exceptions ← (← readings.filterMapM (condition? · target)).filterMapM fun claim => do
    if let some (_, left, right) := claim.ne? then some <$> mkEq left right else return claim.not?
  let name ← freshName `h
  return (← exceptions.toList.eraseDups.toArray.filterMapM (printTerm? ·)).map (.of s!"by_cases {name} : {·}")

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
    prior := fun shape => if shape.target == .data then 0
      else shape.trustInLibrary * if shape.hasHoles then 0.2 else 0.12
    action := .step (applyingPremises 24) }

public def applyingRules : Array Rule := #[applyLocalRule, applyPremiseRule,
  { id := "exception", name := "cases", usesPremises := true, followsForm := true, action := .step (onExceptions 16)
    prior := fun shape => if (shape.target matches .data | .forall) || shape.follows "exception" then 0 else 0.2 },
  { id := "congr", name := "congruence", action := .step congruence
    prior := fun shape => match shape.target with | .equation | .iff | .other => 0.1 | .order => 0.02 | _ => 0 }]

end Mallet.Rules
