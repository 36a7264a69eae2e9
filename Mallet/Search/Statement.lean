module
public import Lean.Meta.Basic
import Lean.Meta.Tactic.Util
import Lean.Util.CollectFVars
import Mallet.Script.Locals
import Mallet.Script.Print

/-! When two goals are the same: up to the names of their locals, and the order of their hypotheses. -/

namespace Mallet.Search
open Lean Meta

/-- The locals that must keep their order; and the hypotheses that nothing depends on, in an order of their own. -/
def orderedLocals (goal : MVarId) : MetaM (Array LocalDecl × Array LocalDecl) := do
  let all ← (← locals).mapM instantiateLocalDeclMVars
  let terms := all.flatMap fun decl => (decl.value? true).toArray.push decl.type
  let used := (terms.push (← instantiateMVars (← goal.getType))).foldl collectFVars {}
  let (free, fixed) ← all.toList.partitionM fun decl =>
    pure (!decl.isLet && !used.fvarSet.contains decl.fvarId) <&&> isProp decl.type <&&>
      Option.isNone <$> isClass? decl.type
  let variables := fixed.toArray.map (·.toExpr)
  let keyed := free.map fun decl => ((decl.type.cleanupAnnotations.abstract variables).hash, decl)
  return (fixed.toArray, ((keyed.mergeSort (·.1 ≤ ·.1)).map (·.2)).toArray)

def closed (decls : Array LocalDecl) (target : Expr) : MetaM Expr := do
  -- A local that a metavariable still hid would stay free.
  let context := decls.foldl (fun context decl => context.modifyLocalDecl decl.fvarId fun _ => decl) (← getLCtx)
  return context.mkForall (decls.map (·.toExpr)) (← instantiateMVars target).consumeMData (usedLetOnly := false)

/-- The goals as one closed term. -/
public def statementOf (goals : List MVarId) : MetaM Expr :=
  goals.foldlM (init := .sort .zero) fun others goal => goal.withContext do
    let (fixed, free) ← orderedLocals goal
    -- Without the count, `intro` would seem to lead back to its own goal.
    return mkApp2 others (← closed (fixed ++ free) (← goal.getType)) (mkRawNatLit (fixed.size + free.size))

/-- The names of the locals, in the order of the statement. -/
public def namesOf (goal : MVarId) : MetaM (Array String) := goal.withContext do
  let (fixed, free) ← orderedLocals goal
  (fixed ++ free).mapM fun decl => if decl.userName.hasMacroScopes then pure "_" else printLocal decl.fvarId

/-- Tells a goal of a person's proof again in a search. -/
public structure Fingerprint where
  hypotheses : Array UInt64
  target : UInt64
  deriving BEq, Inhabited

public def Fingerprint.of (goal : MVarId) : MetaM Fingerprint := goal.withContext do
  let (fixed, free) ← orderedLocals goal
  let digest (claim : Expr) :=
    return ((← instantiateMVars claim).cleanupAnnotations.abstract (fixed.map (·.toExpr))).hash
  return { hypotheses := ← free.mapM (digest ·.type), target := ← digest (← goal.getType) }

end Mallet.Search
