module
public import Mallet.Search.Context
import Lean.Meta.AppBuilder
import Lean.Structure
import Lean.Util.InstantiateLevelParams

/-! The ways in which a fact can be applied to a goal. -/

public section
namespace Mallet.Rules
open Lean Meta Search

/-- One way to use a fact backwards. -/
structure Reading where
  proof : Expr
  type : Expr
  /-- The universes that each use chooses anew. -/
  levels : List Name
  /-- The conclusion's head; anonymous if that is a variable. -/
  head : Name
  cost : Nat

/-- The projections of a structure that is just two claims. -/
private def halvesOf? (env : Environment) (name : Name) : Option (List Name) := do
  let info ← getStructureInfo? env name
  guard (info.fieldNames.size == 2 && !isClass env name && (← env.findConstVal? name).type.getForallBody.isProp)
  info.fieldNames.toList.mapM (getProjFnForField? env name)

/-- `proof` itself; both directions of an `↔`, an equation reversed, each half of an `∧` or of a like
structure; and what a definition hides. -/
private partial def readings (proof : Expr) (depth : Nat) : MetaM (Array (Expr × Expr × Nat)) := do
  let type ← inferType proof
  forallTelescope type fun xs conclusion => do
    let applied := proof.beta xs
    let through (names : List Name) (depth : Nat) := names.toArray.flatMapM fun name => do
      readings (← mkAppM name #[applied]) depth
    let conclusion := conclusion.cleanupAnnotations.headBeta
    let further ← match depth with
      | 0 => pure #[]
      | depth + 1 => do
        let unfolded ← whnfD conclusion
        if unfolded.isAppOf ``Iff then pure ((← through [``Iff.mp, ``Iff.mpr] depth) ++ (← through [``Iff.symm] 0))
        else if let some halves := halvesOf? (← getEnv) unfolded.getAppFn.constName then through halves depth
        else if conclusion.isEq then through [``Eq.symm] 0
        else if let .forallE name domain _ info := unfolded then
          withLocalDecl name info domain fun x => do
            (← readings (applied.app x) depth).mapM fun (inner, type, steps) =>
              return (← mkLambdaFVars #[x] inner, ← mkForallFVars #[x] type, steps)
        else pure #[]
    let closed ← further.mapM fun (inner, type, steps) =>
      return (← mkLambdaFVars xs inner, ← mkForallFVars xs type, steps + 1)
    return #[(proof, type, 0)] ++ closed

def readingsOf (proof : Expr) (cost : Nat) (levels : List Name := []) : MetaM (Array Reading) := do
  ((← quietly? (readings proof 3)).getD #[]).mapM fun (proof, type, _) => do
    let type ← instantiateMVars type
    let head ← forallTelescope type fun _ conclusion => return (← whnfR conclusion).getAppFn.constName
    return { proof := ← instantiateMVars proof, type, levels, head, cost }

def readingsOfLemma (name : Name) (cost : Nat) : MetaM (Array Reading) := do
  readingsOf (← mkConstWithLevelParams name) cost (← getConstVal name).levelParams

private structure Readings where
  all : Array Reading
  deriving TypeName

def readingsOfPremise (context : GoalContext) (name : Name) (cost : Nat) : MetaM (Array Reading) := do
  let { all } ← context.cachedFor name (Readings.mk <$> readingsOfLemma name 0)
  return all.map ({ · with cost })

/-- The proof applied to fresh metavariables; those, with their binders' kinds; and what it concludes. -/
def Reading.open (reading : Reading) : MetaM (Expr × Array (Expr × BinderInfo) × Expr) := do
  let levels ← mkFreshLevelMVars reading.levels.length
  let (args, infos, conclusion) ← forallMetaTelescope (reading.type.instantiateLevelParams reading.levels levels)
  return ((reading.proof.instantiateLevelParams reading.levels levels).beta args, args.zip infos, conclusion)

end Mallet.Rules
