module
import Lean.Util.Trace

/-! `set_option trace.mallet true` turns all of these on. -/

open Lean in
initialize
  registerTraceClass `mallet
  for part in [`mallet.premises, `mallet.attempt, `mallet.rules, `mallet.prover, `mallet.time] do
    registerTraceClass part (inherited := true)
