module
public import Lean.Meta.Basic
import Lean.Meta.Instances
import Lean.Meta.Match.MatcherInfo
import Lean.Meta.Tactic.Util
import Lean.Structure
import Lean.Util.FoldConsts
import Mallet.Premise.Fact

/-! What no ranking of theorems returns: the definitions, inductive types and laws that a goal is about. -/

public section
namespace Mallet.Premise
open Lean Meta

/-- The target, and the types and values of the hypotheses. -/
def goalExprs (goal : MVarId) : MetaM (Array Expr) := goal.withContext do
  let own := (← getLCtx).foldl (init := #[← goal.getType]) fun all decl =>
    if decl.isImplementationDetail then all else all.push decl.type ++ decl.value?.toArray
  own.mapM instantiateMVars

/-- The constants that a reader sees in `term`: none from inside instances or proofs. -/
private partial def shownConstants (env : Environment) (term : Expr) : StateM (Std.HashSet Expr × Array Name) Unit := do
  if (← get).1.contains term then return
  modify fun (seen, names) => (seen.insert term, names)
  match term with
  | .const .. | .app .. =>
    if let .const name _ := term.getAppFn then
      if isInstanceCore env name || (env.findConstVal? name).any (Premise.looksLikeProp env ·.type) then return
      modify fun (seen, names) => (seen, if names.contains name then names else names.push name)
    else shownConstants env term.getAppFn
    term.getAppArgs.forM (shownConstants env)
  | .forallE _ domain body _ | .lam _ domain body _ | .letE _ _ domain body _ =>
    shownConstants env body; shownConstants env domain
  | .mdata _ inner | .proj _ _ inner => shownConstants env inner
  | _ => pure ()

private def constantsOf (env : Environment) (terms : Array Expr) : Array Name :=
  ((terms.forM (shownConstants env)).run ({}, #[])).2.2

private def isFromModule (env : Environment) (modules : List Name) (name : Name) : Bool :=
  (env.getModuleIdxFor? name).any fun index => modules.contains env.header.modules[index.toNat]!.module

/-- Tactics and provers know these natively, and do worse if they are unfolded. -/
private def isBuiltIn (env : Environment) (name : Name) : Bool :=
  isFromModule env [`Init.Prelude, `Init.Core] name &&
    ![``Function.comp, ``Function.const, ``id, ``flip, ``Prod.map, ``Subrelation, ``InvImage].contains name

private def isUnfoldable (env : Environment) (name : Name) : Bool :=
  match env.findAsync? name with
  | some info => info.kind == .defn && !env.isProjectionFn name && !isMatcherCore env name &&
      !Premise.isAuxiliary env name && !isBuiltIn env name &&
      (info.toConstantVal.type.getForallBody.isProp || !info.toConstantVal.type.getForallBody.isSort)
  | none => false

structure Vocabulary where
  /-- The open file's definitions that the goal rests on. -/
  own : Array Name := #[]
  /-- Imported definitions in the goal, or in the bodies of `own`. -/
  imported : Array Name := #[]
  /-- Inductive predicates and structures that are worth splitting. -/
  inductives : Array Name := #[]
  /-- The laws of the classes and structures in the goal. -/
  laws : Array Name := #[]

def maxDefinitions : Nat := 12
def maxLaws : Nat := 16

private partial def lawsOf (env : Environment) (name : Name) : Array Name :=
  match getStructureInfo? env name with
  | none => #[]
  | some info =>
    let own := info.fieldInfo.filter (·.subobject?.isNone) |>.map (·.projFn) |>.filter fun field =>
      (env.findConstVal? field).any (Premise.looksLikeProp env ·.type)
    -- Deep hierarchies have many paths to one ancestor.
    info.parentInfo.foldl (init := own) fun laws parent =>
      if laws.size > maxLaws then laws else laws ++ (lawsOf env parent.structName).filter (!laws.contains ·)

def vocabularyOf (goal : MVarId) : MetaM Vocabulary := do
  let env ← getEnv
  let isOwn (name : Name) := !env.isImportedConst name
  let mut names := constantsOf env (← goalExprs goal)
  let direct := names.size
  for _ in [:3] do
    let bodies := names.filter (fun name => isOwn name && isUnfoldable env name)
      |>.filterMap fun name => (env.find? name).bind (·.value?)
    names := names ++ (constantsOf env bodies).filter (!names.contains ·)
  let (own, imported) := (names.filter (isUnfoldable env)).partition isOwn
  let types := (names.take direct).filter fun name =>
    !isBuiltIn env name && (env.findAsync? name).any (·.kind == .induct)
  let isPredicate (name : Name) := (env.findConstVal? name).any (·.type.getForallBody.isProp)
  return {
    own := own.take maxDefinitions, imported := imported.take maxDefinitions
    inductives := types.filter fun name => !isClass env name && (isPredicate name || isOwn name && isStructure env name)
    laws := (types.map (lawsOf env)).filter (·.size ≤ maxLaws) |>.flatten.take (2 * maxLaws) }

end Mallet.Premise
