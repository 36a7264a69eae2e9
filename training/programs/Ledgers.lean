import Std.Data.HashMap

/-! State machines, association lists and code in monads. -/

structure Stock where
  free : Nat
  lent : Nat
  limit : Nat

inductive Request where | borrow (n : Nat) | giveBack (n : Nat) | widen (n : Nat)

def Stock.Sound (s : Stock) : Prop := s.free + s.lent = s.limit

def serve (s : Stock) : Request → Except String Stock
  | .borrow n => if n ≤ s.free then pure { s with free := s.free - n, lent := s.lent + n } else throw "too few"
  | .giveBack n => if n ≤ s.lent then pure { s with free := s.free + n, lent := s.lent - n } else throw "not lent"
  | .widen n => pure { s with free := s.free + n, limit := s.limit + n }

def serveAll (s : Stock) : List Request → Except String Stock
  | [] => pure s
  | r :: rs => do serveAll (← serve s r) rs

theorem serve_sound {s t r} (h : s.Sound) (k : serve s r = .ok t) : t.Sound := sorry
theorem serve_limit {s t r} (k : serve s r = .ok t) : s.limit ≤ t.limit := sorry
theorem borrow_iff (s n) : (∃ t, serve s (.borrow n) = .ok t) ↔ n ≤ s.free := sorry
theorem giveBack_borrow {s t n} (k : serve s (.borrow n) = .ok t) : serve t (.giveBack n) = .ok s := sorry
theorem serveAll_sound {s t rs} (h : s.Sound) (k : serveAll s rs = .ok t) : t.Sound := sorry
theorem serveAll_append (s as bs) : serveAll s (as ++ bs) = serveAll s as >>= (serveAll · bs) := sorry

def seek (k : String) : List (String × Int) → Option Int
  | [] => none | (l, v) :: rest => if k = l then some v else seek k rest
def store (k : String) (v : Int) : List (String × Int) → List (String × Int)
  | [] => [(k, v)] | (l, w) :: rest => if k = l then (k, v) :: rest else (l, w) :: store k v rest
def total? (table : List (String × Int)) : List String → Option Int
  | [] => some 0
  | k :: ks => do return (← seek k table) + (← total? table ks)

theorem seek_store (k l v table) : seek l (store k v table) = if l = k then some v else seek l table := sorry
theorem store_store (k v w table) : store k v (store k w table) = store k v table := sorry
theorem mem_of_seek {k v table} (h : seek k table = some v) : (k, v) ∈ table := sorry
theorem seek_eq_none (k table) : seek k table = none ↔ ∀ v, (k, v) ∉ table := sorry
theorem seek_of_total? {table ks n k} (h : total? table ks = some n) (m : k ∈ ks) : ∃ v, seek k table = some v := sorry

def tally (counts : Std.HashMap Nat Nat) (k : Nat) : Std.HashMap Nat Nat :=
  match counts[k]? with | some n => counts.insert k (n + 1) | none => counts.insert k 1
def Positive (counts : Std.HashMap Nat Nat) : Prop := ∀ k n : Nat, counts[k]? = some n → 0 < n

theorem positive_tally {counts} (h : Positive counts) (k) : Positive (tally counts k) := sorry
theorem getD_tally (counts k l) : (tally counts k).getD l 0 = counts.getD l 0 + if k = l then 1 else 0 := sorry
theorem getD_foldl (counts) (ks : List Nat) (l) :
    (ks.foldl tally counts).getD l 0 = counts.getD l 0 + ks.count l := sorry

def exchange (a : Array Nat) (i j : Nat) : Array Nat := if h : i < a.size ∧ j < a.size then a.swap i j else a
def clamp (low high x : Int) : Int := max low (min high x)
def ticket : StateM Nat Nat := do let n ← get; set (n + 1); return n

theorem exchange_exchange (a i j) : exchange (exchange a i j) i j = a := sorry
theorem clamp_clamp {low high} (h : low ≤ high) (x) : clamp low high (clamp low high x) = clamp low high x := sorry
theorem tickets_differ (n : Nat) : ((do return (← ticket) != (← ticket) : StateM Nat Bool).run n).1 = true := sorry
