module
public import Mallet.Search.Rule
import Mallet.Rules.Comparisons
import Mallet.Rules.Matcher
import Mallet.Rules.Plugging
import Mallet.Script.Print

/-! The middle term of a chain, for any relation that has a lemma `trans`. A fact that fits one end of the target
gives it. -/

namespace Mallet.Rules
open Lean Meta Search

/-- If `reading` has the first or the last side of `target`, and that decides its other side: its text with `?_` for
the assumptions left, that other side, and the number of those assumptions. -/
def link? (reading : Reading) (target : Expr) (isFirst : Bool) : MetaM (Option (String × Expr × Nat)) :=
  withoutModifyingState do
    let (proof, arguments, conclusion) ← reading.open
    let conclusion := conclusion.cleanupAnnotations.headBeta
    unless conclusion.getAppNumArgs == target.getAppNumArgs && conclusion.isAppOf target.getAppFn.constName do
      return none
    let (near, far) := if isFirst then (conclusion.appFn!.appArg!, conclusion.appArg!)
      else (conclusion.appArg!, conclusion.appFn!.appArg!)
    let wanted := if isFirst then target.appFn!.app far else (target.appFn!.appFn!.app far).app target.appArg!
    unless ← pure (!near.getAppFn.isMVar) <&&> unifies .instances conclusion wanted do return none
    let some (some (_, left)) ← quietly? (settle? arguments) | return none
    let middle ← instantiateMVars far
    return (← printTerm? (← instantiateMVars proof) (hole := "?_")).map (·, middle, left)

/-- How a `calc` would say that `proof` leads from one end of `target` to `middle`. -/
def asLink? (target middle : Expr) (isFirst : Bool) (proof : String) : MetaM (Option ChainLink) := OptionT.run do
  let earlier ← mkFreshExprMVar (← inferType middle)
  let upTo (side : Expr) := OptionT.mk (printTerm? (mkApp2 target.appFn!.appFn! earlier side))
  let (own, other) := if isFirst then (middle, target.appArg!) else (target.appArg!, middle)
  return { isFirst, proved := s!"{← upTo own} := {proof}", left := ← upTo other }

def linking (count : Nat) : Proposer := fun context goal => do
  let (env, target) := (← getEnv, ← targetOf goal)
  unless target.getAppNumArgs ≥ 2 && env.contains (target.getAppFn.constName ++ `trans) do return #[]
  let (whole, head) := (Glance.of env target, (← whnfR target).getAppFn.constName)
  ((← knownHypotheses context) ++ (← knownPremises context count)).flatMapM fun fact => do
    let readings := (← fact.readings context).filter (·.head == head)
    (readings.flatMap fun reading => #[(reading, true), (reading, false)]).filterMapM fun (reading, isFirst) => do
      let some (text, middle, left) ← link? reading target isFirst | return none
      let (start, finish) := (target.appFn!.appArg!, target.appArg!)
      if middle == start || middle == finish then return none
      let (near, far) := if isFirst then (start, finish) else (finish, start)
      let glance := Glance.of env middle
      let chain := if isFirst then s!"{asArgument text}.trans ?_" else s!".trans ?_ {asArgument text}"
      let link? ← if left == 0 then asLink? target middle isFirst text else pure none
      return (Proposal.ofStep { head := s!"refine {chain}", link? }).with <|
        fact.usedFor fact.outline.conclusion ++ trait "reversed" (!isFirst) ++ amount "claims left" left ++
          growthOf "replacement" (Glance.of env near).size glance.size ++
          share "terms at the other end" (glance.sharedWith (.of env far)) glance.parts.size ++
          amount "brings symbols" (glance.symbols.toList.countP (!whole.symbols.contains ·))

public def chainRules : Array Rule := #[
  { id := "rewrite", source := "ends", name := "rewriting", usesPremises := true, widths := 1
    applies := (·.target matches .order | .other), action := .step (linking 32) }]

end Mallet.Rules
