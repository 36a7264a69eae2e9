import Mathlib.Analysis.Real.Sqrt
import Mathlib.Analysis.SpecificLimits.Basic
import Mathlib.Data.Nat.Prime.Basic
import Mathlib.MeasureTheory.Measure.MeasureSpace
import Mathlib.RingTheory.Ideal.Basic
import Mathlib.Tactic.Group
import Mathlib.Tactic.LinearCombination

/-! Sets, sub-objects, distances and measures. -/

open Filter Topology MeasureTheory

section
variable {α β : Type} {f : α → β} {s t : Set α} {u : Set β}

theorem set_1 (h : Function.Injective f) : f '' (s \ t) ∩ f '' t = ∅ := sorry
theorem set_2 : Disjoint (f '' s) u ↔ s ⊆ f ⁻¹' uᶜ := sorry
theorem set_3 (c : ℕ → Set α) (h : ∀ n, c (n + 1) ⊆ c n) (n) : c n ⊆ c 0 := sorry
theorem set_4 (r : α → β → Prop) (h : ∀ a, ∃ b ∈ u, r a b) : ∃ g : α → β, Set.range g ⊆ u ∧ ∀ a, r a (g a) := sorry
theorem set_5 [DecidableEq α] (a b c : Finset α) (h : a ⊆ b ∪ c) : a.card ≤ b.card + c.card := sorry
theorem set_6 (g : α → Set α) : ∃ v, ∀ a, g a ≠ v := sorry
theorem set_7 (g : ℕ → ℕ → Bool) : ¬ ∀ v, ∃ a, g a = v := sorry
end

section
variable {G H R : Type} [Group G] [Group H] [CommRing R] (φ : G →* H) {K L : Subgroup G} {I J : Ideal R}

theorem part_1 (M : Subgroup H) : (K ⊓ M.comap φ).map φ = K.map φ ⊓ M := sorry
theorem part_2 (M : Subgroup H) : K.prod M ≤ L.prod ⊤ ↔ K ≤ L := sorry
theorem part_3 {a b : G} (h : a * b ∈ K) (k : b * a * b ∈ K) : b⁻¹ ∈ K := sorry
theorem part_4 (h : ∀ a ∈ K, φ a = 1 → a = 1) : K ⊓ φ.ker = ⊥ := sorry
theorem part_5 {a b : R} (h : a - b ∈ I) (k : b ∈ J) : a ^ 2 ∈ I ⊔ J := sorry
theorem part_6 {a : R} (h : a ∈ I) (k : 1 - a ∈ I) : I = ⊤ := sorry
end

section
variable {X : Type} [MetricSpace X] {a b c : X} {r : ℝ} {u v : ℕ → X}

theorem near_1 (h : 3 * dist a b ≤ dist b a) : a = b := sorry
theorem near_2 (h : a ∈ Metric.ball c r) (k : b ∈ Metric.ball c r) : dist a b < 2 * r := sorry
theorem near_3 (f : X → X) (h : ∀ x y, 2 * dist x y ≤ dist (f x) (f y)) : Function.Injective f := sorry
theorem near_4 (f : X → X) (h : ∀ x y, dist (f x) (f y) ≤ dist x y) (k : f c = c) : dist (f (f a)) c ≤ dist a c := sorry
theorem near_5 (h : ∀ n, dist (u n) (u (n + 1)) ≤ r) (n : ℕ) : dist (u 0) (u n) ≤ n * r := sorry
theorem near_6 (h : ∀ ε > 0, ∃ x, dist a x < ε ∧ dist x b < ε) : a = b := sorry
theorem near_7 (h : ∀ ε > 0, ∃ N, ∀ n ≥ N, dist (u n) a < ε) (k : a ≠ b) : ∃ N, ∀ n ≥ N, u n ≠ b := sorry
theorem near_8 (x : ℕ → ℝ) (h : ∀ ε > 0, ∃ N, ∀ n ≥ N, |x n - r| < ε) : ∃ N, ∀ n ≥ N, x n < r + 2 := sorry
theorem near_9 (x : ℕ → ℝ) (h : ∀ ε > 0, ∃ N, ∀ n ≥ N, |x n - r| < ε) (k : r < 0) : ∃ n, x n < r / 3 := sorry
theorem near_10 (x : ℕ → ℝ) (h : ∀ n, 1 ≤ x n) (k : ∀ n : ℕ, x n ≤ 1 + 1 / (n + 1)) : Tendsto x atTop (𝓝 1) := sorry
theorem near_11 (h : ∀ n, dist (u n) (v n) ≤ (1 / 2) ^ n) : Tendsto (fun n => dist (u n) (v n)) atTop (𝓝 0) := sorry
theorem near_12 {s t : Set X} (f : X → ℝ) (c : Continuous f) (h : IsCompact s) (k : IsClosed t) :
    BddAbove (f '' (s ∩ t)) := sorry
end

section
variable {Ω : Type} [MeasurableSpace Ω] {μ : Measure Ω} {s t u : Set Ω}

theorem weight_1 (h : μ s = 0) (k : μ t = 0) (g : u ⊆ s ∪ t) : μ u = 0 := sorry
theorem weight_2 : μ (s ∪ t ∩ u) ≤ μ s + μ u := sorry
theorem weight_3 (h : μ s < ⊤) (k : μ t < ⊤) : μ (s \ u ∪ t) ≠ ⊤ := sorry
theorem weight_4 (h : 0 < μ s) (k : μ (s \ t) = 0) : t.Nonempty := sorry
theorem weight_5 (f g : Ω → ℝ) (h : ∀ᵐ x ∂μ, f x ≤ g x) (k : ∀ᵐ x ∂μ, g x < 1) : ∀ᵐ x ∂μ, f x ≠ 2 := sorry
end
