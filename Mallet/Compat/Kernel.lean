module
public import Lean.CoreM
import Mallet.Compat.Shortcut

/-! The kernel, without the elaborator's environment, which would wait for all the proofs above. -/

namespace Mallet.Compat
open Lean

/-- Whether the kernel accepts `declaration` within `heartbeats`, given the imports and what is `assumed`. -/
public initialize checkAgainstImports? :
    Option ((assumed : Array Declaration) → (declaration : Declaration) → (heartbeats : Nat) → CoreM Bool) ←
  shortcut% "checking a counterexample below an unfinished proof" fun assumed declaration heartbeats => do
    let some imported := (← getEnv).importEnv? | return false
    let env ← ofExceptKernelException (assumed.foldlM (·.addDeclWithoutChecking ·) imported.toKernelEnv)
    let depth := maxRecDepth.get (← getOptions)
    return (env.addDeclCore heartbeats.toUSize depth.toUSize declaration (← read).cancelTk?).isOk

end Mallet.Compat
