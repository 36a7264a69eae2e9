/-! Derivations whose indices are not variables, behind a definition or an `↔`. Each proof has only its opening. -/

inductive Kind where | top | number (bits : Nat) | pair (a b : Kind) | arrow (a b : Kind)

namespace Kind

inductive Fits : Kind → Kind → Prop
  | same {a} : Fits a a
  | through {a b c} : Fits a b → Fits b c → Fits a c
  | top {a} : Fits a top
  | widen {m n} : m ≤ n → Fits (number m) (number n)
  | pair {a b c d} : Fits a c → Fits b d → Fits (pair a b) (pair c d)
  | arrow {a b c d} : Fits c a → Fits b d → Fits (arrow a b) (arrow c d)

def Greatest (a : Kind) : Prop := ∀ b, Fits a b → b = a
def IsData : Kind → Prop | number _ => True | pair a b => a.IsData ∧ b.IsData | _ => False
def bits : Kind → Nat | number n => n | pair a b => a.bits + b.bits | _ => 0
def cover : Kind → Kind → Kind
  | number m, number n => number (max m n)
  | pair a b, pair c d => pair (cover a c) (cover b d)
  | _, _ => top

theorem top_greatest : Greatest top := by intro b h; generalize e : top = a at h; induction h <;> sorry
theorem fits_number {a n} : Fits a (number n) ↔ ∃ m, a = number m ∧ m ≤ n := by
  constructor
  · intro h; generalize e : number n = b at h; induction h generalizing n <;> sorry
  · sorry
theorem fits_pair {a c d} : Fits a (pair c d) ↔ ∃ x y, a = pair x y ∧ Fits x c ∧ Fits y d := by
  constructor
  · intro h; generalize e : pair c d = b at h; induction h generalizing c d <;> sorry
  · sorry
theorem fits_arrow {a c d} (h : Fits a (arrow c d)) : ∃ x y, a = arrow x y ∧ Fits c x ∧ Fits y d := by
  generalize e : arrow c d = b at h; induction h generalizing c d <;> sorry
theorem number_no_arrow (n a b) : ¬ Fits (number n) (arrow a b) := by intro h; have := fits_arrow h; sorry
theorem data_below {a b} (h : Fits a b) (k : b.IsData) : a.IsData := by induction h <;> sorry
theorem bits_grow {a b} (h : Fits a b) (k : b.IsData) : a.bits ≤ b.bits := by induction h <;> sorry
theorem fits_cover (a b) : Fits a (cover a b) ∧ Fits b (cover a b) := by fun_induction cover a b <;> sorry
theorem cover_data {a} (h : a.IsData) : cover a a = a := by induction a <;> sorry
end Kind

/-- The third list is the other two, shuffled together. -/
inductive Riffle {α : Type} : List α → List α → List α → Prop
  | done : Riffle [] [] []
  | left {x a b c} : Riffle a b c → Riffle (x :: a) b (x :: c)
  | right {x a b c} : Riffle a b c → Riffle a (x :: b) (x :: c)

namespace Riffle
variable {α : Type} {a b c d : List α} {x : α}

def Drawn (a c : List α) : Prop := ∃ b, Riffle a b c

theorem swap (h : Riffle a b c) : Riffle b a c := by induction h <;> sorry
theorem alone : Riffle a [] c ↔ a = c := by
  constructor
  · intro h; generalize e : [] = b at h; induction h <;> sorry
  · intro h; subst h; induction a <;> sorry
theorem of_append (a b : List α) : Riffle a b (a ++ b) := by induction a <;> sorry
theorem mem (h : Riffle a b c) : x ∈ c ↔ x ∈ a ∨ x ∈ b := by induction h <;> sorry
theorem single : Riffle [x] b c → ∃ front back, b = front ++ back ∧ c = front ++ x :: back := by
  intro h; generalize e : [x] = a at h; induction h <;> sorry
theorem drawn_iff : Drawn a c ↔ a.Sublist c := by
  constructor
  · intro h; obtain ⟨b, h⟩ := h; induction h <;> sorry
  · intro h; induction h <;> sorry
theorem starts (h : Riffle a b c) (e : x :: d = a ++ b) : x ∈ c := by cases a <;> sorry
theorem by_test (p : α → Bool) (c : List α) : Riffle (c.filter p) (c.filter (!p ·)) c := by induction c <;> sorry
end Riffle

theorem head_within {x : Nat} {l front back : List Nat} (good : List Nat → Prop) (e : front ++ back = x :: l)
    (h : good front) (k : good back) : ∃ rest, good (x :: rest) := by cases front <;> sorry
theorem sum_begins {m n k : Nat} (good : Nat → Prop) (e : m + n = k + 1) (h : good m) (g : good n) :
    ∃ j, good (j + 1) := by cases m <;> sorry
