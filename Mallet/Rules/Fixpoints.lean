module
public import Mallet.Search.Rule
import Lean.Meta.KAbstract
import Mallet.Script.Print

/-! Induction on the run of a `partial_fixpoint` that has returned. -/

namespace Mallet.Rules
open Lean Meta Search

/-- `claim` as a function of `values`. -/
def abstracted (claim : Expr) (values : Array Expr) : MetaM Expr :=
  values.foldrM (init := claim) fun value body => do
    let name ← if value.isFVar then value.fvarId!.getUserName else freshName `x
    return .lam name (← inferType value) (← kabstract body value) .default

/-- `principle` ends in `f xs = some r → motive xs r`, and `returned` is such an equation. The other hypotheses about
`xs` and `r` become assumptions of the motive. -/
def byCorrectness? (principle : Name) (returned : LocalDecl) (goal : MVarId) : MetaM (Option String) :=
  withoutModifyingMCtx do
    let principle ← mkConstWithFreshMVarLevels principle
    let (arguments, _, conclusion) ← forallMetaTelescope (← inferType principle)
    unless ← isDefEq arguments.back! returned.toExpr do return none
    let values ← conclusion.getAppArgs.mapM instantiateMVars
    let others ← (← hypotheses).filterM fun decl => do
      let claim ← instantiateMVars decl.type
      return decl.fvarId != returned.fvarId && values.any fun value => value.isFVar && value.occurs claim
    let claim ← instantiateMVars (← mkForallFVars (others.map (·.toExpr)) (← goal.getType))
    conclusion.getAppFn.mvarId!.assign (← abstracted claim values)
    printTerm? (← instantiateMVars (mkAppN principle (arguments ++ others.map (·.toExpr)))) (hole := "?_")

def onRuns : Proposer := fun context goal => do
  (← hypotheses).reverse.filterMapM fun decl => do
    let some (_, call, result) := (← instantiateMVars decl.type).cleanupAnnotations.eq? | return none
    let (function, env) := (call.getAppFn.constName, ← getEnv)
    let name := function ++ `partial_correctness
    unless result.isAppOf ``Option.some && (context.definitions .all).contains function && isReservedName env name do
      return none
    unless env.contains name do executeReservedNameAction name
    return (← byCorrectness? name decl goal).map (.of s!"refine {·}")

public def fixpointRule : Rule :=
  { id := "induct", source := "runs", name := "induction", family := .induction
    applies := fun shape => shape.hasHypotheses && shape.hasDefinitions, action := .step onRuns }

end Mallet.Rules
