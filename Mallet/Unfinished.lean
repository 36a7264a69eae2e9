module
public import Lean.Meta.Basic
import Lean.ReducibilityAttrs

/-! Using a theorem of the open file without waiting for its proof. -/

public section
namespace Mallet
open Lean Meta

/-- Lean's `mkConstWithFreshMVarLevels` waits. -/
def freshConstant (name : Name) : MetaM Expr :=
  return mkConst name (← mkFreshLevelMVars (← getConstVal name).levelParams.length)

/-- `grind` asks each lemma's reducibility, which waits too. A local entry is read first, and a theorem is never
anything but semireducible. -/
def settleReducibility : CoreM Unit := do
  for constant in ← (← getEnv).getLocalConstantInfos (skipTheoremSubDecls := true) do
    if constant.kind == .thm && !(← IO.hasFinished constant.constInfo) then
      modifyEnv (reducibilityExtraExt.addLocalEntry · (constant.name, .semireducible))

end Mallet
