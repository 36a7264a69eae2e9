import Mathlib.Data.Real.Basic
import Mathlib.Data.Fintype.EquivFin
import Mathlib.Tactic.LinearCombination
import Mathlib.Tactic.Linarith
import MalletTest.Proposals

/-! The steps that the rules for a lemma that almost fits propose. -/

set_option linter.unusedTactic false

/-- info: linear_combination y * h + k ⇒ 0 -/
#guard_msgs in
example (x y z : ℝ) (h : x = z) (k : z * y = 1) : x * y = 1 := by
  proposals "combine/equations" []
  rw [h, k]

/-- info: apply sup_assoc (α := αᵒᵈ) ⇒ 0 -/
#guard_msgs in
example {α : Type} [Lattice α] (a b c : α) : a ⊓ b ⊓ c = a ⊓ (b ⊓ c) := by
  proposals "apply-step/dual" [sup_assoc]
  exact inf_assoc a b c

/-- info: have := Fintype.ofFinite α ⇒ 1 -/
#guard_msgs in
example {α : Type} [Finite α] : ∃ s : Finset α, ∀ a, a ∈ s := by
  proposals "by-cases/instances" [Finset.mem_univ]
  have := Fintype.ofFinite α
  exact ⟨.univ, Finset.mem_univ⟩

/-- info: exact_mod_cast h ⇒ 0 -/
#guard_msgs in
example (m n : ℕ) (h : m < n) : (m : ℝ) < n := by
  proposals "apply-step/cast" []
  exact_mod_cast h

/--
info: grw [← k] ⇒ 1
grw [h] ⇒ 1
-/
#guard_msgs in
example (f : ℕ → ℝ) (c : ℝ) (h : ∀ n, f n ≤ 1) (k : 2 ≤ c) : f 0 + 1 ≤ c := by
  proposals "rewrite/order" []
  linarith [h 0]

/-- info: apply sup_le_sup_left (α := ℝᵒᵈ) ⇒ 1 -/
#guard_msgs in
example (a b c : ℝ) (h : a ≤ b) : c ⊓ a ≤ c ⊓ b := by
  proposals "apply-step/dual" [sup_le_sup_left]
  exact inf_le_inf_left c h

/-- info: change ⇑(Equiv.ofBijective f h) ⁻¹' ⇑(Equiv.ofBijective f h) '' s = s ⇒ 1 -/
#guard_msgs in
example {α β : Type} (f : α → β) (h : f.Bijective) (s : Set α) : f ⁻¹' (f '' s) = s := by
  proposals "unfold/morphisms" [Equiv.ofBijective_apply]
  exact Set.preimage_image_eq s h.injective
