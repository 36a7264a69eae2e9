/-! Functions on lists and numbers, some with accumulators. -/

def smallest (d : Nat) : List Nat → Nat | [] => d | x :: xs => smallest (min d x) xs
def weave : List Nat → List Nat → List Nat | [], ys => ys | xs, [] => xs | x :: xs, y :: ys => x :: y :: weave xs ys
def halves : List Nat → List Nat × List Nat | [] => ([], []) | x :: xs => (x :: (halves xs).2, (halves xs).1)
def once : List Nat → List Nat | [] => [] | x :: xs => if x ∈ xs then once xs else x :: once xs
def place (x : Nat) : List Nat → List Nat | [] => [x] | y :: ys => if x ≤ y then x :: y :: ys else y :: place x ys
def arrange : List Nat → List Nat | [] => [] | x :: xs => place x (arrange xs)
def running (start : Nat) : List Nat → List Nat | [] => [] | x :: xs => (start + x) :: running (start + x) xs
def position? (x : Nat) : List Nat → Option Nat
  | [] => none | y :: ys => if x = y then some 0 else (position? x ys).map (· + 1)
def backwards : List Nat → List Nat → List Nat | [], acc => acc | x :: xs, acc => backwards xs (x :: acc)
def triangle : Nat → Nat | 0 => 0 | n + 1 => triangle n + (n + 1)
def product : Nat → Nat | 0 => 1 | n + 1 => (n + 1) * product n
def productOnto : Nat → Nat → Nat | 0, acc => acc | n + 1, acc => productOnto n ((n + 1) * acc)
def bits (n : Nat) : List Bool := if n = 0 then [] else (n % 2 == 1) :: bits (n / 2)
def ofBits : List Bool → Nat | [] => 0 | b :: bs => b.toNat + 2 * ofBits bs
def next : List Bool → List Bool | [] => [true] | false :: bs => true :: bs | true :: bs => false :: next bs

theorem smallest_le (d xs) : smallest d xs ≤ d := sorry
theorem smallest_le_of_mem {d x xs} (h : x ∈ xs) : smallest d xs ≤ x := sorry
theorem smallest_mem (d xs) : smallest d xs ∈ d :: xs := sorry
theorem length_weave (xs ys) : (weave xs ys).length = xs.length + ys.length := sorry
theorem mem_weave (x xs ys) : x ∈ weave xs ys ↔ x ∈ xs ∨ x ∈ ys := sorry
theorem length_halves (xs) : (halves xs).1.length = (xs.length + 1) / 2 ∧ (halves xs).2.length = xs.length / 2 := sorry
theorem mem_once (x xs) : x ∈ once xs ↔ x ∈ xs := sorry
theorem nodup_once (xs) : (once xs).Nodup := sorry
theorem once_once (xs) : once (once xs) = once xs := sorry
theorem place_perm (x xs) : (place x xs).Perm (x :: xs) := sorry
theorem arrange_perm (xs) : (arrange xs).Perm xs := sorry
theorem place_ordered {x xs} (h : List.Pairwise (· ≤ ·) xs) : (place x xs).Pairwise (· ≤ ·) := sorry
theorem sum_arrange (xs) : (arrange xs).sum = xs.sum := sorry
theorem running_bounded (s xs) : ∀ y ∈ running s xs, s ≤ y ∧ y ≤ s + xs.sum := sorry
theorem running_append (s xs ys) : running s (xs ++ ys) = running s xs ++ running (s + xs.sum) ys := sorry
theorem position?_sound {x xs i} (h : position? x xs = some i) : xs[i]? = some x := sorry
theorem position?_complete {x xs} (h : x ∈ xs) : ∃ i, position? x xs = some i ∧ i < xs.length := sorry
theorem backwards_twice (xs) : backwards (backwards xs []) [] = xs := sorry
theorem triangle_eq (n) : 2 * triangle n = n * (n + 1) := sorry
theorem productOnto_one (n) : productOnto n 1 = product n := sorry
theorem le_product (n) : n ≤ product n := sorry
theorem ofBits_bits (n) : ofBits (bits n) = n := sorry
theorem ofBits_next (bs) : ofBits (next bs) = ofBits bs + 1 := sorry
theorem ofBits_lt (bs) : ofBits bs < 2 ^ bs.length := sorry
