import Mathlib.Analysis.Real.Sqrt
import Mathlib.Tactic.IntervalCases
import Mallet

/-! Inequalities and casts. Each call has just the rules that it tests, and the basic ones. -/

set_option linter.unusedVariables false

#guard_msgs (drop info) in
example (a b c : ℝ) : a * b + b * c + c * a ≤ a ^ 2 + b ^ 2 + c ^ 2 := by
  hammer (schedule := "linarith")

#guard_msgs (drop info) in
example (a b : ℝ) (ha : 0 < a) (hb : 0 < b) : 4 / (a + b) ≤ 1 / a + 1 / b := by
  hammer (schedule := "estimate linarith")

#guard_msgs (drop info) in
example (x : ℝ) (h : |x - 2| < 1) : |x ^ 2 - 4| ≤ 5 * |x - 2| := by
  hammer (schedule := "linarith")

#guard_msgs (drop info) in
example (x y : ℝ) (hx : 0 ≤ x) (hy : 0 ≤ y) : √(x + y) ≤ √x + √y := by
  hammer (schedule := "estimate linarith")

#guard_msgs (drop info) in
example (x y : ℝ) (hx : 0 ≤ x) (hy : 0 ≤ y) : √(x * y) ≤ (x + y) / 2 := by
  hammer (schedule := "estimate linarith")

#guard_msgs (drop info) in
example (a b M ε : ℝ) (hM : 0 < M) (ha : |a| ≤ M) (hb : |b| < ε / M) : |a * b| < ε := by
  hammer (schedule := "estimate linarith")

#guard_msgs (drop info) in
example (a b : ℤ) (h : (a : ℝ) < b + 1) : a ≤ b := by
  hammer (schedule := "estimate linarith")

#guard_msgs (drop info) in
example (x : ℝ) (k : ℤ) (h1 : k ≤ x) (h2 : x < k + 1 / 2) : ⌊2 * x⌋ = 2 * k := by
  hammer (schedule := "estimate")

#guard_msgs (drop info) in
example (n : ℕ) (h : 0 < n) : (1 : ℝ) / (n + 1) < 1 / n := by
  hammer (schedule := "congr linarith")

#guard_msgs (drop info) in
example {ι : Type*} [Fintype ι] (f : ι → ℝ) (h : ∑ i, f i ^ 2 = 0) (j : ι) : f j = 0 := by
  hammer (schedule := "estimate linarith")

#guard_msgs (drop info) in
example {X : Type*} [MetricSpace X] (T : X → X) (k : ℝ) (hk : 0 ≤ k) (h : ∀ x y, dist (T x) (T y) ≤ k * dist x y)
    (x y : X) : dist (T (T x)) (T (T y)) ≤ k ^ 2 * dist x y := by
  hammer (schedule := "estimate linarith")

def BoundedBy (M : ℝ) (f : ℝ → ℝ) : Prop := ∀ x, |f x| ≤ M

#guard_msgs (drop info) in
example (f g : ℝ → ℝ) (M N : ℝ) (hf : BoundedBy M f) (hg : BoundedBy N g) : BoundedBy (M * N) (fun x => f x * g x) := by
  hammer (schedule := "intro estimate linarith")

#guard_msgs (drop info) in
example (n : ℕ) : ∑ i ∈ Finset.range (n + 1), (i : ℝ) = n * (n + 1) / 2 := by
  hammer (schedule := "induct estimate ring")
