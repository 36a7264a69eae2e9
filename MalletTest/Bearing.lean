import Mallet
import Mallet.Premise.Bearing

/-! With no index, a large library's premises are the statements that are most like the goal. -/

open Lean Mallet.Premise

/-- info: true -/
#guard_msgs in
run_meta do
  let best := theoremsBearing (← getEnv) #[``Eq, ``Nat, ``Dvd.dvd] (← importedModules)
  logInfo m!"{(best.take 16).contains ``Nat.dvd_antisymm}"
