import Mallet

/-! Goals that take several steps of logic, or a witness. -/

variable {α β : Type}

example (p q r : Prop) (h : p → q ∨ r) (k : ¬ q) : ¬ r → ¬ p := by
  hammer

example (p : α → Prop) (q : Prop) : (∀ x, p x → q) ↔ ((∃ x, p x) → q) := by
  hammer

example (r : α → β → Prop) (h : ∃ y, ∀ x, r x y) : ∀ x, ∃ y, r x y := by
  hammer

example (f : α → α) (h : ∀ x, f (f x) = x) : Function.Injective f ∧ Function.Surjective f := by
  hammer

example (f : α → β) (g : β → α) (h : Function.Surjective (f ∘ g)) : Function.Surjective f := by
  hammer

example (f g : α → β) (e : β → α) (h : Function.Injective e) (k : e ∘ f = e ∘ g) : f = g := by
  hammer

example (n : Nat) (h : n % 3 = 2) : ∃ k, n = 3 * k + 2 := by
  hammer

example (m n : Nat) (h : ∃ a, m = 2 * a + 1) (k : ∃ b, n = 2 * b + 1) : ∃ c, m + n = 2 * c := by
  hammer

example (n : Nat) : ∃ m, n < m := by
  hammer

example (r : α → α → Prop) (t : ∀ a b c, r a b → r b c → r a c) (i : ∀ a, ¬ r a a) (a b) (h : r a b) : ¬ r b a := by
  hammer

example (p : Nat → Prop) (h : p 0) (k : ∀ n, p n → p (n + 1)) (n : Nat) : p (2 * n) := by
  hammer

example (a b : α × β) (h : a.1 = b.1) (k : a ≠ b) : a.2 ≠ b.2 := by
  hammer

example (x : α ⊕ β) : (∃ a, x = .inl a) ∨ ∃ b, x = .inr b := by
  hammer

example (a b c : Bool) : (a && (b || c)) = ((c && a) || (b && a)) := by
  hammer
