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

/--
info: have keysOnto_eq (t : Tree) (xs : List Nat) : t.keysOnto xs = t.keys ++ xs := by
  induction t generalizing xs with
  | leaf => simp [Tree.keysOnto, Tree.keys]
  | node left key right ih ih₁ => simp [Tree.keysOnto, Tree.keys, ih, ih₁]
simp [keysOnto_eq]
-/
#guard_msgs in example (t : Tree) : t.keysOnto [] = t.keys := by proposals "lemmas" []; sorry

def total : List Nat → Nat
  | [] => 0
  | x :: xs => x + total xs

def Tree.weight : Tree → Nat
  | leaf => 0
  | node left key right => left.weight + key + right.weight

/--
info: have add_add_total (n m : Nat) (xs : List Nat) : n + m + total xs = n + (m + total xs) := by
  induction xs with
  | nil => simp [total]
  | cons x xs ih => grind [total]
have total_append (xs ys : List Nat) : total (xs ++ ys) = total xs + total ys := by
  induction xs generalizing ys with
  | nil => simp [total]
  | cons x xs ih => simp [total, add_add_total, ih]
induction t with
| leaf => simp [total, Tree.keys, Tree.weight]
| node left key right ih ih₁ =>
  simp [total, Tree.keys, Tree.weight, add_add_total, total_append, ← ih, ← ih₁]
-/
#guard_msgs in example (t : Tree) : total t.keys = t.weight := by proposals "lemmas" []; sorry

/-- info: -/
#guard_msgs in example (xs : List Nat) : xs.foldl (· + ·) 0 = total xs := by proposals "lemmas" []; sorry

-- A goal with no recursive definition of the user's is left alone.
/-- info: -/
#guard_msgs in example (xs : List Nat) : xs.reverse.length = xs.length := by proposals "lemmas" []; sorry
