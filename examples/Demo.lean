import Mallet

/-! A few goals of different kinds. `make demo` runs this file. -/

theorem dvd_of_coprime (a b c : Nat) (h : Nat.Coprime a b) (d : a ∣ c * b) : a ∣ c := by
  hammer

theorem length_le_of_sublist (xs ys : List Nat) (p : Nat → Bool) (h : xs.Sublist ys) :
    (xs.filter p).length ≤ ys.length := by
  hammer

def total : List Nat → Nat
  | [] => 0
  | x :: xs => x + total xs

theorem total_append (xs ys : List Nat) : total (xs ++ ys) = total xs + total ys := by
  hammer

theorem total_reverse (xs : List Nat) : total xs.reverse = total xs := by
  hammer

class Involutive (M : Type) extends Mul M where
  one : M
  assoc : ∀ a b c : M, a * b * c = a * (b * c)
  one_mul : ∀ a : M, one * a = a
  mul_self : ∀ a : M, a * a = one

theorem Involutive.comm {M : Type} [Involutive M] (a b : M) : a * b = b * a := by
  hammer
