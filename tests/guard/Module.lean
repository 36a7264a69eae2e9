module
import Mallet

public def evens (xs : List Nat) : List Nat := xs.filter (· % 2 == 0)

public theorem length_evens (xs : List Nat) : (evens xs).length ≤ xs.length := by
  hammer

public theorem dvd_gcd_self (a b : Nat) (h : a ∣ b) : a ∣ Nat.gcd b a := by
  hammer
