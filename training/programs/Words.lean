/-! Machine integers, masks and shifts; permutations; quotients. -/

def channel (pixel : UInt32) : UInt32 := (pixel >>> 8) &&& 0xFF
def lowBits : Nat := 1023
def isAligned (address : UInt64) : Bool := address &&& 7 == 0
def midpoint (a b : UInt16) : UInt16 := a + (b - a) / 2

theorem channel_le (pixel : UInt32) : channel pixel ≤ 255 := sorry
theorem and_lowBits_lt (n : Nat) : n &&& lowBits < 1024 := sorry
theorem split_lowBits (n : Nat) : n = (n >>> 10) * 1024 + (n &&& lowBits) := sorry
theorem aligned_step (a : UInt64) (h : isAligned a) : isAligned (a + 8) := sorry
theorem aligned_even (a : UInt64) (h : isAligned a) : a % 2 = 0 := sorry
theorem midpoint_within (a b : UInt16) (h : a ≤ b) : a ≤ midpoint a b ∧ midpoint a b ≤ b := sorry
theorem top_bit_set (b : UInt8) (h : b &&& 0x80 != 0) : 128 ≤ b := sorry
theorem shift_le_self (w : UInt32) : w >>> 3 ≤ w := sorry
theorem shift_back (w : UInt16) (h : w < 4096) : (w <<< 4) >>> 4 = w := sorry
theorem wrapped_sum_lt (a b : UInt8) (h : a + b < a) : a + b < b := sorry
theorem field_of_small (n : Nat) (h : n < 16) : n &&& 48 = 0 := sorry
theorem quarter_mono (x y : BitVec 12) (h : x ≤ y) : x >>> 2 ≤ y >>> 2 := sorry
theorem signed_pred_lt (i : Int8) (h : 0 < i) : i - 1 < i := sorry
theorem signed_neg_pos (i : Int16) (h : -100 < i) (k : i < 0) : 0 < -i := sorry
theorem and_three_cases (n : Nat) (h : n % 2 = 1) : n &&& 3 = 1 ∨ n &&& 3 = 3 := sorry

theorem perm_rotate (a b c : List Nat) : (a ++ b ++ c).Perm (c ++ a ++ b) := sorry
theorem perm_cancel (a b c : List Nat) (h : (a ++ c).Perm (c ++ b)) : a.Perm b := sorry

def byTens : Setoid Nat := ⟨fun a b => a / 10 = b / 10, ⟨fun _ => rfl, Eq.symm, Eq.trans⟩⟩
def byLength : Setoid (List Bool) := ⟨fun a b => a.length = b.length, ⟨fun _ => rfl, Eq.symm, Eq.trans⟩⟩

theorem tens_round (n : Nat) : Quotient.mk byTens (n / 10 * 10) = Quotient.mk byTens n := sorry
theorem tens_near (a b : Nat) (h : Quotient.mk byTens a = Quotient.mk byTens b) : a < b + 10 := sorry
theorem tens_apart (n : Nat) : Quotient.mk byTens n ≠ Quotient.mk byTens (n + 10) := sorry
theorem length_swap (a b : List Bool) : Quotient.mk byLength (a ++ b) = Quotient.mk byLength (b ++ a) := sorry
theorem length_nil (a : List Bool) (h : Quotient.mk byLength a = Quotient.mk byLength []) : a = [] := sorry
