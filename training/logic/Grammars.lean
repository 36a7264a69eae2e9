/-! Languages of brackets, automata, and proofs in a small logic. Each proof has only its opening. -/

inductive Nested : List Bool → Prop
  | none : Nested []
  | wrap {s} : Nested s → Nested (true :: s ++ [false])
  | join {s t} : Nested s → Nested t → Nested (s ++ t)

def depthAfter : Nat → List Bool → Option Nat
  | d, [] => some d
  | d, true :: s => depthAfter (d + 1) s
  | 0, false :: _ => none
  | d + 1, false :: s => depthAfter d s

theorem nested_counts {s} (h : Nested s) : s.count true = s.count false := by induction h <;> sorry
theorem nested_even {s} (h : Nested s) : ∃ n, s.length = 2 * n := by induction h <;> sorry
theorem nested_opens {b s} (h : Nested (b :: s)) : b = true := by
  generalize e : b :: s = w at h; induction h generalizing s <;> sorry
theorem nested_mirror {s} (h : Nested s) : Nested (s.reverse.map not) := by induction h <;> sorry
theorem depthAfter_append (d s t) : depthAfter d (s ++ t) = (depthAfter d s).bind (depthAfter · t) := by
  fun_induction depthAfter d s <;> sorry
theorem nested_level {s} (h : Nested s) (d) : depthAfter d s = some d := by induction h generalizing d <;> sorry
theorem nested_flatten {all : List (List Bool)} (h : ∀ s ∈ all, Nested s) : Nested all.flatten := by
  induction all <;> sorry

section
variable {σ τ α : Type} {δ : σ → α → σ → Prop}

inductive Reads (δ : σ → α → σ → Prop) : σ → List α → σ → Prop
  | stop {p} : Reads δ p [] p
  | next {p a q w r} : δ p a q → Reads δ q w r → Reads δ p (a :: w) r

def paired (δ : σ → α → σ → Prop) (η : τ → α → τ → Prop) (p : σ × τ) (a : α) (q : σ × τ) : Prop :=
  δ p.1 a q.1 ∧ η p.2 a q.2
def reached (next : σ → α → List σ) : List σ → List α → List σ
  | now, [] => now
  | now, a :: w => reached next (now.flatMap (next · a)) w

theorem reads_nil {p q} : Reads δ p [] q ↔ p = q := by constructor <;> sorry
theorem reads_cons {p a w r} : Reads δ p (a :: w) r ↔ ∃ q, δ p a q ∧ Reads δ q w r := by constructor <;> sorry
theorem reads_append {p u w r} : Reads δ p (u ++ w) r ↔ ∃ q, Reads δ p u q ∧ Reads δ q w r := by
  induction u generalizing p <;> sorry
theorem reads_backwards {p w q} (h : Reads δ p w q) : Reads (fun q a p => δ p a q) q w.reverse p := by
  induction h <;> sorry
theorem reads_paired {η : τ → α → τ → Prop} {p w q} :
    Reads (paired δ η) p w q ↔ Reads δ p.1 w q.1 ∧ Reads η p.2 w q.2 := by
  induction w generalizing p <;> sorry
theorem reads_one_way (one : ∀ p a q r, δ p a q → δ p a r → q = r) {p w q r} (h : Reads δ p w q) (k : Reads δ p w r) :
    q = r := by
  induction h <;> sorry
theorem reads_all (total : ∀ p a, ∃ q, δ p a q) (p w) : ∃ q, Reads δ p w q := by induction w generalizing p <;> sorry
theorem reads_again {p w} (h : Reads δ p w p) (n) : Reads δ p (List.replicate n w).flatten p := by induction n <;> sorry
theorem reads_safely (safe : σ → Prop) (keeps : ∀ p a q, safe p → δ p a q → safe q) (alive : ∀ p, safe p → ∃ a q, δ p a q)
    {p w q} (h : Reads δ p w q) (start : safe p) : ∃ a r, δ q a r := by
  induction h <;> sorry
