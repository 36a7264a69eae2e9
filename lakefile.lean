import Lake
open Lake DSL

-- Every `lake` command in a user's project loads this file, whatever their Lean. So it must never throw, and it
-- keeps to calls that Lake has long had.

package mallet where
  leanOptions := #[⟨`autoImplicit, false⟩]
  -- A user's first build compiles this package, and the higher levels are much slower to compile.
  moreLeancArgs := #["-Og"]
  -- The engine looks for this package in its build folder, even when Lake's artifact cache is on.
  restoreAllArtifacts := true

input_file priorities where
  path := "Mallet/Search/priorities.json"
  text := true

@[default_target]
lean_lib Mallet where
  needs := #[priorities]
  precompileModules := true
  -- The engine loads the shared library to index modules.
  defaultFacets := #[LeanLib.sharedFacet]

lean_lib MalletTest where
  globs := #[.submodules `MalletTest]

/-- Builds only in a project that requires Mathlib too. -/
lean_lib MalletMathlibTest where
  globs := #[.submodules `MalletMathlibTest]

/-- For `mallet fill`, `bench` and `extract`. In a user's project, they build it when they first need it. -/
@[default_target]
lean_lib MalletTools where
  -- Its time goes to Lean's own code.
  moreLeancArgs := #["-O0"]
  defaultFacets := #[LeanLib.sharedFacet]

/-- Installs Mallet's engine inside the package, and indexes Lean's own library. -/
script setup do
  if System.Platform.isWindows then
    IO.eprintln "Mallet needs Linux or macOS, so on Windows run it inside WSL."
    return 1
  let some mallet := (← getWorkspace).findLeanLib? `Mallet | throw <| IO.userError "Mallet is not required here."
  let installer ← IO.Process.spawn {
    cmd := "python3", args := #[(mallet.pkg.dir / "scripts" / "install.py").toString, "engine"]
    env := ← getAugmentedEnv }
  installer.wait
