import Mallet.Search.Caches
import Lean.Meta.SynthInstance
import Lean.ExtraModUses

/-! Which instances a search keeps from one work item to the next. -/

open Lean Meta Mallet.Search

def inhabited (type : Name) : Expr := .app (.const ``Inhabited [1]) (.const type [])

def isCached (type : Name) : MetaM Bool :=
  return (← get).cache.synthInstance.toList.any (·.1.type == inhabited type)

-- An item that changes the environment may have added an instance, so what it finds after that is not kept.
/-- info: (true, false) -/
#guard_msgs in
#eval show MetaM _ from do
  let instances ← Instances.new
  instances.lend (discard <| synthInstance (inhabited ``Nat))
  instances.lend do
    modifyEnv id
    discard <| synthInstance (inhabited ``Bool)
  instances.lend do return (← isCached ``Nat, ← isCached ``Bool)

/-- info: (false, true) -/
#guard_msgs in
#eval show MetaM _ from do
  let survivesNote : MetaM Bool := withoutModifyingEnv do
    discard <| synthInstance (inhabited ``Nat)
    recordExtraModUseFromDecl ``List.Perm.length_eq (isMeta := false)
    isCached ``Nat
  return (← survivesNote, ← withoutModifyingEnv (presumeModulesUsed *> survivesNote))
