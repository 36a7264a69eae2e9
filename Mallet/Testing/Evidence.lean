module
public import Mallet.Testing.Trial
import Lean.Meta.Tactic.Cases
import Lean.Meta.Tactic.Simp.Main
import Lean.Meta.WHNF
import Mallet.Compat.Evaluation
import Mallet.Testing.Compile
import Mallet.Testing.Cuts
import Mallet.Testing.Kernel
import Mallet.Testing.Quote

/-! Proofs of closed propositions, and of their negations, with the interpreter as a guide.
The kernel is asked to compute only what the interpreter has computed within its bounds. -/

public section
namespace Mallet.Testing
open Lean Meta

private def truthOf (claim : Expr) : TestM Truth := do
  if claim.hasFVar || claim.hasMVar then return .unknown
  return (← run? (10 * testFuel) (evaluator.judge [] (← (compileClaim claim).start))).getD .unknown

private def valueOf? (term : Expr) : TestM (Option Value) := do
  run? (10 * testFuel) (evaluator.evaluate [] (← (compileTerm term).start))

/-- A proof of `term = value`. The kernel cannot unfold every well-founded definition; `cbv` uses its equations. -/
private def computation (term value : Expr) : MetaM Expr := do
  let claim ← mkEq term value
  let direct ← mkExpectedTypeHint (← mkEqRefl value) claim
  if ← kernelAccepts claim direct then return direct
  mkExpectedTypeHint (← Compat.evaluateByEquations term) claim

/-- A proof of `claim` if it `holds`, or else of its negation. -/
private def byDecision? (claim : Expr) (holds : Bool) : TestM (Option Expr) := do
  let some decision ← decision? claim | return none
  let some (.data index _) ← valueOf? decision | return none
  guard (index == holds.toNat)
  let evaluated ← computation (mkApp2 (mkConst ``Decidable.decide) claim decision) (toExpr holds)
  return mkApp3 (mkConst (if holds then ``of_decide_eq_true else ``of_decide_eq_false)) claim decision evaluated

private def unfolded (claim : Expr) : MetaM Expr := do
  let reduced ← whnfCore claim
  if reduced != claim then return reduced else (← unfoldDefinition? claim).getDM failure

mutual
/-- `claim` with each argument that is data replaced by its value, and a proof that the two are equal. -/
private partial def evaluateArguments (claim : Expr) : TestM (Expr × Expr) := do
  let mut (result, proof) := (claim.getAppFn, ← mkEqRefl claim.getAppFn)
  for argument in claim.getAppArgs do
    let isIndependent := (← whnfD (← inferType result)).isArrow
    match ← if isIndependent then valueOf? argument else pure none with
    | some value@(.nat _) | some value@(.data ..) =>
      let term ← quote (← inferType argument) value
      (result, proof) := (result.app term, ← mkCongr proof (← computation argument term))
    | _ => (result, proof) := (result.app argument, ← mkCongrFun proof argument)
  return (result, proof)

