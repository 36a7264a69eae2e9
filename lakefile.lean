import Lake
open Lake DSL

package mallet where
  leanOptions := #[⟨`autoImplicit, false⟩]
  moreLeancArgs := #["-O1"]

@[default_target]
lean_lib Mallet where
  precompileModules := true
