module
public import Lean.Meta.Basic
import Mallet.Compat.Shortcut

/-! Up to 4.35, Lean empties its cache of instances at any change of the environment. Later ones keep closed results
themselves. Their entries are of another type, so `newStore?` is left out there, as it must be: such an entry is stamped
with counters that a `restore` sets back. -/

namespace Mallet.Compat
open Lean Meta

/-- Instances that outlive the state in which they were found. -/
public structure InstanceStore where
  /-- Puts them into Lean's cache. -/
  load : MetaM Unit := pure ()
  /-- Takes what Lean's cache has gained since, unless a tactic may have added an instance. -/
  save : MetaM Unit := pure ()

initialize newStore? : Option (BaseIO InstanceStore) ← shortcut% "keeping instances between steps" do
  -- No query has this key, so a cache that still holds it has not been emptied.
  let mark : SynthInstanceCacheKey := { localInsts := #[], type := .sort .zero, synthPendingDepth := 0 }
  let stored ← IO.mkRef (PersistentHashMap.empty.insert mark (none : Option AbstractMVarsResult))
  let load : MetaM Unit := do
    unless (← get).cache.synthInstance.contains mark do
      let known ← stored.get
      modifyCache ({ · with synthInstance := known })
  let save : MetaM Unit := do
    let own := (← get).cache.synthInstance
    if own.contains mark then stored.set own
  return { load, save }

/-- The fallback keeps nothing. -/
public def InstanceStore.new : BaseIO InstanceStore := newStore?.getD (pure {})

end Mallet.Compat
