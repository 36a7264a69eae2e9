import Mathlib.Analysis.Real.Sqrt
import Mathlib.Analysis.SpecificLimits.Basic
import Mathlib.Data.Nat.Prime.Basic
import Mathlib.RingTheory.Ideal.Basic
import Mathlib.Tactic.Group
import Mathlib.Tactic.IntervalCases
import Mathlib.Tactic.LinearCombination
import Mathlib.Tactic.Module

/-! Limits, continuity, and arguments with ε. -/

open Filter Topology

def Approaches (u : ℕ → ℝ) (l : ℝ) : Prop := ∀ ε > 0, ∃ N, ∀ n ≥ N, |u n - l| < ε
def SteadyAt (f : ℝ → ℝ) (p : ℝ) : Prop := ∀ ε > 0, ∃ δ > 0, ∀ x, |x - p| < δ → |f x - f p| < ε

variable {u v w : ℕ → ℝ} {f g : ℝ → ℝ} {a b p : ℝ}

theorem limit_1 (h : Approaches u a) (k : Approaches v b) : Approaches (fun n => u n - v n) (a - b) := sorry
theorem limit_2 (h : Approaches u a) : Approaches (fun n => 5 * u n + 1) (5 * a + 1) := sorry
theorem limit_3 (h : Approaches u a) : Approaches (fun n => |u n|) |a| := sorry
theorem limit_4 (h : Approaches u a) (k : 1 < a) : ∃ N, ∀ n ≥ N, 1 < u n := sorry
theorem limit_5 (h : Approaches u a) (k : ∀ n, u n ≤ b) : a ≤ b := sorry
theorem limit_6 (h : Approaches u a) : ∀ ε > 0, ∃ N, ∀ m ≥ N, ∀ n ≥ N, |u m - u n| < ε := sorry
theorem limit_7 (h : Approaches u 0) (k : ∀ n, |v n| ≤ u n) : Approaches v 0 := sorry
theorem limit_8 (h : Approaches u a) (k : Approaches v b) : Approaches (fun n => max (u n) (v n)) (max a b) := sorry
theorem limit_9 (h : Approaches u p) (k : SteadyAt f p) : Approaches (f ∘ u) (f p) := sorry
theorem limit_10 : SteadyAt (fun x => 7 * x - 2) p := sorry
theorem limit_11 (h : SteadyAt f p) (k : SteadyAt g p) : SteadyAt (fun x => f x - g x) p := sorry
theorem limit_12 (h : SteadyAt f p) (k : f p < 0) : ∃ δ > 0, ∀ x, |x - p| < δ → f x < 0 := sorry
theorem limit_13 (h : SteadyAt f p) (k : SteadyAt g (f p)) : SteadyAt (g ∘ f) p := sorry
theorem limit_14 (h : ∀ ε > 0, a < b + 3 * ε) : a ≤ b := sorry
theorem limit_15 (h : ∀ ε > 0, |a - b| ≤ ε) : a = b := sorry
theorem limit_16 (h : Tendsto u atTop (𝓝 2)) : ∃ N, ∀ n ≥ N, u n < 3 := sorry
theorem limit_17 (h : Tendsto u atTop (𝓝 a)) (k : Tendsto v atTop (𝓝 b)) :
    Tendsto (fun n => u n ^ 2 - 3 * v n) atTop (𝓝 (a * a - b * 3)) := sorry
theorem limit_18 (h : Tendsto u atTop (𝓝 1)) : Tendsto (fun n => (u n + 3) / (u n + 1)) atTop (𝓝 2) := sorry
theorem limit_19 : Tendsto (fun n : ℕ => 4 + 2 * (1 / 3 : ℝ) ^ n) atTop (𝓝 4) := sorry
theorem limit_20 : Tendsto (fun n : ℕ => 1 - 5 / (n : ℝ)) atTop (𝓝 1) := sorry
theorem limit_21 (h : ∀ n, 0 ≤ u n) (k : ∀ n, u n ≤ v n) (l : Tendsto v atTop (𝓝 0)) : Tendsto u atTop (𝓝 0) := sorry
theorem limit_22 (h : ∀ n, 0 ≤ u n) (k : ∀ n : ℕ, u n ≤ 3 / (n : ℝ)) : Tendsto u atTop (𝓝 0) := sorry
theorem limit_23 (h : ∀ n : ℕ, (n : ℝ) ≤ u n) : Tendsto u atTop atTop := sorry
theorem limit_24 (h : Tendsto (fun n => u n + v n) atTop (𝓝 a)) (k : Tendsto v atTop (𝓝 0)) :
    Tendsto u atTop (𝓝 a) := sorry
theorem limit_25 (h : Summable fun n => u n + v n) (k : Summable u) : Summable v := sorry
theorem limit_26 (h : ∀ᶠ n in atTop, u n < v n) (k : ∀ᶠ n in atTop, v n ≤ 1) : ∀ᶠ n in atTop, 2 * u n < 2 := sorry
theorem limit_27 (h : ∀ᶠ x in atTop, x ≤ f x) : ∀ᶠ x in atTop, 10 < f x := sorry
theorem limit_28 (h : Continuous f) : Continuous fun x => f (x ^ 2) * x + |x| := sorry
theorem limit_29 (h : Continuous f) : Continuous fun x => f x / (x ^ 2 + 2) := sorry
theorem limit_30 : ContinuousAt (fun x : ℝ => √(x + 1) - x) 3 := sorry
theorem limit_31 (h : Continuous f) (k : Continuous g) : IsOpen {x | f x + 1 < g x} := sorry
theorem limit_32 (h : Continuous f) : IsClosed {x | 0 ≤ f x ∧ f x ≤ x} := sorry
theorem limit_33 (h : Monotone f) (k : Monotone g) : Monotone fun x => 2 * f x + g (x + 1) := sorry
theorem limit_34 (h : StrictMono f) : Function.Injective fun x => f x + x := sorry
theorem limit_35 (h : ∀ n, u (n + 1) ≤ u n / 2) (n : ℕ) : u n ≤ u 0 / 2 ^ n := sorry
theorem limit_36 (h : ∃ C, ∀ x, |f x| ≤ C) (k : ∃ C, ∀ x, |g x| ≤ C) : ∃ C, ∀ x, |f x - g x| ≤ C := sorry
