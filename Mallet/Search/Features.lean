module
public import Mallet.Search.Glance
public import Mallet.Search.Shape

/-! The traits of a goal: its form, how its hypotheses bear on its target, and what the last step changed. -/

public section
namespace Mallet.Search
open Lean Meta

/-- A goal's claims, each with a glance at it. -/
structure View where
  target : Expr × Glance
  hypotheses : Array (Expr × Glance)
  variables : Nat
  deriving Inhabited

/-- Most of a goal's claims are those of its `parent`. -/
def View.of (goal : MVarId) (parent : View := default) : MetaM View := goal.withContext do
  let (env, claims) := (← getEnv, ← Mallet.hypotheses)
  let look (claim : Expr) : MetaM (Expr × Glance) := do
    let claim := (← instantiateMVars claim).cleanupAnnotations
    return ((parent.hypotheses.push parent.target).find? (·.1 == claim)).getD (claim, .of env claim)
  return { target := ← look (← goal.getType), hypotheses := ← claims.mapM (look ·.type)
           variables := (← locals).size - claims.size }

def View.contextSize (view : View) : Nat := (view.hypotheses.map (·.2.size)).sum

private def View.mentions (view : View) (symbol : Name) : Bool :=
  view.target.2.symbols.contains symbol || view.hypotheses.any (·.2.symbols.contains symbol)

private def sortOf (env : Environment) (type : Expr) : String :=
  if type.isForall then "functions" else if type.isSort then "sorts" else if type.isFVar then "abstract values"
  else if type.isConstOf ``Bool then "truth values" else if [``Nat, ``Int].any type.isConstOf then "integers"
  else match env.find? type.getAppFn.constName with
    | some (.inductInfo info) => if info.isRec then "recursive data" else if info.numCtors > 1 then
      "data" else "records"
    | _ => "defined values"

private def sidesOf (env : Environment) (target : Expr) : Traits := Id.run do
  let arguments := target.getAppArgs
  let #[left, right] := arguments.drop (arguments.size - 2) | return []
  let (one, other) := (Glance.of env left, Glance.of env right)
  let type := if arguments.size > 2 then trait s!"compares {sortOf env arguments[0]!}" else []
  return type ++ trait "same sides" (left == right) ++ trait "same heads" (left.getAppFn == right.getAppFn) ++
    trait "a side is a variable" (left.isFVar || right.isFVar) ++
      trait "a side is open" (left.isMVar || right.isMVar) ++
    share "sides share" (2 * one.sharedWith other) (one.parts.size + other.parts.size) ++
    amount "on one side" ((one.symbols.toList.countP (!other.symbols.contains ·)) +
      other.symbols.toList.countP (!one.symbols.contains ·))

/-- How near the hypotheses come to the target. -/
private def View.bearing (view : View) (env : Environment) : Traits :=
  let ((target, glance), claims) := (view.target, view.hypotheses)
  let some? (test : Expr → Bool) := claims.any (test ·.1)
  let most (count : Glance → Nat) := claims.foldl (max · <| count ·.2) 0
  let symbols := glance.symbols.toList
  let isBuilt (side : Expr) := side.getAppFn.constName?.any fun name => (env.findAsync? name).any (·.kind == .ctor)
  trait "is a hypothesis" (some? (· == target)) ++
    trait "head of a hypothesis" (some? (·.getAppFn == target.getAppFn)) ++
    trait "head of a rule" (some? fun claim => claim.isForall && claim.getForallBody.getAppFn == target.getAppFn) ++
    trait "a hypothesis rewrites" (some? (·.eq?.any (glance.parts.contains ·.2.1.hash))) ++
    trait "a hypothesis is denied" (some? fun claim => claim.isFalse || claim.not?.any fun denied =>
      some? (· == denied)) ++
    trait "equates constructors" (some? (·.eq?.any fun (_, left, right) => isBuilt left && isBuilt right)) ++
    trait "equates a variable" (some? (·.eq?.any fun (_, left, right) => left.isFVar || right.isFVar)) ++
    trait "has a disjunction" (some? (·.isAppOf ``Or)) ++
    trait "has parts" (some? fun claim => claim.isAppOf ``And || claim.isAppOf ``Exists) ++
    share "terms in a hypothesis" (most glance.sharedWith) glance.parts.size ++
    share "symbols in a hypothesis" (most fun other => symbols.countP other.symbols.contains) symbols.length ++
    amount "symbols in none" (symbols.countP fun symbol => !claims.any (·.2.symbols.contains symbol)) ++
    amount "rules" (claims.countP (·.1.isForall))

def View.traits (view : View) (env : Environment) (vocabulary : Premise.Vocabulary) : Traits :=
  let ((target, glance), own) := (view.target, vocabulary.own)
  amount "size" (glance.size / 4) ++ amount "size of context" (view.contextSize / 16) ++
    amount "symbols" (glance.symbols.size / 2) ++ amount "claims" view.hypotheses.size ++
    amount "variables" (view.variables / 2) ++ trait "branches" glance.hasBranches ++ trait "binder" glance.hasBinder ++
    trait "branches in context" (view.hypotheses.any (·.2.hasBranches)) ++
    trait "an existential within" (glance.symbols.contains ``Exists) ++
    trait "head is local" target.getAppFn.isFVar ++ trait "head is its own" (own.contains target.getAppFn.constName) ++
    trait "head is inductive" (vocabulary.inductives.contains target.getAppFn.constName) ++
    amount "own in target" (own.countP glance.symbols.contains) ++ amount "own" own.size ++
    amount "imported" vocabulary.imported.size ++ amount "laws" (vocabulary.laws.size / 4) ++
    amount "calls on constructors" glance.onConstructors.size ++
    trait "can compute" (own.any glance.onConstructors.contains) ++
    trait "context can compute" (own.any fun name => view.hypotheses.any (·.2.onConstructors.contains name)) ++
    sidesOf env target ++ view.bearing env

/-- What has changed since the goal was `before`, and since it was the `root`. -/
def View.progress (view before root : View) : Traits :=
  let (glance, earlier) := (view.target.2, before.target.2)
  let new := view.hypotheses.filter fun claim => !before.hypotheses.any (·.1 == claim.1)
  trait "same target" (view.target.1 == before.target.1) ++ trait "first target" (view.target.1 == root.target.1) ++
    growthOf "grew" earlier.size glance.size ++ growthOf "context grew" before.contextSize view.contextSize ++
    growthOf "grew in all" (root.target.2.size + root.contextSize) (glance.size + view.contextSize) ++
    amount "new calls on constructors" (glance.onConstructors.toList.countP (!earlier.onConstructors.contains ·)) ++
    growthOf "more variables" before.variables view.variables ++ amount "new claims" new.size ++
    amount "lost claims" (before.hypotheses.size + new.size - view.hypotheses.size) ++
    share "new claims bear" (new.foldl (max · <| glance.sharedWith ·.2) 0) glance.parts.size ++
    share "terms kept" (glance.sharedWith earlier) glance.parts.size ++
    amount "symbols gained" (glance.symbols.toList.countP (!before.mentions ·)) ++
    amount "symbols lost" (earlier.symbols.toList.countP (!glance.symbols.contains ·))

end Mallet.Search
