import Mathlib.Analysis.SpecificLimits.Basic
import Mathlib.MeasureTheory.Measure.MeasureSpace
import Mallet

/-! Arguments with ε, limits, continuity and measures. Each call has just the rules that it tests, and the basic ones. -/

set_option linter.unusedVariables false
open Filter Topology

#guard_msgs (drop info) in
example (x y : ℝ) (h : ∀ ε > 0, x ≤ y + 2 * ε) : x ≤ y := by
  hammer (schedule := "epsilon linarith")

#guard_msgs (drop info) in
example (u v : ℕ → ℝ) (a b : ℝ) (hu : ∀ ε > 0, ∃ N, ∀ n ≥ N, |u n - a| < ε)
    (hv : ∀ ε > 0, ∃ N, ∀ n ≥ N, |v n - b| < ε) : ∀ ε > 0, ∃ N, ∀ n ≥ N, |u n + v n - (a + b)| < ε := by
  hammer (schedule := "epsilon witness")

#guard_msgs (drop info) in
example (a : ℝ) : ∀ ε > 0, ∃ δ > 0, ∀ x : ℝ, |x - a| < δ → |(3 * x + 1) - (3 * a + 1)| < ε := by
  hammer (schedule := "witness")

#guard_msgs (drop info) in
example (u : ℕ → ℝ) (a b : ℝ) (ha : ∀ ε > 0, ∃ N, ∀ n ≥ N, |u n - a| < ε) (hb : ∀ ε > 0, ∃ N, ∀ n ≥ N, |u n - b| < ε) :
    a = b := by
  hammer (schedule := "epsilon estimate")

#guard_msgs (drop info) in
example (u v : ℕ → ℝ) (a b : ℝ) (hu : Tendsto u atTop (𝓝 a)) (hv : Tendsto v atTop (𝓝 b)) :
    Tendsto (fun n => 2 * u n - v n ^ 2) atTop (𝓝 (2 * a - b * b)) := by
  hammer (schedule := "limit ring")

#guard_msgs (drop info) in
example : Tendsto (fun n : ℕ => 3 + 2 / (n : ℝ)) atTop (𝓝 3) := by
  hammer (schedule := "limit")

#guard_msgs (drop info) in
example (u : ℕ → ℝ) (h : ∀ n, |u n| ≤ 1 / (n + 1)) : Tendsto u atTop (𝓝 0) := by
  hammer (schedule := "apply-step limit")

#guard_msgs (drop info) in
example (u v : ℕ → ℝ) (hu : ∀ᶠ n in atTop, 1 < u n) (hv : ∀ᶠ n in atTop, u n ≤ v n) : ∀ᶠ n in atTop, 0 < v n := by
  hammer (schedule := "limit linarith")

#guard_msgs (drop info) in
example (f : ℝ → ℝ) (hf : Continuous f) : Continuous fun x => f x / (1 + x ^ 2) := by
  hammer (schedule := "fun-prop")

#guard_msgs (drop info) in
example (f : ℝ → ℝ) (hf : Continuous f) : IsOpen {x | 0 < f x ∧ f x < x ^ 2} := by
  hammer (schedule := "fun-prop")

#guard_msgs (drop info) in
example {Ω : Type*} [MeasurableSpace Ω] (μ : MeasureTheory.Measure Ω) (A B C : Set Ω) :
    μ (A \ C) ≤ μ (A \ B) + μ (B \ C) := by
  hammer (schedule := "rewrite congr")
