import Mallet

/-! What LeanHammer's options are turned into. -/

open Lean Mallet.Frontend in
elab "#configure" braces:LeanHammer.braces : command => Elab.Command.liftCoreM do
  let config ← LeanHammer.configure {} braces.raw[1].getSepArgs
  let usual := toJson ({} : Mallet.Config)
  let changed := (← ofExcept (toJson config).getObj?).toList.filter fun (name, value) => usual.getObjValD name != value
  logInfo (Json.mkObj changed).compress

/-- info: {} -/
#guard_msgs in #configure {disableAesop := false, parallelism := true,}

/-- info: {"applyPremises":0,"premises":16} -/
#guard_msgs in #configure {aesopPremises := 0, autoPremises := 16}

/-- info: {"proverPremises":4} -/
#guard_msgs in #configure {duperPremises := 4}

/-- info: {"premises":200} -/
#guard_msgs in #configure {grindPremises := 200}

/-- info: {"applyPriority":99,"proverPriority":1,"provers":false,"threads":1,"timeout":3600} -/
#guard_msgs in #configure {aesopPremisePriority := 100, aesopDuperPriority := 0, disableDuper := true,
  disableSmt := true, parallelism := false, wallclockTimeout := 0}

/--
info: Mallet has no use for LeanHammer's `disableAesop` and `preprocessing`, and goes on without.
---
info: {}
-/
#guard_msgs in #configure {disableAesop := true, preprocessing := simp_all}

/-- error: `autoPremises` takes a number. -/
#guard_msgs in #configure {autoPremises := true}

/-- error: LeanHammer has no option `timeout`. Mallet's own come first, as in `hammer (timeout := 30)`. -/
#guard_msgs in #configure {timeout := 30}

section
set_option hammer.duperPremisesDefault 32
set_option hammer.disableAutoDefault true

/-- info: {"proverPremises":32} -/
#guard_msgs in #configure {disableAuto := false}
end

/-- info: {} -/
#guard_msgs in #configure {}

/-- error: Unknown option `hammer.nothingDefault` -/
#guard_msgs in set_option hammer.nothingDefault 1

/-- info: Mallet has no use for LeanHammer's `premiseSelection.maxUnindexedPremises`, and goes on without. -/
#guard_msgs in set_option premiseSelection.maxUnindexedPremises 512

/-- error: `trace.hammer.profiling` takes `true` or `false`. -/
#guard_msgs in example : True := by set_option trace.hammer.profiling 1 in trivial

/--
info: Mallet ignores `premiseSelection.apiBaseUrl`: a file alone may name only a server on this machine. To send your
goals there, set MALLET_MODEL=http://team.invalid in your environment.
-/
#guard_msgs (whitespace := lax) in
set_option premiseSelection.apiBaseUrl "http://team.invalid" in
run_meta (← Mallet.Premise.chosenModel).refusal?.forM (Lean.logInfo ·)
