/-! Computations that may fail, run along a list. Each proof has only its opening. -/

variable {α β γ ε : Type}

def each (f : α → Except ε β) : List α → Except ε (List β)
  | [] => pure []
  | x :: xs => do return (← f x) :: (← each f xs)

def thread (f : β → α → Option β) (state : β) : List α → Option β
  | [] => some state
  | x :: xs => do thread f (← f state x) xs

def firstGood (f : α → Except ε β) : List α → Option β
  | [] => none
  | x :: xs => match f x with | .ok y => some y | .error _ => firstGood f xs

def spend (budget : Nat) : List Nat → Except Nat Nat
  | [] => .ok budget
  | cost :: rest => if cost ≤ budget then spend (budget - cost) rest else .error cost

theorem map_gives {f : α → β} {e : Except ε α} {y} (h : f <$> e = .ok y) : ∃ x, e = .ok x ∧ f x = y := by
  cases e <;> sorry
theorem bind_fails {e : Except ε α} {f : α → Except ε β} {m} :
    e >>= f = .error m ↔ e = .error m ∨ ∃ x, e = .ok x ∧ f x = .error m := by
  cases e <;> sorry
theorem each_head {f : α → Except ε β} {x xs ys} (h : each f (x :: xs) = .ok ys) : ∃ y, f x = .ok y ∧ ys.head? = some y := sorry
theorem each_keeps_size {f : α → Except ε β} {xs ys} (h : each f xs = .ok ys) : ys.length = xs.length := by
  induction xs generalizing ys <;> sorry
theorem each_has_source {f : α → Except ε β} {xs ys y} (h : each f xs = .ok ys) (k : y ∈ ys) : ∃ x ∈ xs, f x = .ok y := by
  induction xs generalizing ys <;> sorry
theorem each_of_total (g : α → β) (xs) : each (ε := ε) (fun x => .ok (g x)) xs = .ok (xs.map g) := by
  induction xs <;> sorry
theorem each_agrees {f g : α → Except ε β} {xs} (h : ∀ x ∈ xs, f x = g x) : each f xs = each g xs := by
  induction xs <;> sorry
theorem each_succeeds {f : α → Except ε β} {xs} (h : ∀ x ∈ xs, ∃ y, f x = .ok y) : ∃ ys, each f xs = .ok ys := by
  induction xs <;> sorry
theorem each_joins {f : α → Except ε β} {a b c d} (h : each f a = .ok c) (k : each f b = .ok d) :
    each f (a ++ b) = .ok (c ++ d) := by
  induction a generalizing c <;> sorry
theorem each_takes {f : α → Except ε β} {xs ys} (n) (h : each f xs = .ok ys) : each f (xs.take n) = .ok (ys.take n) := by
  induction xs generalizing ys n <;> sorry
theorem thread_append (f : β → α → Option β) (s xs ys) :
    thread f s (xs ++ ys) = (thread f s xs).bind (thread f · ys) := by
  induction xs generalizing s <;> sorry
theorem thread_keeps {f : β → α → Option β} (good : β → Prop) (step : ∀ s x t, good s → f s x = some t → good t) {s xs t}
    (h : thread f s xs = some t) (start : good s) : good t := by
  induction xs generalizing s <;> sorry
theorem thread_stops {f : β → α → Option β} {s xs} (h : thread f s xs = none) : ∃ t, ∃ x ∈ xs, f t x = none := by
  induction xs generalizing s <;> sorry
theorem firstGood_sound {f : α → Except ε β} {xs y} (h : firstGood f xs = some y) : ∃ x ∈ xs, f x = .ok y := by
  induction xs <;> sorry
theorem firstGood_of_each {f : α → Except ε β} {xs ys} (h : each f xs = .ok ys) : firstGood f xs = ys.head? := by
  cases xs <;> sorry
theorem spend_leaves {budget costs left} (h : spend budget costs = .ok left) : left + costs.sum = budget := by
  induction costs generalizing budget <;> sorry
theorem spend_refuses {budget costs c} (h : spend budget costs = .error c) : c ∈ costs ∧ budget < costs.sum := by
  induction costs generalizing budget <;> sorry
theorem spend_affords {budget costs} (h : costs.sum ≤ budget) : ∃ left, spend budget costs = .ok left := by
  induction costs generalizing budget <;> sorry
theorem optional_sizes {f : α → Option β} {xs : List α} {ys} (h : xs.mapM f = some ys) : ys.length ≤ xs.length := by
  induction xs generalizing ys <;> sorry
theorem optional_filters {f : α → Option β} {xs : List α} {ys} (h : xs.mapM f = some ys) : xs.filterMap f = ys := by
  induction xs generalizing ys <;> sorry
theorem folding_rises {f : Nat → α → Except ε Nat} (up : ∀ s x t, f s x = .ok t → s ≤ t) {xs : List α} {s t}
    (h : xs.foldlM f s = .ok t) : s ≤ t := by
  induction xs generalizing s <;> sorry
theorem checking_all {f : α → Except ε Unit} {xs : List α} (h : forM xs f = .ok ()) : ∀ x ∈ xs, f x = .ok () := by
  induction xs <;> sorry
