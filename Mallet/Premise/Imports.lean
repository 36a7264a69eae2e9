module
public import Lean.Environment

/-! What the user's file would still import once `import Mallet` is gone. -/

public section
namespace Mallet.Premise
open Lean

/-- For each module of an environment, whether the file sees it without Mallet's help. -/
structure Imports where
  visible : Array Bool
  /-- Tells one set of imports from another. -/
  digest : UInt64
  deriving Inhabited

private partial def reach (env : Environment) (imports : Array Import) (followPrivate : Bool)
    (seen : Array Bool) : Array Bool :=
  imports.foldl (init := seen) fun seen i => Id.run do
    if (`Mallet).isPrefixOf i.module || !(followPrivate || i.isExported) then return seen
    let some index := env.getModuleIdx? i.module | return seen
    let opens := followPrivate && i.importAll
    if seen[index.toNat]! && !opens then return seen
    reach env env.header.moduleData[index.toNat]!.imports (opens || !env.header.isModule)
      (seen.set! index.toNat true)

private initialize cache : IO.Ref (Option Imports) ← IO.mkRef none

def ownImports (env : Environment) : BaseIO Imports := do
  let digest := hash (env.header.isModule, env.header.imports.map fun i => (i.module, i.importAll))
  if let some known ← cache.get then
    if known.digest == digest then return known
  let visible := reach env env.header.imports true (.replicate env.header.modules.size false)
  let imports : Imports := { digest, visible }
  cache.set imports
  return imports

def Imports.sees (imports : Imports) (env : Environment) (name : Name) : Bool :=
  (env.getModuleIdxFor? name).all (imports.visible[·.toNat]!)

def Imports.modules (imports : Imports) (env : Environment) : Array Name :=
  (env.header.modules.zip imports.visible).filterMap fun (i, visible) => if visible then some i.module else none

end Mallet.Premise
