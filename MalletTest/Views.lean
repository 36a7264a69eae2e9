import MalletTest.Proposals

/-! A goal is restated in terms that the closing tactics know. -/

set_option warn.sorry false

def lowBits : Nat := 15

/-- info: simp [lowBits]; have h : n &&& 15 = n % 16 := Nat.and_two_pow_sub_one_eq_mod _ 4 ⇒ 1 -/
#guard_msgs in example (n : Nat) : n &&& lowBits < 16 := by proposals "view" []; sorry

/-- have h : (n &&& 24) / 8 = n / 8 % 4 := -/
#guard_msgs (substring := true) in example (n : Nat) : n &&& 24 ≠ 9 := by proposals "view" []; sorry

/-- have h := UInt8.toNat_lt a ⇒ 1 -/
#guard_msgs (substring := true) in example (a : UInt8) : a / 2 < 128 := by proposals "view" []; sorry

def byTens : Setoid Nat := ⟨fun a b => a / 10 = b / 10, ⟨fun _ => rfl, Eq.symm, Eq.trans⟩⟩

/--
info: apply Quotient.sound; show (a + 10) / 10 = (b + 10) / 10 ⇒ 1
have h₁ : a / 10 = b / 10 := Quotient.exact h ⇒ 1
-/
#guard_msgs in
example (a b : Nat) (h : Quotient.mk byTens a = .mk _ b) : Quotient.mk byTens (a + 10) = .mk _ (b + 10) := by
  proposals "view/quotients" []
  sorry

/-- Functor.map, Except.map, -/
#guard_msgs (substring := true) in
example (e : Except String Nat) (y : Nat) (h : (· + 1) <$> e = .ok y) : 0 < y := by proposals "view" []; sorry

/-- funext_iff] at * ⇒ 1 -/
#guard_msgs (substring := true) in
example (f g : Nat → Nat) (h : f ∘ g = id) : g 0 ≠ g 1 := by proposals "view/members" []; sorry
