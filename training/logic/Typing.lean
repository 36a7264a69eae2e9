/-! A typed language of numbers and truth values, with small steps. -/

inductive Tm where | yes | no | lit (n : Nat) | plus (a b : Tm) | isZero (a : Tm) | branch (c a b : Tm)
inductive Ty where | truth | number

inductive Value : Tm → Prop | yes : Value .yes | no : Value .no | lit (n) : Value (.lit n)

inductive Has : Tm → Ty → Prop
  | yes : Has .yes .truth
  | no : Has .no .truth
  | lit (n) : Has (.lit n) .number
  | plus {a b} : Has a .number → Has b .number → Has (.plus a b) .number
  | isZero {a} : Has a .number → Has (.isZero a) .truth
  | branch {c a b t} : Has c .truth → Has a t → Has b t → Has (.branch c a b) t

inductive Moves : Tm → Tm → Prop
  | add (m n) : Moves (.plus (.lit m) (.lit n)) (.lit (m + n))
  | left {a a' b} : Moves a a' → Moves (.plus a b) (.plus a' b)
  | right {n b b'} : Moves b b' → Moves (.plus (.lit n) b) (.plus (.lit n) b')
  | zero : Moves (.isZero (.lit 0)) .yes
  | succ (n) : Moves (.isZero (.lit (n + 1))) .no
  | test {a a'} : Moves a a' → Moves (.isZero a) (.isZero a')
  | taken {a b} : Moves (.branch .yes a b) a
  | passed {a b} : Moves (.branch .no a b) b
  | choose {c c' a b} : Moves c c' → Moves (.branch c a b) (.branch c' a b)

inductive Runs : Tm → Tm → Prop
  | stay {a} : Runs a a
  | go {a b c} : Moves a b → Runs b c → Runs a c

def Tm.weight : Tm → Nat
  | .plus a b => a.weight + b.weight + 1 | .isZero a => a.weight + 1
  | .branch c a b => c.weight + a.weight + b.weight + 1 | _ => 0

theorem value_stays {a b} (h : Value a) : ¬ Moves a b := sorry
theorem number_value {a} (h : Value a) (k : Has a .number) : ∃ n, a = .lit n := sorry
theorem truth_value {a} (h : Value a) (k : Has a .truth) : a = .yes ∨ a = .no := sorry
theorem has_plus_iff {a b t} : Has (.plus a b) t ↔ t = .number ∧ Has a .number ∧ Has b .number := sorry
theorem one_type {a s t} (h : Has a s) (k : Has a t) : s = t := sorry
theorem keeps_type {a b t} (h : Has a t) (k : Moves a b) : Has b t := sorry
theorem makes_progress {a t} (h : Has a t) : Value a ∨ ∃ b, Moves a b := sorry
theorem gets_lighter {a b} (h : Moves a b) : b.weight < a.weight := sorry
theorem one_move {a b c} (h : Moves a b) (k : Moves a c) : b = c := sorry
theorem runs_trans {a b c} (h : Runs a b) (k : Runs b c) : Runs a c := sorry
theorem runs_left {a a' b} (h : Runs a a') : Runs (.plus a b) (.plus a' b) := sorry
theorem runs_keep_type {a b t} (h : Runs a b) (k : Has a t) : Has b t := sorry
theorem runs_of_value {a b} (h : Value a) (k : Runs a b) : b = a := sorry
theorem runs_of_test {a b} (h : Runs (.isZero a) b) : b = .yes ∨ b = .no ∨ ∃ c, b = .isZero c := sorry
theorem never_stuck {a b t} (h : Has a t) (k : Runs a b) (n : ¬ Value b) : ∃ c, Moves b c := sorry
theorem no_cycle {a b} (h : Moves a b) : ¬ Runs b a := sorry
