import Mallet

/-! Goals that need a change of view, or the run of a loop that may not end. -/

def lowBits : Nat := 511

example (n : Nat) : n &&& lowBits = n % 512 := by
  hammer

example (w : UInt32) (h : w >>> 16 == 0) : w < 65536 := by
  hammer

def byHundreds : Setoid Nat := ⟨fun a b => a / 100 = b / 100, ⟨fun _ => rfl, Eq.symm, Eq.trans⟩⟩

example (a b : Nat) (h : Quotient.mk byHundreds a = Quotient.mk byHundreds b) : b < a + 100 := by
  hammer

def nextMultiple (d n : Nat) : Option Nat := if n % d = 0 then some n else nextMultiple d (n + 1)
partial_fixpoint

example (d n r : Nat) (h : nextMultiple d n = some r) : r % d = 0 := by
  hammer

example (a b : UInt8) (h : a < b) : a + 1 ≤ b := by
  hammer

example (xs ys zs : List Nat) (h : xs.Perm ys) : (zs ++ xs).Perm (ys ++ zs) := by
  hammer

example (n : Nat) : n >>> 3 ≤ n >>> 1 := by
  hammer

example (e : Except String Nat) (y : Nat) (h : (· + 1) <$> e = .ok y) : 0 < y := by
  hammer

example (a b c d e : List Nat) (h : a.Sublist b) (k : b.Sublist c) (l : c.Sublist d) : a.Sublist (d ++ e) := by
  hammer (schedule := "rewrite -grind -simp -apply")
