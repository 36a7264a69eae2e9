import Mathlib.Analysis.Real.Sqrt
import Mathlib.Analysis.SpecificLimits.Basic
import Mathlib.Data.Nat.Prime.Basic
import Mathlib.RingTheory.Ideal.Basic
import Mathlib.Tactic.Group
import Mathlib.Tactic.IntervalCases
import Mathlib.Tactic.LinearCombination
import Mathlib.Tactic.Module

/-! Inequalities between real numbers. -/

variable {a b c d x y : ℝ}

theorem bound_1 : 4 * a * b ≤ (a + b) ^ 2 := sorry
theorem bound_2 : 6 * a ≤ a ^ 2 + 9 := sorry
theorem bound_3 : (a * c + b * d) ^ 2 ≤ (a ^ 2 + b ^ 2) * (c ^ 2 + d ^ 2) := sorry
theorem bound_4 : (a + b + c) ^ 2 ≤ 3 * (a ^ 2 + b ^ 2 + c ^ 2) := sorry
theorem bound_5 (h : 0 < a) : 4 ≤ a + 4 / a := sorry
theorem bound_6 (h : 0 < a) (k : 0 < b) : 4 / (a + b) ≤ 1 / a + 1 / b := sorry
theorem bound_7 (h : 0 < a) (k : a < b) : a / (a + 2) < b / (b + 2) := sorry
theorem bound_8 (h : 1 < x) : 1 / x ^ 2 < 1 / (x - 1) - 1 / x := sorry
theorem bound_9 (h : 0 ≤ x) (k : x ≤ 2) : x ^ 3 ≤ 2 * x ^ 2 := sorry
theorem bound_10 (h : a + b = 4) : a * b ≤ 4 := sorry
theorem bound_11 (h : |x - 3| < 1) : |x ^ 2 - 9| < 7 := sorry
theorem bound_12 (h : |a| ≤ 2) (k : |b| ≤ 3) : |a * b + a| ≤ 8 := sorry
theorem bound_13 (h : |x| ≤ 1) : x ^ 2 ≤ |x| := sorry
theorem bound_14 (h : |a - b| < c / 3) (k : |b - d| < c / 3) : |d - a| < c := sorry
theorem bound_15 : max a b * min a b = a * b := sorry
theorem bound_16 (h : 0 ≤ a) : √(a ^ 2 + 2 * a) ≤ a + 1 := sorry
theorem bound_17 (h : 0 ≤ a) : 2 * √a ≤ a + 1 := sorry
theorem bound_18 : 2 < √5 := sorry
theorem bound_19 : √10 < 3.2 := sorry
theorem bound_20 (h : 0 ≤ a) (k : 0 ≤ b) : √(a + b) ≤ √a + √b := sorry
theorem bound_21 (h : a ≤ b) (k : 0 ≤ a) : √(3 * a + 1) + a ^ 3 ≤ √(3 * b + 1) + b ^ 3 := sorry
theorem bound_22 (h : a ≤ b) (k : 0 < c) (l : c ≤ d) (m : 0 ≤ a) : a / d ≤ b / c := sorry
theorem bound_23 (n : ℕ) (h : 2 ≤ n) : 1 / (n : ℝ) ≤ 1 / 2 := sorry
theorem bound_24 (m n : ℕ) (h : m < n) : ((m : ℝ) + 1) / n ≤ 1 := sorry
theorem bound_25 (h : (⌊x⌋ : ℝ) < ⌊y⌋) : x < y := sorry
theorem bound_26 (h : 0 ≤ x) : (⌈x⌉₊ : ℝ) - ⌊x⌋₊ < 2 := sorry
theorem bound_27 (n : ℕ) (h : 0 ≤ x) : 1 + n * x ≤ (1 + x) ^ n := sorry
theorem bound_28 (f : ℝ → ℝ) (h : ∀ u v, |f u - f v| ≤ 2 * |u - v|) (k : f 0 = 0) : f x ≤ 2 * |x| := sorry
theorem bound_29 (f : ℝ → ℝ) (h : ∀ u, u ≤ f u) (k : f (f a) ≤ a) : f a = a := sorry
theorem bound_30 {X : Type} [MetricSpace X] (p q r s : X) (h : dist p q < 1) (k : dist r q < 2) (l : dist r s ≤ 1) :
    dist s p < 4 := sorry
theorem bound_31 {X : Type} [MetricSpace X] (p q : X) (h : dist p q ≤ dist q p / 3) : p = q := sorry
theorem bound_33 (h : x ≠ 1) : (x ^ 3 - 1) / (x - 1) = x ^ 2 + x + 1 := sorry
theorem bound_34 (h : 0 < a) (k : 0 < b) : 1 / a - 1 / (a + b) = b / (a * (a + b)) := sorry
theorem bound_35 (h : a < b) : ∃ t, a < t ∧ t < b ∧ 2 * t ≤ a + b := sorry
theorem bound_36 (h : x ^ 2 ≤ 5 * x) : 0 ≤ x ∧ x ≤ 5 := sorry
theorem bound_37 : 0 < x ^ 2 - x + 1 := sorry
theorem bound_38 (s : Finset ℕ) (f g : ℕ → ℝ) (h : ∀ i ∈ s, f i ≤ g i) : ∑ i ∈ s, 2 * f i ≤ ∑ i ∈ s, 2 * g i := sorry
theorem bound_39 (p q : ENNReal) (h : p ≠ ⊤) (k : q ≠ ⊤) : 3 * p + q ^ 2 < ⊤ := sorry
