module
public import Lean.Meta.Basic
public import Mallet.Script.Basic
import Lean.Meta.Tactic.Simp.SimpTheorems
import Mallet.Limits
import all Lean.ExtraModUses

/-! Over Mathlib, most of a first `simp` goes to looking for instances. Lean caches those, but empties its caches at any
change of the environment. This keeps them from one work item to the next. -/

namespace Mallet.Search
open Lean Meta

initialize everyUse : IO.Ref (UInt64 × PHashSet ExtraModUse) ← IO.mkRef (0, {})

/-- The commonest change is a note, for `lake shake`, that a tactic or a lemma of some module was used. After this, all
those notes seem to be made. So the environment must not become the user's. -/
public def presumeModulesUsed : CoreM Unit := do
  let env ← getEnv
  let digest := hash (env.isExporting, env.header.imports.map (·.module), env.header.modules.size)
  let mut (known, uses) ← everyUse.get
  if known != digest then
    uses := env.header.modules.foldl (init := {}) fun uses { module, .. } =>
      [true, false].foldl (·.insert { module, isExported := env.isExporting, isMeta := · }) uses
    everyUse.set (digest, uses)
  setEnv (PersistentEnvExtension.modifyState extraModUses env (asyncMode := .local) fun (made, _) => (made, uses))

/-- `simp` begins by declaring a lemma for each `↔` or plain fact that it is given, and the equations of each
definition. After this, it finds them there. -/
public def declareSimpLemmas (step : Step) : MetaM Unit := do
  unless step.head.startsWith "simp" do return
  for { name, text, .. } in step.citations do
    discard <| quietly? do
      if ← isProp (← getConstVal name).type then SimpTheorems.addConst {} name (inv := text.startsWith "←")
      else SimpTheorems.addDeclToUnfold {} name

/-- What a search has learned of instances. -/
public structure Instances where
  cache : IO.Ref SynthInstanceCache

/-- No query has this key. A cache that still holds it has not been emptied, so no tactic has added an instance. -/
def mark : SynthInstanceCacheKey := { localInsts := #[], type := .sort .zero, synthPendingDepth := 0 }

public def Instances.new : BaseIO Instances := .mk <$> IO.mkRef (PersistentHashMap.empty.insert mark none)

/-- Runs `action` with the instances known so far, and keeps those that it finds. -/
public def Instances.lend {α : Type} (instances : Instances) (action : MetaM α) : MetaM α := do
  unless (← get).cache.synthInstance.contains mark do
    let known ← instances.cache.get
    modifyCache ({ · with synthInstance := known })
  try action finally
    let own := (← get).cache.synthInstance
    if own.contains mark then instances.cache.set own

end Mallet.Search
