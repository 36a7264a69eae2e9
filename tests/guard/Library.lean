import Mallet

/-! Goals that need a lemma of Lean's own library. -/

example (a b c : Nat) (h : Nat.Coprime a b) : Nat.gcd (a * c) b = Nat.gcd c b := by
  hammer

example (xs ys zs : List Nat) (h : xs.Perm ys) (k : zs.Perm ys) (n : xs.Nodup) : zs.Nodup := by
  hammer

example (a b : Nat) (h : a ∣ b) (k : b ∣ a) : a = b := by
  hammer

example (x y : Rat) (h : x < y) : x < (x + y) / 2 := by
  hammer
