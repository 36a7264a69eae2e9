module
import Mallet.Compat.Shortcut

/-! The size of the machine. -/

namespace Mallet.Compat

initialize reportedCores? : Option Nat ←
  shortcut% "counting the cores" (System.Platform.Internal.getHardwareConcurrency ()).toNat

/-- The fallback assumes a small laptop. -/
public def cores : Nat := reportedCores?.getD 4

end Mallet.Compat
