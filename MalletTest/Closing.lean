import MalletTest.Proposals

/-! Closing tactics, proof terms, and what they are given of definitions and laws. -/

def inner (n : Nat) : Nat := n + 1
def outer : Nat → Nat
  | 0 => 1
  | n + 1 => inner (outer n)

-- The definitions in a body are followed.
/-- info: grind +lax [outer, inner] -/
#guard_msgs in
example (n : Nat) : 0 < outer (n + 1) := by
  proposals "grind" []
  simp [outer, inner]

/-- info: exact fun _ => Nat.le_trans h k -/
#guard_msgs in
example (a b c : Nat) (h : a ≤ b) (k : b ≤ c) : 0 < a → a ≤ c := by
  proposals "apply" [Nat.le_trans]
  omega

class Many (α : Type) where
  (f g : α → α)
  (l1 l2 l3 l4 l5 l6 l7 l8 l9 l10 l11 l12 l13 l14 l15 l16 l17 : ∀ x, g x = x)
  fixed : ∀ x, f x = x

-- Of many laws, those about the goal's operations are kept.
/-- info: exact Many.fixed x -/
#guard_msgs in
example {α : Type} [Many α] (x : α) : Many.f x = x := by
  proposals "apply" []
  exact Many.fixed x

-- A goal that failed under one assumption is tried again under another.
/-- info: exact Or.inr fun h₁ => h h₁ -/
#guard_msgs in
example (A B C : Prop) (h : B → C) : (A → C) ∨ (B → C) := by
  proposals "apply" []
  exact .inr h

def copies : Nat → List Nat | 0 => [] | n + 1 => 0 :: copies n

theorem length_copies : ∀ n, (copies n).length = n
  | 0 => rfl
  | n + 1 => congrArg (· + 1) (length_copies n)

-- A theorem that is proved by recursion is a lemma for `simp` like any other.
/-- simp [length_copies] ⇒ 0 -/
#guard_msgs (substring := true) in
example (n : Nat) : (copies (2 * n)).length = 2 * n := by
  proposals "simp/each" [length_copies]
  exact length_copies _
