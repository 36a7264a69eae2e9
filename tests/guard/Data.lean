import Mallet

/-! Goals about lists, arrays, options and numbers. -/

variable {α β : Type}

example (xs : List α) (h : xs ≠ []) : ∃ x, xs.head? = some x := by
  hammer

example (xs ys : List α) (h : xs ++ ys = xs) : ys = [] := by
  hammer

example (xs : List α) (p q : α → Bool) (h : ∀ x, p x → q x) : (xs.filter p).length ≤ (xs.filter q).length := by
  hammer

example (xs : List α) (f : α → β) (h : (xs.map f).Nodup) : xs.Nodup := by
  hammer

example (xs ys : List α) (h : xs <+: ys) (k : ys.length ≤ xs.length) : xs = ys := by
  hammer

example (xs : List α) (n : Nat) (x : α) (h : x ∈ (xs.drop n).reverse) : x ∈ xs := by
  hammer

example (xs : List Nat) (h : ∀ x ∈ xs, x = 0) : xs.sum = 0 := by
  hammer

example (xs : List α) (ys : List β) (h : xs.length = ys.length) : (xs.zip ys).map (·.1) = xs := by
  hammer

example (a : Array Nat) (x : Nat) : ((a.push x).map (· + 1)).back? = some (x + 1) := by
  hammer

example (a : Array α) (i : Nat) (h : i < a.size) : a.set i a[i] = a := by
  hammer

example (o : Option α) (f : α → Option β) (y : β) (h : o.bind f = some y) : o.isSome := by
  hammer

example (o : Option α) (f : α → β) (y : β) (h : f <$> o = some y) : ∃ x, o = some x ∧ f x = y := by
  hammer

example (a b : Nat) (h : 0 < b) : a / b * b ≤ a ∧ a < a / b * b + b := by
  hammer

example (a b c : Nat) (h : a ∣ b) (k : a ∣ b + c) : a ∣ c := by
  hammer

example (m n : Nat) (h : m ≤ n) : 2 ^ m ∣ 2 ^ n := by
  hammer

example (n : Nat) : n < 3 ^ n := by
  hammer

example (a b : Int) : 2 * a * b ≤ a * a + b * b := by
  hammer

example (a b : Int) (h : a.natAbs ≤ 3) (k : b.natAbs ≤ 4) : (a - b).natAbs ≤ 7 := by
  hammer

example (i j : Fin 5) (h : i < j) : i.rev.val ≠ 0 := by
  hammer

example (x y : BitVec 8) : (x ^^^ y) ^^^ y = x := by
  hammer

example (x : UInt8) : x.toNat + 1 ≤ 256 := by
  hammer

example (s t : String) : (s ++ t).length = (t ++ s).length := by
  hammer

theorem length_twice : ∀ xs : List α, (xs ++ xs).length = 2 * xs.length := by
  hammer
