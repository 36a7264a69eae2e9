module
public import Mallet.Search.Rule
import Lean.Meta.Tactic.Assumption
import Mallet.Rules.Comparisons
import Mallet.Rules.Matcher
import Mallet.Script.Print

/-! Cases on the one condition under which a fact would prove the target, or rewrite it. -/

namespace Mallet.Rules
open Lean Meta Search

/-- The one claim among the open `arguments` that is no hypothesis, if all of it is known. -/
def conditionAmong? (arguments : Array (Expr × BinderInfo)) : MetaM (Option Expr) := do
  let claims ← arguments.filterMapM fun (argument, kind) => do
    let type ← Core.betaReduce (← instantiateMVars (← inferType argument))
    if kind.isInstImplicit || (← argument.mvarId!.isAssigned) || !(← isProp type) then return none
    return guard (type.hasMVar || (← findLocalDeclWithType? type).isNone) *> some type
  let #[claim] := claims | return none
  return guard (!claim.hasMVar) *> some claim

/-- What `claim` denies. -/
def denied? (claim : Expr) : MetaM (Option Expr) :=
  if let some (_, left, right) := claim.ne? then some <$> mkEq left right else pure claim.not?

def casesOn? (claim : Expr) (traits : Traits) : MetaM (Option Proposal) := do
  if (← withReducible ([claim, mkNot claim].findSomeM? findLocalDeclWithType?)).isSome then return none
  let name ← freshName `h
  return (← printTerm? claim).map (.of s!"by_cases {name} : {·}" traits)

/-- A premise proves the goal but for a disequation or a negation: the case that it leaves out is taken apart. -/
def onExceptions (count : Nat) : Proposer := fun context goal => do
  let target ← targetOf goal
  (← conditionalPremises context count).flatMapM fun fact => do
    (← fact.readings context).filterMapM fun reading => withoutModifyingState <| OptionT.run do
      guard ((← whnfR target).getAppFn.constName == reading.head)
      let (_, arguments, conclusion) ← reading.open
      guard (← unifies .instances conclusion target)
      OptionT.mk (casesOn? (← OptionT.mk (denied? (← OptionT.mk (conditionAmong? arguments)))) fact.traits)

/-- An equation rewrites a term of the target, if some condition holds. -/
def onSideConditions (count : Nat) : Proposer := fun context goal => do
  let place ← Place.of (← goal.getType)
  let facts := (← conditionalPremises context count).filter (·.outline.isEquation)
  ((matchSides facts #[place]).filter (!·.isReversed)).filterMapM fun found => withoutModifyingState <| OptionT.run do
    let { arguments, occurs := true, .. } ← OptionT.mk (found.unify? equationSides? place.claim) | failure
    let claim ← OptionT.mk (conditionAmong? arguments)
    let opposite? ← OptionT.lift (denied? claim)
    OptionT.mk (casesOn? (opposite?.getD claim) (found.traits ++ trait "a negation" opposite?.isSome))

public def conditionRules : Array Rule :=
  #[("exception", onExceptions 16), ("side condition", onSideConditions 24)].map fun (source, proposer) =>
    { id := "by-cases", source, name := "cases", usesPremises := true, losesNothing := fun _ => true
      applies := (!·.target matches .data | .forall), action := .step proposer }

end Mallet.Rules
