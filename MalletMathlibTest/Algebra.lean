import Mathlib.RingTheory.Ideal.Basic
import Mathlib.Algebra.Polynomial.Basic
import Mathlib.Data.Nat.Prime.Basic
import Mathlib.CategoryTheory.Iso
import Mathlib.Tactic.Group
import Mathlib.Tactic.IntervalCases
import Mathlib.Tactic.LinearCombination
import Mathlib.Tactic.Module
import Mathlib.Tactic.NoncommRing
import Mallet

/-! Divisibility, groups, rings and categories. Each call has just the rules that it tests, and the basic ones. -/

set_option linter.unusedVariables false

#guard_msgs (drop info) in
example (a b n : ℤ) (h : n ∣ a - b) : n ∣ a ^ 3 - b ^ 3 := by
  hammer (schedule := "combine ring")

#guard_msgs (drop info) in
example (d n : ℕ) (h1 : d ∣ 2 * n + 1) (h2 : d ∣ 3 * n + 1) : d = 1 := by
  hammer (schedule := "combine")

#guard_msgs (drop info) in
example (p : ℕ) (hp : p.Prime) (h : p ∣ 12) : p = 2 ∨ p = 3 := by
  hammer (schedule := "cases")

#guard_msgs (drop info) in
example {R : Type*} [CommRing R] (I : Ideal R) (a b c d : R) (h1 : a - b ∈ I) (h2 : c - d ∈ I) : a * c - b * d ∈ I := by
  hammer (schedule := "combine ring")

#guard_msgs (drop info) in
example {G : Type*} [Group G] (a b c : G) (h : a * b * a⁻¹ = c) : b ^ 2 = a⁻¹ * c ^ 2 * a := by
  hammer (schedule := "combine")

#guard_msgs (drop info) in
example {R : Type*} [CommRing R] (a : R) :
    (Polynomial.X + Polynomial.C a) ^ 2 = Polynomial.X ^ 2 + Polynomial.C (2 * a) * Polynomial.X + Polynomial.C (a ^ 2) := by
  hammer (schedule := "ring")

open CategoryTheory in
#guard_msgs (drop info) in
example {C : Type*} [Category C] {W X Y Z : C} (f : W ⟶ X) (g : X ⟶ Y) (k : W ⟶ Y) (t : Y ⟶ Z) (h : f ≫ g = k) :
    f ≫ g ≫ t = k ≫ t := by
  hammer (schedule := "ring")

#guard_msgs (drop info) in
example {R : Type*} [Ring R] (a b : R) : (a + b) ^ 2 - (a - b) ^ 2 = 2 * (a * b + b * a) := by
  hammer (schedule := "ring")

#guard_msgs (drop info) in
example {K V : Type*} [Field K] [AddCommGroup V] [Module K V] (t : K) (x y : V) :
    (1 - t) • x + t • y = x + t • (y - x) := by
  hammer (schedule := "ring")
