import Mallet

/-! Goals that share a metavariable. -/

set_option mallet.deterministic true

opaque Near : Nat → Nat → Prop

-- No closing tactic is in this schedule that could find the middle by itself.
/--
info: Try this:
  [apply] apply chain
  assumption
  omega
-/
#guard_msgs in
example (chain : ∀ {a c} b, Near a b → b + 1 ≤ c → Near a c) (a b : Nat) (h : Near a b) : Near a (b + 5) := by
  hammer (schedule := "aesop") only

-- The call leaves `w` to its own case, though `rfl` would close the goal by choosing it.
#guard_msgs (drop info) in
example (n : Nat) : ∃ m : Nat, m + n = n + m ∧ m = 7 := by
  refine ⟨?w, ?swap, ?seven⟩
  case swap => hammer -provers only
  case w => exact 7
  case seven => rfl

-- Here the proof has to choose it.
#guard_msgs (drop info) in
example (h : Near 1 2) : ∃ m, Near 1 m := by
  apply Exists.intro
  hammer (timeout := 1) -provers only
