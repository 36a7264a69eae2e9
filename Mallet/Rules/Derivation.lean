module
public import Mallet.Prover.Instances
public import Mallet.Search.Rule
import Lean.Meta.Tactic.Clear
import Mallet.Script.Print

/-! Follows a long proof step by step: each lemma that the prover derived becomes a `have`. -/

namespace Mallet.Rules
open Lean Meta Prover Search

/-- As in `src/mallet/provers/derivation.py`. -/
public structure Inference where
  /-- The last inference has none: it gives the goal. -/
  claim : Option Prover.Term
  /-- The problem's facts and the earlier inferences that it follows from. -/
  facts : Array Nat
  earlier : Array Nat
  deriving FromJson

/-- What a claim is proved from. -/
structure Grounds where
  names : Array Name := #[]
  /-- Hypotheses go by name, since stating a claim may renumber them. -/
  hypotheses : Array Name := #[]
  deriving Inhabited

def Grounds.add (one other : Grounds) : Grounds :=
  { names := one.names ++ other.names.filter (!one.names.contains ·), hypotheses := one.hypotheses ++ other.hypotheses }

def Grounds.of (fact : Axiom) : MetaM Grounds := do
  let hypotheses ← (← getLCtx).getFVarIds.filter (fun id => fact.proof?.any (·.containsFVar id)) |>.mapM (·.getUserName)
  return match fact.origin with
    | .lemma name | .definition name | .cases name => { names := #[name], hypotheses }
    | _ => { hypotheses }

def running (script : Script) : Closer := fun context goal => do
  return guard (← context.runner.closes goal script.render) *> some script

/-- A script for `claim`, looked for with nothing but its grounds in sight. Changes nothing. -/
def Grounds.script? (grounds : Grounds) (claim : Expr) (prove : Closer) (context : GoalContext) :
    MetaM (Option Script) := withoutModifyingState do
  let others ← (← Mallet.hypotheses).filterM fun decl => pure (!grounds.hypotheses.contains decl.userName)
  let goal ← (← mkFreshExprSyntheticOpaqueMVar claim).mvarId!.tryClearMany (others.map (·.fvarId))
  let narrow := { context with
    hints := { lemmas := grounds.names, only := true }, vocabulary := {}, findings := ← IO.mkRef #[] }
  let some script ← withoutModifyingState (goal.withContext (prove narrow goal)) | return none
  -- It becomes the text of one step, where the minimiser cannot reach.
  return (← (running (script.mapSteps ({ · with flags := #[] }))).within 100 narrow goal).getD script

/-- Proves `claim` and adds it to the hypotheses, as `name`. -/
def have? (name : Name) (claim : Expr) (grounds : Grounds) (prove : Closer) (context : GoalContext)
    (goal : MVarId) : MetaM (Option (String × MVarId)) := do
  let some script ← grounds.script? claim prove context | return none
  let statements ← [Style.plain, .typedBinders].filterMapM (printTerm? claim ·)
  context.runner.advance? goal <| statements.toArray.map fun statement =>
    "\n  ".intercalate (s!"have {name} : {statement} := by" :: script.lines)

/-- `prove` bridges one inference. Where it fails, the inferences that come later take on that one's grounds. -/
public def stepwise (problem : Problem) (inferences : Array Inference) (prove : Closer) : Closer :=
  fun context goal => do
  let facts ← problem.axioms.mapM Grounds.of
  let mut (steps, current, stated) := ((#[] : Array Step), goal, (#[] : Array Grounds))
  for { claim, facts := cited, earlier } in inferences do
    let grounds := (cited.filterMap (facts[·]?) ++ earlier.filterMap (stated[·]?)).foldl Grounds.add {}
    let some claim := claim | return ← current.withContext do
      let some script ← grounds.script? (← current.getType) prove context | return none
      return if ← context.runner.closes current script.render then some (script.after steps) else none
    let name ← current.withContext (freshName `step)
    let added? ← current.withContext <| orUndo do
      have? name (← claimOf problem.signature claim) grounds prove context current
    stated := stated.push (if added?.isSome then { hypotheses := #[name] } else grounds)
    if let some (head, next) := added? then (steps, current) := (steps.push { head, isOptional := true }, next)
  return none

end Mallet.Rules
