module
public import Lean.Meta.Basic
import Lean.Meta.Instances
import Lean.Meta.Match.MatcherInfo
import Lean.Meta.Tactic.Util
import Lean.Structure
import Lean.Util.FoldConsts
import Mallet.Premise.Body
import Mallet.Premise.Fact
import Mallet.Premise.Usage

/-! What no ranking of theorems returns: the definitions, inductive types and laws that a goal is about. -/

public section
namespace Mallet.Premise
open Lean Meta

/-- The target, and the types and values of the hypotheses. -/
def goalExprs (goal : MVarId) : MetaM (Array Expr) := goal.withContext do
  let own := (← getLCtx).foldl (init := #[← goal.getType]) fun all decl =>
    if decl.isImplementationDetail then all else all.push decl.type ++ decl.value?.toArray
  own.mapM instantiateMVars

private partial def visitShown (env : Environment) (term : Expr) : StateM (Std.HashSet Expr × Array Name) Unit := do
  if (← get).1.contains term then return
  modify fun (seen, names) => (seen.insert term, names)
  match term with
  | .const .. | .app .. =>
    if let .const name _ := term.getAppFn then
      if isInstanceCore env name || (env.findConstVal? name).any (Premise.looksLikeProp env ·.type) then return
      modify fun (seen, names) => (seen, if names.contains name then names else names.push name)
    else visitShown env term.getAppFn
    term.getAppArgs.forM (visitShown env)
  | .forallE _ domain body _ | .lam _ domain body _ => visitShown env body; visitShown env domain
  | .letE _ _ value body _ => visitShown env body; visitShown env value
  | .mdata _ inner | .proj _ _ inner => visitShown env inner
  | _ => pure ()

/-- The constants that a reader sees in `terms`: none from inside instances or proofs. -/
def shownConstants (env : Environment) (terms : Array Expr) : Array Name :=
  ((terms.forM (visitShown env)).run ({}, #[])).2.2

private def isFromModule (env : Environment) (modules : List Name) (name : Name) : Bool :=
  (env.getModuleIdxFor? name).any fun index => modules.contains env.header.modules[index.toNat]!.module

/-- Tactics and provers know these natively, and do worse if they are unfolded. -/
def isBuiltIn (env : Environment) (name : Name) : Bool :=
  isFromModule env [`Init.Prelude, `Init.Core] name &&
    ![``Function.comp, ``Function.const, ``id, ``flip, ``Prod.map, ``Subrelation, ``InvImage].contains name

private def isUnfoldable (env : Environment) (name : Name) : Bool :=
  match env.findAsync? name with
  | some info => info.kind == .defn && !env.isProjectionFn name && !isMatcherCore env name &&
      !Premise.isAuxiliary env name && !isBuiltIn env name &&
      (info.toConstantVal.type.getForallBody.isProp || !info.toConstantVal.type.getForallBody.isSort)
  | none => false

private def isPredicate (env : Environment) (name : Name) : Bool :=
  !isBuiltIn env name && !isClass env name &&
    (env.findAsync? name).any fun info => info.kind == .induct && info.toConstantVal.type.getForallBody.isProp

/-- A definition's body as it was written, or the premises of an inductive predicate. -/
private def bodiesOf (env : Environment) (name : Name) : Array Expr :=
  match env.find? name with
  | some (.inductInfo type) => type.ctors.toArray.filterMap fun name => (env.findConstVal? name).map (·.type)
  | some (.defnInfo _) => (bodyOf? env name).toArray
  | _ => #[]

structure Vocabulary where
  /-- The definitions that the goal rests on and that a proof would unfold, wherever they live. -/
  own : Array Name := #[]
  /-- The others in the goal or in the bodies of `own`: lemmas usually do their work. -/
  imported : Array Name := #[]
  /-- Inductive predicates and structures that are worth splitting. -/
  inductives : Array Name := #[]
  /-- The laws of the classes and structures in the goal. -/
  laws : Array Name := #[]

def maxDefinitions : Nat := 12
/-- Tuned: how many bodies deep definitions are followed. -/
private def followed : Nat := 3

/-- A vocabulary without laws. -/
def definitionsOf (goal : MVarId) : MetaM Vocabulary := do
  let env ← getEnv
  let mut names := shownConstants env (← goalExprs goal)
  let (direct, opened) := (names.size, ← IO.mkRef (#[] : Array Name))
  let mut fresh := names
  for depth in [:followed + 1] do
    let bare ← (fresh.filter fun name => isUnfoldable env name || isPredicate env name).filterM (isBare ·)
    opened.modify (· ++ bare)
    if depth == followed then break
    fresh := (shownConstants env (bare.flatMap (bodiesOf env))).filter (!names.contains ·)
    names := names ++ fresh
  let bare ← opened.get
  let (own, imported) := (names.filter (isUnfoldable env)).partition bare.contains
  let structures ← (names.take direct).filterM fun name =>
    pure (isStructure env name && !isClass env name && !isBuiltIn env name && !isPredicate env name) <&&> isBare name
  let predicates := names.zipIdx.filterMap fun (name, index) =>
    guard (isPredicate env name && (index < direct || bare.contains name)) *> some name
  return { own := own.take maxDefinitions, imported := imported.take maxDefinitions
           inductives := (predicates ++ structures).take maxDefinitions }

private def lawsOf (env : Environment) (name : Name) : Array Name :=
  (ancestors env name #[name]).flatMap fun name =>
    let fields := ((getStructureInfo? env name).map (·.fieldInfo)).getD #[]
    (fields.filter (·.subobject?.isNone)).map (·.projFn) |>.filter fun field =>
      (env.findConstVal? field).any (Premise.looksLikeProp env ·.type)

/-- Tuned: a class with more laws than this gives only its `maxRanked` best. -/
private def maxLaws : Nat := 16
private def maxRanked : Nat := 8

/-- Those of `laws` whose operations are in the goal, by the share of them that is. -/
private def rankLaws (env : Environment) (inGoal laws : Array Name) : Array Name :=
  let scored := laws.filterMap fun law => do
    let type := (← env.findConstVal? law).type
    let symbols := (shownConstants env #[type]).filter fun name => name != ``Eq && !isClass env name
    let shared := symbols.countP inGoal.contains
    guard (shared > 0)
    return (law, shared.toFloat / (symbols.size + 1).toFloat)
  ((scored.toList.mergeSort (·.2 ≥ ·.2)).take maxRanked).toArray.map (·.1)

def vocabularyOf (goal : MVarId) : MetaM Vocabulary := do
  let env ← getEnv
  let names := shownConstants env (← goalExprs goal)
  let types := names.filter fun name => !isBuiltIn env name && isStructure env name
  let (few, many) := (types.map (lawsOf env)).partition (·.size ≤ maxLaws)
  let laws := few.flatten.take (2 * maxLaws) ++ rankLaws env names many.flatten.toList.eraseDups.toArray
  return { ← definitionsOf goal with laws := laws.toList.eraseDups.toArray }

end Mallet.Premise
