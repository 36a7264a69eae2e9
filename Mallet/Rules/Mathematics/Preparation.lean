module
public import Mallet.Search.Rule
public import Mallet.Rules.Comparisons
import Lean.Meta.Tactic.Assumption
import Mallet.Rules.Stating
import Mallet.Rules.Terms

/-! Builds the steps that prepare a goal for a tactic: facts, with their side conditions proved in place. -/

public section
namespace Mallet.Rules
open Lean Meta Search

structure Preparation where
  /-- What the steps have left. -/
  goal : MVarId
  steps : Array Step := #[]

abbrev PrepareM := ReaderT Runner (StateRefT Preparation MetaM)

/-- Runs `action` at the goal as it now stands. -/
def atCurrent {α : Type} (action : MVarId → PrepareM α) : PrepareM α := do
  let goal := (← get).goal
  goal.withContext (action goal)

/-- Changes nothing. -/
def preparing {α : Type} (context : GoalContext) (goal : MVarId) (action : PrepareM α) : MetaM α :=
  withoutModifyingState ((action.run context.runner).run' { goal })

/-- The steps so far, if there are any, and then `more`. -/
def prepared (traits : Traits := []) (more : Array Step := #[]) : PrepareM (Array Proposal) := do
  let steps := (← get).steps ++ more
  return if steps.isEmpty then #[] else #[{ steps, traits := traits ++ amount "facts stated" steps.size }]

private def record (taken? : Option (Step × MVarId)) : PrepareM Bool := do
  taken?.forM fun (step, goal) => modify fun { steps, .. } => { goal, steps := steps.push step }
  return taken?.isSome

/-- Takes a step that leaves one goal, if it runs. -/
def advance (text : String) : PrepareM Bool := atCurrent fun goal => do
  record ((← (← read).advance? goal #[text]).map fun (head, next) => ({ head, isOptional := true }, next))

/-- Tuned: what one tactic may take on a side condition. -/
private def conditionMillis : Nat := 150

private def firstClosing? (claim : Expr) (tactics : List String) : PrepareM (Option String) := do
  let runner ← read
  tactics.findM? fun tactic => withoutModifyingState (m := MetaM) do
    let goal := (← mkFreshExprSyntheticOpaqueMVar claim).mvarId!
    return (← withHeartbeats? (conditionMillis * heartbeatsPerMilli) (runner.closes goal tactic)).getD false

/-- A quick tactic that proves a side condition. -/
def justification? (claim : Expr) : PrepareM (Option String) := do
  let some comparison := comparison? claim | firstClosing? claim ["simp [*]"]
  let bySign := if comparison.isSign then ["positivity"] else []
  firstClosing? claim <| if isDiscrete comparison.type then "omega" :: bySign
    else if comparison.isOrder then bySign ++ ["linarith"] else bySign ++ ["grind"]

def isKnown (claim : Expr) : MetaM Bool := do
  (← hypotheses).anyM fun decl => unifies .reducible decl.type claim

/-- States `claim` by the first of `tactics` that proves it, or else by a `justification?`. Says if it is then known. -/
def stateClaim (claim : Expr) (tactics : List String := []) : PrepareM Bool := atCurrent fun goal => do
  if ← isKnown claim then return true
  let some tactic ← if tactics.isEmpty then justification? claim else firstClosing? claim tactics | return false
  let proof := (tactic.dropPrefix? "exact ").elim s!"by {tactic}" (·.toString)
  record (← stateAs? (← read) goal claim (fun _ => pure proof) (isTactic := true) [proof])

/-- A fact that holds on some conditions: `proof` is a function of their proofs. -/
structure Conditional where
  proof : Expr
  conditions : Nat := 0

/-- States `fact`, if each of its conditions is a hypothesis or has a tactic by `justify`. Says if that added one. -/
def stateFact (fact : Conditional) (justify := justification?) : PrepareM Bool := atCurrent fun goal => do
  let rec go (proof : Expr) (tactics : Array (String × String)) : Nat → PrepareM Bool
    | 0 => do
      let claim ← Core.betaReduce (← instantiateMVars (← inferType proof))
      if ← isKnown claim then return false
      let context ← readThe Meta.Context
      let print (style : Style) : MetaM (Option String) := withLCtx context.lctx context.localInstances do
        return (← printTerm? proof style).map (tactics.foldl fun text (name, tactic) => text.replace name tactic)
      record (← stateAs? (← read) goal claim print (trusted := tactics.toList.map (·.2)))
    | left + 1 => do
      let condition ← Core.betaReduce (← whnfForall (← inferType proof)).bindingDomain!
      if let some decl ← (← hypotheses).findM? (unifies .instances ·.type condition) then
        return ← go (proof.beta #[decl.toExpr]) tactics left
      let some tactic ← goal.withContext (justify condition) | return false
      withLocalDeclD (.mkSimple s!"condition {left}") condition fun standIn =>
        go (proof.beta #[standIn]) (tactics.push (s!"«condition {left}»", s!"(by {tactic})")) left
  go fact.proof #[] fact.conditions

/-- The compound terms of the goal that arithmetic does not look into, and those within them. -/
def atomsOf (goal : MVarId) : MetaM (Array Expr) := do
  (← termsOf goal).filterM fun term => pure (term.isApp && isAtom term) <&&> notM (isTypeFormer term)

/-- The goal's atoms that are numbers, with their types. -/
def numericAtomsOf (goal : MVarId) : MetaM (Array (Expr × Expr)) := do
  (← (← atomsOf goal).mapM fun atom => return (atom, ← whnfR (← inferType atom))).filterM (isNumeric ·.2)

/-- Whether the target compares numbers, or is `False` where a hypothesis does. -/
def isAboutNumbers (goal : MVarId) : MetaM Bool := do
  let target ← targetOf goal
  if target.isFalse then (← knownComparisons).anyM (isNumeric ·.2.type)
  else (comparison? target).elim (pure false) (isNumeric ·.type)

end Mallet.Rules
