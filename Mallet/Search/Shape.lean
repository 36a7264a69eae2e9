module
public import Mallet.Search.Context
import Lean.Meta.RecExt
import Lean.Util.FindExpr

/-! What can be told of a goal at a glance. Rules and the model go by it. -/

public section
namespace Mallet.Search
open Lean Meta

inductive Target where
  | forall | equation | iff | and | or | exists | not | false | order | data | other
  deriving BEq, Inhabited

structure Shape where
  target : Target := .other
  hasHypotheses : Bool := false
  /-- Some hypothesis starts with `∀` or is an implication, if only behind a definition. -/
  hasUniversal : Bool := false
  /-- It compares or computes natural numbers or integers. -/
  hasArithmetic : Bool := false
  /-- Its target ends by comparing real numbers, or elements of another ordered ring that is not the integers. -/
  comparesReals : Bool := false
  /-- It rests on definitions that have few lemmas or none. -/
  hasDefinitions : Bool := false
  /-- One of those is recursive. -/
  hasRecursion : Bool := false
  /-- It speaks of an inductive predicate. -/
  hasPredicates : Bool := false
  /-- It has laws of a class or structure of the open file, and so no library of their consequences. -/
  hasOwnLaws : Bool := false
  /-- It shares a metavariable with other goals. -/
  hasHoles : Bool := false
  isRoot : Bool := true
  deriving Inhabited

def Target.of (type : Expr) : MetaM Target := do
  unless ← isProp type do return .data
  let type := type.cleanupAnnotations.headBeta
  if type.isForall || type.isLet then return .forall
  let known : List (Name × Target) := [(``Eq, .equation), (``Iff, .iff), (``And, .and), (``Or, .or),
    (``Exists, .exists), (``Not, .not), (``Ne, .not), (``False, .false), (``LE.le, .order), (``LT.lt, .order),
    (``GE.ge, .order), (``GT.gt, .order)]
  return (known.lookup type.getAppFn.constName).getD .other

private def isArithmetic (term : Expr) : Bool :=
  [``Eq, ``Ne, ``LE.le, ``LT.lt, ``GE.ge, ``GT.gt, ``Dvd.dvd].contains term.getAppFn.constName &&
    term.getAppNumArgs > 0 && [``Nat, ``Int, ``Fin].any (term.getArg! 0).isAppOf

/-- What `claim` says in the end, within its quantifiers. -/
private partial def conclusionOf (claim : Expr) : Expr :=
  match claim.cleanupAnnotations.headBeta with
  | .forallE _ _ body _ | .app (.app (.const ``Exists _) _) (.lam _ _ body _) | .app (.app (.const ``And _) _) body =>
    conclusionOf body
  | other => other

private def isAboutReals (claim : Expr) : MetaM Bool := do
  let conclusion := conclusionOf claim
  unless [``Eq, ``LE.le, ``LT.lt, ``GE.ge, ``GT.gt].any conclusion.isAppOf do return false
  let type := conclusion.getArg! 0
  return [`Real, `NNReal].any type.isConstOf ||
    (← locals).any fun decl => decl.type.isAppOf `IsStrictOrderedRing && decl.type.getArg! 0 == type

private def isUniversal (claim : Expr) : MetaM Bool := do
  if (← Target.of claim) != .other then return claim.cleanupAnnotations.isForall
  return (← withHeartbeats? 20000 (whnfD claim)).any (·.isForall)

def Shape.of (context : GoalContext) (goal : MVarId) (hasHoles : Bool) : MetaM Shape := goal.withContext do
  let (env, { own, inductives, laws, .. }) := (← getEnv, context.vocabulary)
  let target ← instantiateMVars (← goal.getType)
  let claims ← (← hypotheses).mapM (instantiateMVars ·.type)
  return {
    target := ← Target.of target, hasHoles, isRoot := context.isRoot
    comparesReals := ← isAboutReals target
    hasHypotheses := !claims.isEmpty, hasUniversal := ← claims.anyM isUniversal
    hasArithmetic := (claims.push target).any fun claim => (claim.find? isArithmetic).isSome
    hasDefinitions := !own.isEmpty, hasRecursion := ← own.anyM (isRecursiveDefinition ·)
    hasPredicates := ← inductives.anyM (isInductivePredicate ·), hasOwnLaws := laws.any (!env.isImportedConst ·) }

/-- Priorities of version 1 are stored under these names too. -/
def Shape.traits (shape : Shape) : Traits :=
  let target := match shape.target with
    | .forall => "forall" | .equation => "equation" | .iff => "iff" | .and => "and" | .or => "or"
    | .exists => "exists" | .not => "not" | .false => "false" | .order => "order" | .data => "data" | .other => "other"
  let flags := [("hypotheses", shape.hasHypotheses), ("universal", shape.hasUniversal),
    ("arithmetic", shape.hasArithmetic), ("reals", shape.comparesReals), ("definitions", shape.hasDefinitions),
    ("recursion", shape.hasRecursion), ("predicates", shape.hasPredicates), ("holes", shape.hasHoles),
    ("subgoal", !shape.isRoot), ("own laws", shape.hasOwnLaws)]
  trait "bias" ++ trait target ++ flags.flatMap fun (name, holds) => trait name holds

end Mallet.Search
