import Mathlib.Analysis.Real.Sqrt
import Mathlib.Analysis.SpecificLimits.Basic
import Mathlib.Data.Nat.Prime.Basic
import Mathlib.RingTheory.Ideal.Basic
import Mathlib.Tactic.Group
import Mathlib.Tactic.IntervalCases
import Mathlib.Tactic.LinearCombination
import Mathlib.Tactic.Module

/-! Rings, groups, divisibility, sums and sets. -/

open Finset

theorem law_1 {R : Type} [CommRing R] (a b : R) : (a - b) * (a ^ 2 + a * b + b ^ 2) = a ^ 3 - b ^ 3 := sorry
theorem law_2 {R : Type} [CommRing R] (a b : R) (h : a + b = 3) (k : a * b = 1) : a ^ 2 + b ^ 2 = 7 := sorry
theorem law_3 {R : Type} [CommRing R] (a : R) (h : a ^ 2 = a + 2) : a ^ 3 = 3 * a + 2 := sorry
theorem law_4 {R : Type} [Ring R] (a b : R) : (a + b) * (a - b) = a * a - a * b + b * a - b * b := sorry
theorem law_5 {R : Type} [Ring R] (e : R) (h : e * e = e) : (1 - e) * e = 0 := sorry
theorem law_6 {R S : Type} [CommRing R] [CommRing S] (f : R →+* S) (a b : R) :
    f ((a + b) ^ 2) = f a ^ 2 + 2 * f a * f b + f b ^ 2 := sorry
theorem law_7 {R : Type} [CommRing R] (I : Ideal R) (a b c : R) (h : a - b ∈ I) (k : b - c ∈ I) : a - c ∈ I := sorry
theorem law_8 {R : Type} [CommRing R] (I : Ideal R) (a b : R) (h : a - b ∈ I) : a ^ 2 - b ^ 2 ∈ I := sorry
theorem law_9 {G : Type} [Group G] (a b c : G) : (a * b⁻¹)⁻¹ * (a * c) = b * c := sorry
theorem law_10 {G : Type} [Group G] (a b : G) (h : a * b * a = b) : b⁻¹ * a * b = a⁻¹ := sorry
theorem law_11 {G : Type} [Group G] (a b : G) (h : (a * b) ^ 2 = a ^ 2 * b ^ 2) : b * a = a * b := sorry
theorem law_12 {G : Type} [Group G] (H : Subgroup G) (a b : G) (h : a * b ∈ H) (k : b ∈ H) : a ∈ H := sorry
theorem law_13 {G : Type} [Group G] (H : Subgroup G) (a b c : G) (h : a⁻¹ * b ∈ H) (k : c⁻¹ * b ∈ H) :
    a⁻¹ * c ∈ H := sorry
theorem law_14 {V : Type} [AddCommGroup V] [Module ℝ V] (t : ℝ) (u v : V) :
    (1 - t) • u + t • v = u + t • (v - u) := sorry
theorem law_15 {V : Type} [AddCommGroup V] [Module ℝ V] (f : V →ₗ[ℝ] V) (u : V) (h : f (f u) = f u) :
    f (u - f u) = 0 := sorry
theorem law_16 (a b d : ℤ) (h : d ∣ a + b) (k : d ∣ a - b) : d ∣ 2 * a := sorry
theorem law_17 (a b : ℤ) (h : 7 ∣ a - b) : 7 ∣ a ^ 2 - b ^ 2 := sorry
theorem law_18 (n d : ℕ) (h : d ∣ 2 * n + 1) (k : d ∣ n) : d = 1 := sorry
theorem law_19 (n d : ℤ) (h : d ∣ 3 * n + 2) (k : d ∣ 5 * n + 3) : d ∣ 1 := sorry
theorem law_20 (n : ℕ) (h : n ∣ 10) (k : 3 ≤ n) : n = 5 ∨ n = 10 := sorry
theorem law_21 (n : ℕ) (h : n ≤ 6) (k : 2 ^ n = n ^ 2) : n = 2 ∨ n = 4 := sorry
theorem law_22 (n : ℤ) (h : Odd n) : Odd (n ^ 2 + 2 * n) := sorry
theorem law_23 (n : ℤ) : ∃ k, (2 * n + 3) ^ 2 = 4 * k + 1 := sorry
theorem law_24 (n : ℕ) : 5 ∣ 6 ^ n + 4 := sorry
theorem law_25 (n : ℕ) : n + 1 ≤ 3 ^ n := sorry
theorem law_26 (p : ℕ) (h : p.Prime) (k : 2 < p) : p % 2 = 1 := sorry
theorem law_27 (n : ℕ) : ∑ i ∈ range n, (2 * (i : ℚ) + 3) = n * (n + 2) := sorry
theorem law_28 (n : ℕ) : ∑ i ∈ range n, (2 : ℝ) * 3 ^ i = 3 ^ n - 1 := sorry
theorem law_29 (n : ℕ) : 3 * ∑ i ∈ range (n + 1), i * (i + 1) = n * (n + 1) * (n + 2) := sorry
theorem law_30 (s : Finset ℕ) (f : ℕ → ℝ) (h : ∑ i ∈ s, f i = 2) : ∑ i ∈ s, 3 * f i = 6 := sorry
theorem law_31 {α β : Type} (f : α → β) (s : Set α) (t : Set β) : f '' (s \ f ⁻¹' t) = f '' s \ t := sorry
theorem law_32 {α β : Type} (f : α → β) (h : ∀ s t, f '' (s ∩ t) = f '' s ∩ f '' t) : Function.Injective f := sorry
theorem law_33 {α : Type} (s : ℕ → Set α) (t : Set α) : t \ (⋃ i, s i) ⊆ ⋂ i, t \ s i := sorry
theorem law_34 {α : Type} [DecidableEq α] (s t : Finset α) (h : #s + #t > #(s ∪ t)) : (s ∩ t).Nonempty := sorry
theorem law_35 {α : Type} (f : α → α) (h : ∀ x, f (f (f x)) = x) : Function.Bijective f := sorry
theorem law_36 {L : Type} [Lattice L] (a b c : L) : a ⊓ b ⊔ a ⊓ c ≤ a ⊓ (b ⊔ c) := sorry
theorem law_37 (f : ℝ → ℝ) (h : ∀ x y, f (x + y) = f x + f y) (x : ℝ) : f (-x) = -f x := sorry
