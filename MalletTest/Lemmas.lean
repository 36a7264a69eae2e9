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
info: have total_append (xs ys : List Nat) : total (xs ++ ys) = total xs + total ys := by
  induction xs generalizing ys with
  | nil => simp [total]
  | cons x xs ih => grind [total]
induction t with
| leaf => simp [total, Tree.keys, Tree.weight]
| node left key right ih ih₁ =>
  simp [total, Tree.keys, Tree.weight, total_append]
  grind [total, Tree.keys, Tree.weight]
-/
#guard_msgs in example (t : Tree) : total t.keys = t.weight := by proposals "lemmas" []; sorry

/--
info: have foldl_eq (n : Nat) (xs : List Nat) : List.foldl (fun x1 x2 => x1 + x2) n xs =
    n + total xs := by
  induction xs generalizing n with
  | nil => simp [total, List.foldl]
  | cons x xs ih => grind [total, List.foldl]
simp [foldl_eq]
-/
#guard_msgs in example (xs : List Nat) : xs.foldl (· + ·) 0 = total xs := by proposals "lemmas" []; sorry

-- With no recursion of the user's and no accumulator, there is nothing to invent.
/-- info: -/
#guard_msgs in example (xs : List Nat) : xs.reverse.length = xs.length := by proposals "lemmas" []; sorry

def keep : List Nat → List Nat
  | [] => []
  | x :: xs => if x = 0 then keep xs else x :: keep xs

-- A lemma that is no equation is left to the search.
/-- : (keep xs).length ≤ xs.length -/
#guard_msgs (substring := true) in
example (ys : List Nat) : (keep (ys ++ ys).reverse).length ≤ (ys ++ ys).reverse.length := by
  proposals "lemmas/general" []
  sorry
