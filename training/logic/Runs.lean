/-! Loops that may not end, relations with indices that are not variables, and witnesses that must be built. -/

def climb (bound step n : Nat) : Option Nat := if bound ≤ n then some n else climb bound step (n + step)
partial_fixpoint

def root (parent : Nat → Nat) (node : Nat) : Option Nat :=
  if parent node = node then some node else root parent (parent node)
partial_fixpoint

def halveOut (n count : Nat) : Option (Nat × Nat) := if n % 2 = 1 then some (n, count) else halveOut (n / 2) (count + 1)
partial_fixpoint

theorem climb_reaches (bound step n r : Nat) (h : climb bound step n = some r) : bound ≤ r := sorry
theorem climb_rises (bound step n r : Nat) (h : climb bound step n = some r) : n ≤ r := sorry
theorem climb_by_two (bound n r : Nat) (h : climb bound 2 n = some r) (even : n % 2 = 0) : r % 2 = 0 := sorry
theorem root_le (parent : Nat → Nat) (down : ∀ n, parent n ≤ n) (a r : Nat) (h : root parent a = some r) : r ≤ a := sorry
theorem halveOut_odd (n c : Nat) (r : Nat × Nat) (h : halveOut n c = some r) : r.1 % 2 = 1 := sorry
theorem halveOut_counts (n c : Nat) (r : Nat × Nat) (h : halveOut n c = some r) : c ≤ r.2 := sorry

inductive Command where
  | idle | change (f : Nat → Nat) | both (a b : Command) | choose (p : Nat → Bool) (a b : Command)
  | loop (p : Nat → Bool) (body : Command)

inductive Ends : Command → Nat → Nat → Prop
  | idle {s} : Ends .idle s s
  | change {f s} : Ends (.change f) s (f s)
  | both {a b s t u} : Ends a s t → Ends b t u → Ends (.both a b) s u
  | first {p a b s t} : p s = true → Ends a s t → Ends (.choose p a b) s t
  | second {p a b s t} : p s = false → Ends b s t → Ends (.choose p a b) s t
  | leave {p c s} : p s = false → Ends (.loop p c) s s
  | again {p c s t u} : p s = true → Ends c s t → Ends (.loop p c) t u → Ends (.loop p c) s u

theorem loop_exit {p c s t} (h : Ends (.loop p c) s t) : p t = false := sorry
theorem loop_keeps {p c s t} (good : Nat → Prop) (keeps : ∀ s t, good s → Ends c s t → good t)
    (h : Ends (.loop p c) s t) (start : good s) : good t := sorry
theorem loop_congr {p c d s t} (same : ∀ s t, Ends c s t → Ends d s t) (h : Ends (.loop p c) s t) :
    Ends (.loop p d) s t := sorry
theorem loop_forever {c s t} : ¬ Ends (.loop (fun _ => true) c) s t := sorry
theorem both_assoc {a b c s t} (h : Ends (.both (.both a b) c) s t) : Ends (.both a (.both b c)) s t := sorry
theorem ends_unique {c s t u} (h : Ends c s t) (k : Ends c s u) : t = u := sorry
theorem loop_unrolled {p c s t} (h : Ends (.loop p c) s t) : Ends (.choose p (.both c (.loop p c)) .idle) s t := sorry

def thirds : Nat → Bool | 0 => true | 1 | 2 => false | n + 3 => thirds n
def startsWith : List Nat → List Nat → Bool
  | [], _ => true
  | _, [] => false
  | a :: as, b :: bs => a == b && startsWith as bs
def position (x : Nat) : List Nat → Option Nat
  | [] => none
  | y :: ys => if x = y then some 0 else (position x ys).map (· + 1)

theorem thirds_sound (n : Nat) (h : thirds n) : ∃ k, n = k + k + k := sorry
theorem startsWith_iff (a b : List Nat) : startsWith a b ↔ ∃ c, b = a ++ c := sorry
theorem position_splits (x i : Nat) (l : List Nat) (h : position x l = some i) :
    ∃ front back, l = front ++ x :: back ∧ front.length = i := sorry
theorem position_of_mem (x : Nat) (l : List Nat) (h : x ∈ l) : ∃ i, position x l = some i ∧ i < l.length := sorry

structure Joins (α : Type) where
  join : α → α → α
  Below : α → α → Prop
  trans : ∀ a b c, Below a b → Below b c → Below a c
  left : ∀ a b, Below a (join a b)
  right : ∀ a b, Below b (join a b)
  least : ∀ a b c, Below a c → Below b c → Below (join a b) c

theorem Joins.bound {α} (j : Joins α) (a b c : α) (h : j.Below c a) : ∃ u, j.Below c u ∧ j.Below b u := sorry
theorem Joins.between {α} (j : Joins α) (a b t : α) (h : j.Below a t) (k : j.Below b t) :
    ∃ u, j.Below a u ∧ j.Below b u ∧ j.Below u t := sorry
theorem pair_of_both {α β} (r : α × β → Prop) (p : α → Prop) (q : β → Prop) (h : ∃ a, p a) (k : ∃ b, q b)
    (both : ∀ x, p x.1 → q x.2 → r x) : ∃ x, r x := sorry
