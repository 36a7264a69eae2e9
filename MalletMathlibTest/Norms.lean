import Mathlib.Analysis.Normed.Group.Basic
import Mallet

/-! Estimates of norms. Each call has just the rules that it tests, and the basic ones. -/

set_option linter.unusedVariables false
variable {E : Type*} [SeminormedAddCommGroup E]

#guard_msgs (drop info) in
example (x y z : E) (hx : ‖x‖ ≤ 1) (hy : ‖y‖ ≤ 2) (hz : ‖z‖ ≤ 3) : ‖x + y - z‖ ≤ 6 := by
  hammer (schedule := "estimate linarith")

#guard_msgs (drop info) in
example (x y : E) (ε : ℝ) (h : ‖x - y‖ < ε / 2) (k : ‖y‖ < ε / 2) : ‖y - x‖ + ‖y‖ < ε := by
  hammer (schedule := "estimate linarith")
