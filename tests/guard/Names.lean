import Mallet

/-! The script has to work as printed, whatever the names around it. -/

opaque Near : Nat → Nat → Prop

namespace One
axiom flip {a b : Nat} : Near a b → Near b a
end One

namespace Other
axiom flip {a : Nat} : Near a 0 → Near 0 0
end Other

private axiom «near trans» {a b c : Nat} : Near a b → Near b c → Near a c

open One Other in
example (a b c : Nat) (h : Near a b) (k : Near c b) : Near a c := by
  hammer

example : ∀ a b : Nat, Near a b → Near b b := by
  intro _ _ _
  hammer

example («at» One : Nat) (h : Near «at» One) : Near One «at» := by
  hammer

example (a b : Nat) (h : Near a b) : Near b a ∧ Near a a := by
  constructor
  hammer
  hammer

def count : List Nat → Nat
  | [] => 0
  | _ :: xs => count xs + 1

example (xs : List Nat) : count xs = xs.length := by
  skip <;> hammer
