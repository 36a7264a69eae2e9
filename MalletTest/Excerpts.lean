import MalletTest.Proposals

/-! The lemmas that a goal leads to, and the definitions that they leave to be unfolded. -/

set_option warn.sorry false

def double (n : Nat) : Nat := n + n
def triple (n : Nat) : Nat := double n + n
def scaled : List Nat → Nat | [] => 0 | n :: rest => triple n + scaled rest
def apart (n : Nat) : Nat := n

theorem double_eq (n : Nat) : double n = 2 * n := sorry
theorem triple_eq (n : Nat) : triple n = double n + n := sorry
theorem apart_eq (n : Nat) : apart n = n := sorry
theorem scaled_append (a b : List Nat) : scaled (a ++ b) = scaled a + scaled b := sorry

-- A body leads to one lemma, and that to the next. Their functions stay folded, and what cannot fire is left out.
/-- info: grind +lax +splitImp [double_eq, triple_eq, scaled_append, scaled] -/
#guard_msgs in
example (n : Nat) : scaled [n] = 3 * n := by
  proposals "grind/excerpt" [apart_eq, double_eq, triple_eq, scaled_append]
  sorry

-- A lemma about a special call does not stand for the definition.
/-- info: simp [scaled_append, triple_eq, scaled, double] ⇒ 0 -/
#guard_msgs in
example (a : List Nat) : scaled (a ++ [0]) = scaled a := by
  proposals "simp/excerpt" [scaled_append, triple_eq]
  sorry

-- A local that shadows a lemma is not taken for it.
/-- info: simp [_root_.double_eq] ⇒ 0 -/
#guard_msgs in
example (double_eq : Nat) : double double_eq = 2 * double_eq := by
  proposals "simp/excerpt" [_root_.double_eq]
  sorry
