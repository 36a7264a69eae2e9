import Lake
open Lake DSL

-- Said here, because another Lean would otherwise fail somewhere inside the build.
#eval show IO Unit from do
  let supported := ["4.33.0"]
  unless supported.contains Lean.versionString do
    throw <| .userError s!"Mallet supports Lean {", ".intercalate supported}, and this is Lean {Lean.versionString}."

package mallet where
  leanOptions := #[⟨`autoImplicit, false⟩]
  -- A user's first build compiles this package, and -O3 is much slower to compile.
  moreLeancArgs := #["-O1"]

@[default_target]
lean_lib Mallet where
  precompileModules := true
  -- The engine loads the shared library to index modules.
  defaultFacets := #[LeanLib.leanArtsFacet, LeanLib.sharedFacet]

/-- Installs Mallet's engine inside the package, and indexes Lean's own library. -/
script setup do
  let some mallet ← findPackageByName? `mallet | throw <| .userError "Mallet is not required here."
  let installer ← IO.Process.spawn {
    cmd := "python3", args := #[(mallet.dir / "scripts" / "install.py").toString, "engine"]
    env := ← getAugmentedEnv }
  installer.wait
