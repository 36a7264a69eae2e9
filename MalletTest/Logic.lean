import MalletTest.Proposals

/-! The rules that follow logical form, and case analysis. -/

def Bounded (f : Nat → Nat) : Prop := ∀ n, f n < 10

inductive Small : Nat → Prop
  | zero : Small 0
  | one : Small 1

/-- info: intro n ⇒ 1 -/
#guard_msgs in
example : Bounded fun _ => 0 := by
  proposals "intro/through" []
  simp [Bounded]

/-- info: obtain ⟨n, h₁, h₂⟩ := h ⇒ 1 -/
#guard_msgs in
example (h : ∃ n, 0 < n ∧ Small n) : ∃ n, 0 < n ∧ Small n := by
  proposals "obtain" []
  exact h

/-- info: cases h ⇒ 0 -/
#guard_msgs in
example (h : Small 2) : False := by
  proposals "cases/hypotheses" []
  cases h

/--
info: by_cases h : x < 3 ⇒ 2
---
info: split ⇒ 2
-/
#guard_msgs in
example (x : Nat) : (if x < 3 then x else 0) < 3 := by
  proposals "by-cases" []
  proposals "cases/branches" []
  grind

/-- info: by_cases h : 0 ≤ x ⇒ 2 -/
#guard_msgs in
example (x : Int) : x * x ≤ x * x := by
  proposals "by-cases" []
  omega

theorem pred_le_of_ne_zero {n : Nat} (_ : n ≠ 0) : n - 1 ≤ n := Nat.sub_le n 1

/-- info: by_cases h : k = 0 ⇒ 2 -/
#guard_msgs in
example (k : Nat) : k - 1 ≤ k := by
  proposals "by-cases/exception" [pred_le_of_ne_zero]
  omega

/-- info: apply h ⇒ 1 -/
#guard_msgs in
example (f : Nat → Nat) (h : Function.Injective f) (a b : Nat) (same : f a = f b) : a = b := by
  proposals "apply-step/hypotheses" []
  exact h same

/-- info: cases h : xs.head? ⇒ 2 -/
#guard_msgs in
example (xs : List Nat) : (xs.head? >>= some) = xs.head? := by
  proposals "cases/results" []
  simp
