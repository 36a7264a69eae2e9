module
public import Lean.Meta.Basic
import Lean.Util.FoldConsts
import Mallet.Compat.Declared
import Mallet.Compat.Mentions
import Mallet.Premise.Imports

/-! Whether a library reasons about a definition through lemmas, or by unfolding it. -/

namespace Mallet.Premise
open Lean Meta

/-- Tuned: the most theorems that a definition can have and still be without the lemmas that a proof needs. A project's
own are written as they are needed, so it takes more of them. -/
def fewInLibrary : Nat := 3
def fewInProject : Nat := 12

/-- By the digest of the imports. -/
initialize mentionCounts : IO.Ref (PersistentHashMap (UInt64 × Name) Nat) ← IO.mkRef {}

/-- How many imported theorems speak of `name`, if they are few. -/
def mentions (env : Environment) (name : Name) (home : ModuleIdx) : BaseIO Nat := do
  let key := ((← ownImports env).digest, name)
  if let some count := (← mentionCounts.get).find? key then return count
  let count := Compat.mentions env name home (max fewInLibrary fewInProject + 1)
  mentionCounts.modify (·.insert key count)
  return count

/-- Tuned: how many of the theorems above count as nearby. -/
def nearby : Nat := 6

/-- By the last finished theorem and the hash of its proof. -/
initialize lastUnfolded : IO.Ref (UInt64 × NameSet) ← IO.mkRef (0, {})

/-- The definitions whose equations the finished proofs just above use. -/
def unfoldedNearby (env : Environment) : BaseIO NameSet := do
  let theorems := (← Compat.declaredHere env).filter fun constant =>
    constant.kind == .thm && !constant.name.isInternalDetail
  let finished ← (theorems.drop (theorems.size - nearby)).filterM (IO.hasFinished ·.constInfo)
  let proofs := finished.filterMap (·.constInfo.get.value? (allowOpaque := true))
  let (key, known) ← lastUnfolded.get
  if key == hash proofs then return known
  let unfolded := NameSet.ofArray <| (proofs.flatMap (·.getUsedConstants)).filterMap fun
    | .str definition suffix =>
      let isEquation := suffix == "eq_def" || suffix.startsWith "eq_" && (suffix.drop 3).isNat
      guard isEquation *> some (privateToUserName definition)
    | _ => none
  lastUnfolded.set (hash proofs, unfolded)
  return unfolded

/-- Whether a proof about `name` is likely to look inside it: it is of the open file, or has few lemmas, or the proofs
just above unfold it. -/
public def isBare (name : Name) : CoreM Bool := do
  let env ← getEnv
  let some home := env.getModuleIdxFor? name | return true
  let isOfProject := env.header.modules[home.toNat]!.module.getRoot == env.mainModule.getRoot
  if (← mentions env name home) ≤ (if isOfProject then fewInProject else fewInLibrary) then return true
  return (← unfoldedNearby (env.setExporting false)).contains name

end Mallet.Premise
