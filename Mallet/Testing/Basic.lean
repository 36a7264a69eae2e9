module
public import Lean.Meta.Basic
import Lean.Meta.Tactic.Util
import Mallet.Limits
import Mallet.Testing.Evidence
import Mallet.Testing.Kernel
import Mallet.Testing.Landmarks

/-! Tests claims on values. One unit of effort is a few milliseconds, and the same call gives the same answer.

A hypothesis that quantifies over an infinite type, as an induction hypothesis may, can only be sampled. A test that
rests on such a hypothesis never refutes a claim: at most it makes it `doubted`. -/

public section
namespace Mallet.Testing
open Lean Meta

inductive Verdict where
  /-- The claim is false. -/
  | refuted
  /-- The claim is false if an inner quantifier behaves everywhere as it did on the samples. -/
  | doubted
  /-- The claim held in this many tests that met its hypotheses, and failed in none. -/
  | survived (tests : Nat)
  | untestable
  deriving Inhabited, DecidableEq, Repr

/-- `claim` for all values of the locals that `keeps` accepts, and of those that it mentions. -/
private def closure? (claim : Expr) (keeps : LocalDecl → Bool) : MetaM (Option Expr) := do
  let mut closed ← instantiateMVars claim
  for decl in (← getLCtx).decls.toList.reverse.filterMap id do
    if closed.containsFVar decl.fvarId || keeps decl then
      closed ← instantiateMVars (← mkForallFVars #[decl.toExpr] closed (usedLetOnly := false))
  return if closed.hasMVar || closed.hasSorry || !(← isProp closed) then none else atLowestUniverses closed

private def closedGoal? (goal : MVarId) : MetaM (Option Expr) :=
  goal.withContext do closure? (← goal.getType) (!·.isImplementationDetail)

private def trialOf (claim : Expr) : MetaM Trial :=
  return { ← (compileTrial claim).start with landmarks := landmarksOf (← getEnv) claim }

private def verdictOn (closed? : Option Expr) (effort : Nat) : MetaM Verdict := withLCtx {} {} do
  let some claim := closed? | return .untestable
  let tally ← ((← trialOf claim).search effort).run' {}
  return if tally.counterexample?.isSome then .refuted
    else if tally.doubtful > 0 then .doubted
    else if tally.judged > 0 then .survived tally.passed else .untestable

/-- Tests `claim` for all values of the locals in it. The hypotheses in the context are not assumed. -/
def test (claim : Expr) (effort : Nat := 1) : MetaM Verdict := do
  verdictOn (← closure? claim (·.binderInfo.isInstImplicit)) effort

/-- Tests a goal under its hypotheses. -/
def testGoal (goal : MVarId) (effort : Nat := 1) : MetaM Verdict := do verdictOn (← closedGoal? goal) effort

/-- Small values at which the goal is false, each as `x := …`. The kernel has confirmed them, by a proof whose
constants were given to `trusts`. The variables that `numbers` names have those values. -/
def refute? (goal : MVarId) (effort : Nat) (trusts : Array Name → MetaM Bool := fun _ => pure true)
    (numbers : List (Name × Int) := []) : MetaM (Option (List MessageData)) := do
  let some claim ← closedGoal? goal | return none
  withLCtx {} {} <| withoutModifyingState <| StateRefT'.run' (s := ({} : Machine)) do
    let trial := (← trialOf claim).near numbers
    let some (size, found) := (← trial.search effort).counterexample? | return none
    let small ← trial.shrink size found
    withLocalDeclD `claim claim fun assumed => do
      let some (shown, absurdity) ← quietly? ((falsify claim assumed small.values).run' (← get)) | return none
      let proof ← instantiateMVars (← mkLambdaFVars #[assumed] absurdity)
      unless (← kernelAccepts (mkNot claim) proof) && (← trusts proof.getUsedConstants) do return none
      shown.mapM fun (name, value) => addMessageContext m!"{name.eraseMacroScopes} := {value}"

end Mallet.Testing
