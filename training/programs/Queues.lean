/-! A queue of two lists, and run-length coding. -/

structure Queue (α : Type) where
  front : List α
  back : List α

namespace Queue
variable {α : Type}

def toList (q : Queue α) : List α := q.front ++ q.back.reverse
def size (q : Queue α) : Nat := q.front.length + q.back.length
def Valid (q : Queue α) : Prop := q.front = [] → q.back = []
def settle (q : Queue α) : Queue α := match q.front with | [] => ⟨q.back.reverse, []⟩ | _ => q
def push (q : Queue α) (x : α) : Queue α := settle ⟨q.front, x :: q.back⟩
def pop? (q : Queue α) : Option (α × Queue α) :=
  match q.front with | [] => none | x :: rest => some (x, settle ⟨rest, q.back⟩)
def pushAll (q : Queue α) : List α → Queue α | [] => q | x :: xs => (q.push x).pushAll xs

theorem toList_settle (q : Queue α) : q.settle.toList = q.toList := sorry
theorem valid_settle (q : Queue α) : q.settle.Valid := sorry
theorem size_eq (q : Queue α) : q.size = q.toList.length := sorry
theorem toList_push (q : Queue α) (x) : (q.push x).toList = q.toList ++ [x] := sorry
theorem pop?_eq_none (q : Queue α) (h : q.Valid) : q.pop? = none ↔ q.toList = [] := sorry
theorem toList_of_pop? {q r : Queue α} {x} (h : q.pop? = some (x, r)) : q.toList = x :: r.toList ∧ r.Valid := sorry
theorem toList_pushAll (q : Queue α) (xs) : (q.pushAll xs).toList = q.toList ++ xs := sorry
theorem valid_pushAll (q : Queue α) (h : q.Valid) (xs) : (q.pushAll xs).Valid := sorry
theorem exists_pop? (q : Queue α) (h : q.Valid) (k : 0 < q.size) :
    ∃ x r, q.pop? = some (x, r) ∧ r.size + 1 = q.size := sorry

end Queue

def bump (x : Nat) : List (Nat × Nat) → List (Nat × Nat)
  | (y, n) :: rest => if x = y then (y, n + 1) :: rest else (x, 1) :: (y, n) :: rest
  | [] => [(x, 1)]
def pack : List Nat → List (Nat × Nat) | [] => [] | x :: xs => bump x (pack xs)
def unpack : List (Nat × Nat) → List Nat | [] => [] | (x, n) :: rest => List.replicate n x ++ unpack rest

theorem unpack_bump (x runs) : unpack (bump x runs) = x :: unpack runs := sorry
theorem unpack_pack (xs) : unpack (pack xs) = xs := sorry
theorem pack_injective {xs ys} (h : pack xs = pack ys) : xs = ys := sorry
theorem length_pack (xs) : (pack xs).length ≤ xs.length := sorry
theorem pack_positive (xs) : ∀ run ∈ pack xs, 0 < run.2 := sorry
theorem unpack_append (a b) : unpack (a ++ b) = unpack a ++ unpack b := sorry
theorem length_unpack (runs) : (unpack runs).length = (runs.map (·.2)).sum := sorry