theorem mem_reached (next : σ → α → List σ) (now w r) :
    r ∈ reached next now w ↔ ∃ p ∈ now, Reads (fun p a q => q ∈ next p a) p w r := by
  induction w generalizing now <;> sorry
end

inductive Claim where | base (n : Nat) | implies (p q : Claim) | and (p q : Claim) | absurd

inductive Shows : List Claim → Claim → Prop
  | given {all p} : p ∈ all → Shows all p
  | suppose {all p q} : Shows (p :: all) q → Shows all (.implies p q)
  | use {all p q} : Shows all (.implies p q) → Shows all p → Shows all q
  | pair {all p q} : Shows all p → Shows all q → Shows all (.and p q)
  | left {all p q} : Shows all (.and p q) → Shows all p
  | right {all p q} : Shows all (.and p q) → Shows all q
  | anything {all p} : Shows all .absurd → Shows all p

def Claim.Means (v : Nat → Prop) : Claim → Prop
  | base n => v n | implies p q => p.Means v → q.Means v | and p q => p.Means v ∧ q.Means v | absurd => False
def Claim.fill (f : Nat → Claim) : Claim → Claim
  | base n => f n | implies p q => implies (p.fill f) (q.fill f) | and p q => and (p.fill f) (q.fill f) | absurd => absurd

theorem shows_itself (all p) : Shows all (.implies p p) := by apply Shows.suppose; sorry
theorem shows_swapped (all p q) : Shows all (.implies (.and p q) (.and q p)) := by apply Shows.suppose; sorry
theorem shows_more {all more p} (h : Shows all p) (k : all ⊆ more) : Shows more p := by
  induction h generalizing more <;> sorry
theorem shows_implies {all p q} : Shows all (.implies p q) ↔ Shows (p :: all) q := by constructor <;> sorry
theorem shows_truly {all p} (h : Shows all p) (v) (k : ∀ q ∈ all, q.Means v) : p.Means v := by induction h <;> sorry
theorem shows_no_absurdity : ¬ Shows [] .absurd := by intro h; sorry
theorem shows_filled {all p} (h : Shows all p) (f) : Shows (all.map (·.fill f)) (p.fill f) := by induction h <;> sorry
theorem shows_through {all more p} (h : Shows all p) (k : ∀ q ∈ all, Shows more q) : Shows more p := by
  induction h generalizing more <;> sorry

structure Lock where
  holder : Option Nat
  waiting : List Nat
  served : Nat

def Lock.Next (s t : Lock) : Prop :=
  (∃ n, n ∉ s.waiting ∧ s.holder ≠ some n ∧ t = { s with waiting := s.waiting ++ [n] }) ∨
    (∃ n rest, s.holder = none ∧ s.waiting = n :: rest ∧ t = { s with holder := some n, waiting := rest }) ∨
    t = { s with holder := none, served := s.served + 1 }
def Lock.Sound (s : Lock) : Prop := s.waiting.Nodup ∧ ∀ n, s.holder = some n → n ∉ s.waiting
def Lock.History (at_ : Nat → Lock) : Prop := at_ 0 = ⟨none, [], 0⟩ ∧ ∀ n, (at_ n).Next (at_ (n + 1))

theorem Lock.served_slowly {at_} (h : History at_) (n) : (at_ n).served ≤ n := by induction n <;> sorry
theorem Lock.queue_short {at_} (h : History at_) (n) : (at_ n).waiting.length + (at_ n).served ≤ n := by
  induction n <;> sorry
theorem Lock.stays_sound {s t : Lock} (h : s.Sound) (k : s.Next t) : t.Sound := by rcases k with k | k | k <;> sorry
theorem Lock.always_sound {at_} (h : History at_) (n) : (at_ n).Sound := by induction n <;> sorry
theorem Lock.served_rises {at_} (h : History at_) {m n} (k : m ≤ n) : (at_ m).served ≤ (at_ n).served := by
  induction k <;> sorry