partial def quote (type : Expr) (value : Value) : TestM Expr := do
  let machine ← get
  quoteValue (fun claim => (prove claim).run' machine) type value

/-- Values for the variables of `claim` at which it fails, each with its name; and `proof` turned into `False`. -/
partial def falsify (claim proof : Expr) (values : List Value) : TestM (List (Name × Expr) × Expr) := do
  match claim with
  | .mdata _ claim => falsify claim proof values
  | .letE _ _ value body _ => falsify (body.instantiate1 value) proof values
  | .forallE name domain body _ =>
    let given (term : Expr) := falsify (body.instantiateBetaRevRange 0 1 #[term]) (proof.app term)
    if let some choice ← fixedChoice? domain then
      let (shown, absurdity) ← given choice values
      return (if (← whnfR domain).isSort then (name, choice) :: shown else shown, absurdity)
    if ← isProp domain then return ← given (← prove domain) values
    let value :: rest := values | failure
    let term ← quote domain value
    let (shown, absurdity) ← given term rest
    return ((name, term) :: shown, absurdity)
  | _ => return ([], ← deny claim proof)

/-- The values that refute a closed claim. -/
private partial def refutation (claim : Expr) : TestM (List Value) := do
  let trial ← (compileTrial claim).start
  let some (_, outcome) := (← trial.search 4).counterexample? | failure
  return outcome.values

partial def prove (claim : Expr) : TestM Expr := withIncRecDepth do
  let claim := claim.cleanupAnnotations
  if let some proof ← byDecision? claim true then return proof
  if let .forallE name domain body _ := claim then
    if !(← isProp domain) then return ← bySimplification claim
    return ← withLocalDeclD name domain fun h => do
      if (← truthOf domain) != .no then mkLambdaFVars #[h] (← prove (body.instantiate1 (← prove domain)))
      else mkLambdaFVars #[h] (← mkFalseElim (body.instantiate1 h) (← deny domain h))
  let some info ← isInductive? claim.getAppFn.constName | prove (← unfolded claim)
  if let some (domain, property) := claim.app2? ``Exists then
    let never ← withLocalDeclD `x domain fun x => do mkForallFVars #[x] (mkNot (property.beta #[x]))
    let witness ← quote domain ((← refutation never).headD .proof)
    return ← mkAppOptM ``Exists.intro #[domain, property, witness, ← prove (property.beta #[witness])]
  let (evaluated, equation) ← evaluateArguments claim
  for constructor in info.ctors do
    let constructor := mkConst constructor claim.getAppFn.constLevels!
    let (fields, _, conclusion) ← forallMetaTelescope (← inferType constructor)
    let opened ← getMCtx
    for pairs in waysToCut (conclusion.getAppArgs.zip evaluated.getAppArgs).toList do
      if ← pairs.allM (fun (pattern, part) => isDefEq pattern part) <&&> isDefEq conclusion evaluated <&&>
          fill fields then
        return ← mkEqMPR equation (← instantiateMVars (mkAppN constructor fields))
      setMCtx opened
  failure

/-- Finds values for the `fields` that are still open, such that all the premises among them hold. -/
private partial def fill (fields : Array Expr) : TestM Bool := do
  let open' ← fields.filterM fun field => return !(← field.mvarId!.isAssigned)
  let never ← instantiateMVars (← mkForallFVars open' (mkConst ``False) (binderInfoForMVars := .default))
  let mut some values ← (try some <$> refutation never catch _ => pure none) | return false
  for field in open' do
    let type ← instantiateMVars (← inferType field)
    let isPremise ← isProp type
    field.mvarId!.assign (← quote type (values.headD .proof))
    unless isPremise do values := values.tail
  return true

/-- `False`, from a `proof` of a false `claim`. -/
partial def deny (claim proof : Expr) : TestM Expr := withIncRecDepth do
  let claim := claim.cleanupAnnotations
  if let some denial ← byDecision? claim false then return denial.app proof
  if claim.isForall then return (← falsify claim proof (← refutation claim)).2
  unless (← isInductive? claim.getAppFn.constName).isSome do return ← deny (← unfolded claim) proof
  let (evaluated, equation) ← evaluateArguments claim
  let denial ← mkFreshExprMVar (← mkArrow evaluated (mkConst ``False))
  if evaluated.isEq || evaluated.isAppOf ``Exists then denial.mvarId!.assign (← bySimplification (mkNot evaluated))
  else if let some position ← cutIndex? evaluated then denial.mvarId!.assign (← denyEachCut evaluated position)
  else
    let (derivation, goal) ← denial.mvarId!.intro1
    invert goal derivation 3
  return (← instantiateMVars denial).app (← mkEqMP equation proof)

/-- Closes `goal` by cases on `derivation`: each way to it has a premise that is false. -/
private partial def invert (goal : MVarId) (derivation : FVarId) (depth : Nat) : TestM Unit := do
  for { mvarId, fields, .. } in ← goal.cases derivation do denyPremise mvarId fields depth

private partial def denyPremise (goal : MVarId) (fields : Array Expr) (depth : Nat) : TestM Unit := goal.withContext do
  let premises ← ((← getPropHyps).filter (fields.contains <| .fvar ·)).mapM fun id =>
    return (id, ← instantiateMVars (← id.getType))
  if let some (id, claim) ← premises.findM? fun (_, claim) => return (← truthOf claim) == .no then
    return ← goal.assign (← deny claim (.fvar id))
  let some (id, _) := premises[0]? | failure
  if depth == 0 then failure else invert goal id (depth - 1)

/-- The negation of `claim`. `cases` cannot match its list at `position` with `s ++ t`, so that becomes an equation. -/
private partial def denyEachCut (claim : Expr) (position : Nat) : TestM Expr := do
  let list := claim.getArg! position
  let general ← withLocalDeclD `list (← inferType list) fun other => do
    let derived := mkAppN claim.getAppFn (claim.getAppArgs.set! position other)
    mkForallFVars #[other] (← mkArrow derived (← mkArrow (← mkEq list other) (mkConst ``False)))
  let general ← mkFreshExprMVar general
  let (locals, goal) ← general.mvarId!.introN 2
  for { mvarId, fields, .. } in ← goal.cases locals[1]! do
    let (equation, goal) ← mvarId.intro1
    goal.withContext do
      let some (front, back) := appended? (← instantiateMVars (← equation.getType)).appArg!
        | for { mvarId, subst, .. } in ← goal.cases equation do denyPremise mvarId (fields.map subst.apply) 3
      let others := fields.filter fun field => field.isFVar && field != front && field != back
      let property ← mkLambdaFVars #[front, back] (← mkForallFVars others (mkConst ``False))
      let machine ← get
      let everywhere ← atEachCut (fun claim => (prove claim).run' machine) property list
      goal.assign (mkAppN everywhere (#[front, back, .fvar equation] ++ others))
  withLocalDeclD `derivation claim fun derivation => do
    mkLambdaFVars #[derivation] (mkApp3 (← instantiateMVars general) list derivation (← mkEqRefl list))

private partial def bySimplification (claim : Expr) : TestM Expr := do
  let context ← Simp.mkContext { decide := true } #[← getSimpTheorems] (← getSimpCongrTheorems)
  let (result, _) ← simp claim context #[← Simp.getSimprocs]
  guard result.expr.isTrue
  mkOfEqTrue (← result.getProof)
end

end Mallet.Testing
