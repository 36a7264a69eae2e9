import MalletTest.Proposals

/-! The rule `lemmas` invents what an induction needs, and states only the lemmas that it used. -/

set_option warn.sorry false

inductive Tree | leaf | node (left : Tree) (key : Nat) (right : Tree)

def Tree.keys : Tree → List Nat
  | leaf => []
  | node left key right => left.keys ++ key :: right.keys

def Tree.keysOnto : Tree → List Nat → List Nat
  | leaf, rest => rest
  | node left key right, rest => left.keysOnto (key :: right.keysOnto rest)

#guard_msgs in example (t : Tree) : t.keysOnto [] = t.keys := by proposals "lemmas" []; sorry

def total : List Nat → Nat
  | [] => 0
  | x :: xs => x + total xs

def Tree.weight : Tree → Nat
  | leaf => 0
  | node left key right => left.weight + key + right.weight

#guard_msgs in example (t : Tree) : total t.keys = t.weight := by proposals "lemmas" []; sorry

#guard_msgs in example (xs : List Nat) : xs.foldl (· + ·) 0 = total xs := by proposals "lemmas" []; sorry

-- A goal with no recursive definition of the user's is left alone.
#guard_msgs in example (xs : List Nat) : xs.reverse.length = xs.length := by proposals "lemmas" []; sorry
