module
public import Mallet.Search.Rule
import Mallet.Rules.Forward
import Mallet.Rules.Mathematics.Triggers
import Mallet.Rules.Matcher
import Mallet.Rules.Plugging
import Mallet.Rules.Terms
import Mallet.Script.Print

/-! Intermediate claims: a fact is stated at the goal's terms, and the assumptions that no hypothesis meets become
goals. -/

namespace Mallet.Rules
open Lean Meta Search

/-- The calls in `claim` that could decide its values. Logic and relations match too much. -/
def triggersOf (claim : Expr) : MetaM (List Expr) := do
  let calls := (← subtermsOf #[← instantiateMVars claim]).filter fun term =>
    term.isApp && term.hasExprMVar && !term.getAppFn.isMVar
  return (← calls.filterM fun call => notM (isProp call) <&&> notM (isType call)).toList

/-- Tuned: the most triggers of one fact that are matched, the most instances of it, and the most of all facts. -/
def maxTriggers : Nat := 3
def maxInstances : Nat := 2
def maxClaims : Nat := 12

/-- Whether the explicit arguments that are given decide the implicit ones. -/
def areImplied (arguments : Array (Expr × BinderInfo)) : MetaM Bool := do
  let given ← arguments.filterM fun (hole, kind) => pure kind.isExplicit <&&> hole.mvarId!.isAssigned
  let types ← given.mapM (·.1.mvarId!.getType)
  arguments.allM fun (hole, kind) => pure (kind.isExplicit || kind.isInstImplicit || types.any hole.occurs) <||>
    isTypeFormer hole

/-- The instances of `fact` that leave an assumption or two, each as the end of a `have` and as what it claims. -/
def conditionalUses (fact : Known) (terms : Array Expr) : MetaM (Array (String × Expr × Traits)) :=
  withoutModifyingState do
    let proof ← fact.proof
    let (holes, kinds, conclusion) ← forallMetaTelescope (← instantiateMVars (← inferType proof))
    if conclusion.getAppFn.isMVar then return #[]
    let found : MetaM (Option (String × Expr × Traits)) := withoutModifyingMCtx do
      let some (some (met, left)) ← quietly? (settle? (holes.zip kinds)) | return none
      let claim ← instantiateMVars conclusion
      if left == 0 || left > maxLeft || claim.hasExprMVar then return none
      let some text ← printTerm? (← instantiateMVars (mkAppN proof holes)) (hole := "?_") | return none
      let stated? ← if ← areImplied (holes.zip kinds) then pure (some "")
        else Option.map (s!": {·} ") <$> printTerm? claim
      return stated?.map (s!"{·}:= {text}", claim, amount "claims met" met ++ amount "claims left" left)
    let (_, all) ← (forMatches terms found false ((← triggersOf conclusion).take maxTriggers)).run #[]
    return ((all.toList.eraseDupsBy (·.1 == ·.1)).take maxInstances).toArray

def claiming (facts : Array Known) (goal : MVarId) : MetaM (Array Proposal) := do
  let (places, terms, name) := (← placesOf goal, ← termsOf goal, ← freshName `h)
  let uses ← (facts.filter (·.outline.assumptions > 0)).flatMapM fun fact =>
    return (← conditionalUses fact terms).map fun (text, claim, traits) => (text, claim, traits ++ fact.traits)
  ((uses.filter fun (_, claim, _) => !places.any (·.claim == claim)).take maxClaims).mapM fun (text, claim, traits) =>
    return { steps := #[{ head := s!"have {name} {text}", layout := .holes }]
             traits := traits ++ (← bearingOf places claim) ++ trait "names a witness" (claim.isAppOf ``Exists) }

public def claimRules : Array Rule := #[
  { id := "forward", source := "claims", name := "forward reasoning"
    applies := fun shape => shape.hasUniversal && shape.target != .forall
    action := .step fun context goal => do claiming (← knownHypotheses context) goal },
  { id := "forward", source := "premises' claims", name := "forward reasoning", usesPremises := true, widths := 1
    applies := (·.target != .forall)
    action := .step fun context goal => do claiming (← knownPremises context 16) goal }]

end Mallet.Rules
