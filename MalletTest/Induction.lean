import MalletTest.Proposals

/-! Inductions follow the recursion of the goal's functions, also through mutual types. -/

set_option warn.sorry false

def countOnto : Nat → List Nat → Nat
  | count, [] => count
  | count, _ :: rest => countOnto (count + 1) rest

/--
info: induction xs generalizing n ⇒ 2
induction n generalizing xs ⇒ 2
fun_induction countOnto ⇒ 2
-/
#guard_msgs in example (n : Nat) (xs : List Nat) : countOnto n xs = n + xs.length := by proposals "induct" []; sorry

inductive Rose | node (children : List Rose)

mutual
def Rose.size : Rose → Nat | .node children => sizes children + 1
def sizes : List Rose → Nat | [] => 0 | first :: rest => first.size + sizes rest
end

mutual
def Rose.depth : Rose → Nat | .node children => depths children + 1
def depths : List Rose → Nat | [] => 0 | first :: rest => max first.depth (depths rest)
end

/-- info: induction r using Rose.rec (motive_2 := fun xs => depths xs ≤ sizes xs) ⇒ 3 -/
#guard_msgs in example (r : Rose) : r.depth ≤ r.size := by proposals "induct" []; sorry

/-- info: induction n using Nat.strongRecOn ⇒ 1 -/
#guard_msgs in example (n : Nat) : n / 2 ≤ n := by proposals "induct/strong" []; sorry

inductive Day | mon | tue | wed | thu | fri | sat | sun deriving DecidableEq

def Day.next : Day → Day
  | mon => tue | tue => wed | wed => thu | thu => fri | fri => sat | sat => sun | sun => mon

/--
info: revert h
cases a <;> cases b <;> decide ⇒ 0
cases a <;> cases b <;> simp_all [Day.next] ⇒ 0
cases a <;> cases b <;> grind +lax [Day.next] ⇒ 0
-/
#guard_msgs in example (a b : Day) (h : a.next = b.next) : a = b := by proposals "cases/all values" []; sorry

/-- info: induction h ⇒ 2 -/
#guard_msgs (substring := true) in
example {r : Nat → Nat → Prop} {a b : Nat} (h : Relation.TransGen r a b) : ∃ c, r c b := by
  proposals "induct" []
  cases h <;> exact ⟨_, ‹_›⟩

structure Bag where
  items : List Nat

theorem Bag.induction_on {motive : Bag → Prop} (bag : Bag) (empty : motive ⟨[]⟩)
    (add : ∀ item items, motive ⟨items⟩ → motive ⟨item :: items⟩) : motive bag :=
  bag.items.rec (motive := fun items => motive ⟨items⟩) empty add

/-- info: induction bag using Bag.induction_on ⇒ 2 -/
#guard_msgs in
example (bag : Bag) : bag.items ++ [] = bag.items := by
  proposals "induct/eliminator" []
  simp

inductive Reaches : Nat → Nat → Prop
  | here {n} : Reaches n n
  | further {m n} : Reaches m n → Reaches m (n + 2)

/--
info: generalize he : 1 = t at h; induction h ⇒ 2
induction m ⇒ 2
-/
#guard_msgs in
example (m : Nat) (h : Reaches m 1) : m = 1 := by
  proposals "induct" []
  cases h
  rfl

def halves : List Nat → Option (List Nat)
  | [] => some []
  | n :: rest => (halves rest).map (n / 2 :: ·)

-- What a call returns changes with it.
/--
info: induction xs generalizing ys ⇒ 2
-/
#guard_msgs (substring := true) in
example (xs ys : List Nat) (k : Nat) (h : halves xs = some ys) : ys.length ≤ xs.length + k := by
  proposals "induct" []
  sorry

-- A variable that only a hypothesis has is split, if a call of it is said to be a constructor.
/-- cases front ⇒ 2 -/
#guard_msgs (substring := true) in
example (x : Nat) (front back all : List Nat) (h : front ++ back = x :: all) : x < 2 := by
  proposals "cases/variables" []
  sorry
