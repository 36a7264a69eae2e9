module
public import Lean.CoreM
import all Lean.ExtraModUses
import Mallet.Compat.Shortcut

/-! The commonest change of the environment is a note, for `lake shake`, that a tactic or a lemma of some module was
used. Each such note empties Lean's caches. -/

namespace Mallet.Compat
open Lean

/-- Gives the change that makes all the notes for an environment's imports. -/
initialize noteAll? : Option (Environment → BaseIO (Environment → Environment)) ←
  shortcut% "keeping caches past a tactic's first use" fun env => do
    let mut uses : PHashSet ExtraModUse := {}
    for { module, .. } in env.header.modules do
      for isMeta in [true, false] do uses := uses.insert { module, isExported := env.isExporting, isMeta }
    return (PersistentEnvExtension.modifyState extraModUses · (asyncMode := .local) fun (made, _) => (made, uses))

/-- By a digest of the imports. -/
initialize latest : IO.Ref (UInt64 × (Environment → Environment)) ← IO.mkRef (0, id)

/-- After this, all the notes seem to be made. So the environment must not become the user's. -/
public def presumeModulesUsed : CoreM Unit := do
  let some noteAll := noteAll? | return
  let env ← getEnv
  let digest := hash (env.isExporting, env.header.imports.map (·.module), env.header.modules.size)
  let mut (known, change) ← latest.get
  if known != digest then
    change ← noteAll env
    latest.set (digest, change)
  modifyEnv change

end Mallet.Compat
