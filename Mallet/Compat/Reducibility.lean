module
public import Lean.Environment
import Lean.ReducibilityAttrs
import Mallet.Compat.Shortcut

/-! Asking for the reducibility of a theorem of the open file waits for its proof. A local entry is read first. -/

namespace Mallet.Compat
open Lean

initialize addLocalEntry? : Option (Environment → Name → Environment) ←
  shortcut% "using an unfinished lemma in `grind`" fun env name =>
    reducibilityExtraExt.addLocalEntry env (name, .semireducible)

/-- With the fallback, whoever asks has to wait. -/
public def presumeSemireducible (env : Environment) (name : Name) : Environment := addLocalEntry?.elim env (· env name)

end Mallet.Compat
