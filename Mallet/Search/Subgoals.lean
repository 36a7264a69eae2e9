module
public import Mallet.Search.State
import Lean.Meta.Instances
import Lean.Util.CollectMVars
import Lean.Util.FoldConsts
import Mallet.Script.Print
import Mallet.Search.Hiding

/-! Turns the goals that a step leaves into nodes, with what they inherit from their parent. -/

namespace Mallet.Search
open Lean Meta

def hasHoles (frozen : Array MVarId) (goal : MVarId) : MetaM Bool := do
  (← Premise.goalExprs goal).anyM fun term =>
    return term.hasExprMVar && (term.collectMVars {}).result.any (!frozen.contains ·)

/-- Each goal alone, but those that may share a metavariable together, with all that lie between them. -/
public def clustersOf (frozen : Array MVarId) (goals : List MVarId) : MetaM (List (List MVarId)) := do
  let marked ← goals.mapM fun goal => goal.withContext do
    return (goal, (← isProp (← goal.getType)) && !(← hasHoles frozen goal))
  let (front, rest) := marked.span (·.2)
  let (back, middle) := rest.reverse.span (·.2)
  return front.map ([·.1]) ++ [middle.reverse.map (·.1)].filter (!·.isEmpty) ++ back.reverse.map ([·.1])

/-- The goals as one closed term, the same for all goals that are equal up to names. -/
public def statementOf (goals : List MVarId) : MetaM Expr :=
  goals.foldlM (init := .sort .zero) fun others goal => goal.withContext do
    let own := (← getLCtx).mkForall ((← locals).map (·.toExpr)) (← goal.getType) (usedLetOnly := false)
    -- Without the count, `intro` would seem to lead back to its own goal.
    return mkApp2 others (← instantiateMVars own) (mkRawNatLit (← locals).size)

public def namesOf (goal : MVarId) : MetaM (Array String) := goal.withContext do
  (← locals).mapM fun decl => if decl.userName.hasMacroScopes then pure "_" else printLocal decl.fvarId

/-- With the instances for one concrete type, since `&&&` on `Nat` needs other lemmas than on `UInt64`. -/
def constantsOf (goal : MVarId) : MetaM NameSet := do
  let (env, terms) := (← getEnv, ← Premise.goalExprs goal)
  let instances := (← instantiateMVars (← goal.getType)).getUsedConstants.filter fun name =>
    isInstanceCore env name && (env.findConstVal? name).any (!·.type.isForall)
  return .ofArray (Premise.shownConstants env terms ++ instances)

/-- The library's constants in the target. A step that changes them calls for other premises. -/
def topicOf (goal : MVarId) : MetaM (Array Name) := do
  let env ← getEnv
  let shown := Premise.shownConstants env #[← instantiateMVars (← goal.getType)]
  return (shown.filter fun name => env.isImportedConst name && !Premise.isBuiltIn env name).qsort Name.quickLt

/-- Tuned: selecting again takes as long as several tactics, so an unlikely goal does without. -/
def reselectionChance : Float := 0.04

/-- Selects at the first use. The root's premises stay, taking every second place. -/
def reselection (search : Search) (goal : MVarId) : MetaM (MetaM Premise.Selection) := do
  let started ← IO.mkRef (none : Option (Task Premise.Selection))
  screened goal do
    let root ← await search.selection
    unless root.engineIsUp do return root
    let task ← (← started.get).getDM (search.select goal)
    started.set task
    return { root with suggestions := Premise.interleave (← await task).suggestions root.suggestions }

/-- The user's goal, once the hints have been stated. -/
public def Goal.root (context : GoalContext) (goal : MVarId) : MetaM Goal := do
  let context := { context with selection := ← screened goal context.selection }
  return { goals := [goal], context, shape := ← Shape.of context goal false, names := ← namesOf goal
           selectedFor := (← constantsOf goal, ← topicOf goal), chance := 1, state := ← Meta.saveState }

/-- `goals`, which `item` has just left of `parent`. -/
public def Goal.child (search : Search) (parent : Goal) (item : Item) (goals : List MVarId) : MetaM Goal := do
  let (goal, above) := (goals.head!, parent.context)
  let isSafe := item.rule.action matches .safe _
  let (constants, chance) := (← constantsOf goal, parent.chance * item.estimate.chance)
  let (topic, known, earlierTopic) := (← topicOf goal, parent.selectedFor)
  let isNew := topic != earlierTopic && !topic.isEmpty && !parent.shape.hasRecursion ||
    constants.any fun name => !known.contains name && !Premise.isBuiltIn parent.state.core.env name
  let reselects := !isSafe && chance ≥ reselectionChance && isNew
  let context := { above with
    vocabulary := above.hints.steer { ← Premise.definitionsOf goal with laws := above.vocabulary.laws }
    selection := ← if reselects then reselection search goal else pure above.selection
    cache := ← IO.mkRef #[], findings := ← if isSafe then pure above.findings else IO.mkRef #[]
    path := if isSafe then above.path else item.rule.id :: above.path }
  let isShared ← pure (decide (goals.length > 1)) <||> hasHoles search.frozen goal
  let isCase := if isSafe then parent.isCase else item.rule.family == .induction
  return { goals, context, chance, isCase, shape := ← Shape.of context goal isShared, names := ← namesOf goal
           selectedFor := if reselects then (constants, topic) else parent.selectedFor
           state := ← Meta.saveState }

end Mallet.Search
