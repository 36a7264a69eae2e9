module
public import Lean.Meta.Basic
import Lean.Util.FindExpr
import Lean.Util.FoldConsts
import Lean.Util.ReplaceExpr
import Mallet.Compat.Declared
import Mallet.Compat.Reducibility

/-! Using a theorem of the open file without waiting for its proof. -/

public section
namespace Mallet
open Lean Meta

private def isUnfinished (constant : AsyncConstantInfo) : BaseIO Bool :=
  return constant.kind == .thm && !(← IO.hasFinished constant.constInfo)

/-- Lean's `mkConstWithFreshMVarLevels` waits. -/
def freshConstant (name : Name) : MetaM Expr :=
  return mkConst name (← mkFreshLevelMVars (← getConstVal name).levelParams.length)

/-- `grind` asks each lemma's reducibility, which waits too. A theorem is never anything but semireducible. -/
def settleReducibility : CoreM Unit := do
  for constant in ← Compat.declaredHere (← getEnv) do
    if ← isUnfinished constant then modifyEnv (Compat.presumeSemireducible · constant.name)

/-- The pretty printer waits for every constant, so `print` is given locals of the same names in their place. -/
def withStandIns {α : Type} (term : Expr) (print : Expr → MetaM α) : MetaM α := do
  let names ← term.getUsedConstants.filterM fun name => do isUnfinished (← getAsyncConstInfo name)
  let replacing (print : Expr → MetaM α) (name : Name) (term : Expr) : MetaM α := do
    let some constant := term.find? (·.isConstOf name) | print term
    withLocalDeclD ((← unresolveNameGlobalAvoidingLocals? name).getD name) (← inferType constant) fun standIn =>
      print (term.replace fun part => if part.isConstOf name then standIn else none)
  names.toList.foldl replacing print term

end Mallet
