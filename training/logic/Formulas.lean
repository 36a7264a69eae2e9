/-! Propositional formulas, their normal forms, and a loop language. -/

inductive Fm where | atom (i : Nat) | top | neg (p : Fm) | both (p q : Fm) | either (p q : Fm)

namespace Fm
def holds (v : Nat → Bool) : Fm → Bool
  | atom i => v i | top => true | neg p => !p.holds v
  | both p q => p.holds v && q.holds v | either p q => p.holds v || q.holds v
def atoms : Fm → List Nat
  | atom i => [i] | top => [] | neg p => p.atoms | both p q | either p q => p.atoms ++ q.atoms
def inward : Bool → Fm → Fm
  | s, neg p => inward (!s) p
  | true, both p q => both (inward true p) (inward true q)
  | false, both p q => either (inward false p) (inward false q)
  | true, either p q => either (inward true p) (inward true q)
  | false, either p q => both (inward false p) (inward false q)
  | s, p => if s then p else neg p
def replace (f : Nat → Fm) : Fm → Fm
  | atom i => f i | top => top | neg p => neg (p.replace f)
  | both p q => both (p.replace f) (q.replace f) | either p q => either (p.replace f) (q.replace f)
def join : Fm → Fm → Fm | top, q => q | p, top => p | p, q => both p q
def tidy : Fm → Fm | both p q => join p.tidy q.tidy | neg (neg p) => p.tidy | p => p
def Entails (p q : Fm) : Prop := ∀ v, p.holds v → q.holds v
def Possible (p : Fm) : Prop := ∃ v, p.holds v

theorem holds_inward (v s) (p : Fm) : (inward s p).holds v = (s == p.holds v) := sorry
theorem atoms_inward (s) (p : Fm) : (inward s p).atoms = p.atoms := sorry
theorem holds_replace (v f) (p : Fm) : (p.replace f).holds v = p.holds fun i => (f i).holds v := sorry
theorem holds_congr {v w} (p : Fm) (h : ∀ i ∈ p.atoms, v i = w i) : p.holds v = p.holds w := sorry
theorem holds_join (v) (p q : Fm) : (join p q).holds v = (p.holds v && q.holds v) := sorry
theorem holds_tidy (v) (p : Fm) : p.tidy.holds v = p.holds v := sorry
theorem entails_iff (p q : Fm) : p.Entails q ↔ ¬ (both p (neg q)).Possible := sorry
theorem entails_replace {p q : Fm} (h : p.Entails q) (f) : (p.replace f).Entails (q.replace f) := sorry
theorem possible_either (p q : Fm) : (either p q).Possible ↔ p.Possible ∨ q.Possible := sorry
end Fm

inductive Cmd where | pass | add (n : Nat) | seq (a b : Cmd) | upTo (bound : Nat) (body : Cmd)

inductive Does : Cmd → Nat → Nat → Prop
  | pass {s} : Does .pass s s
  | add {n s} : Does (.add n) s (s + n)
  | seq {a b s t u} : Does a s t → Does b t u → Does (.seq a b) s u
  | done {n c s} : n ≤ s → Does (.upTo n c) s s
  | more {n c s t u} : s < n → Does c s t → Does (.upTo n c) t u → Does (.upTo n c) s u

theorem does_grow {c s t} (h : Does c s t) : s ≤ t := sorry
theorem does_seq_iff {a b s u} : Does (.seq a b) s u ↔ ∃ t, Does a s t ∧ Does b t u := sorry
theorem does_reach {n c s t} (h : Does (.upTo n c) s t) : n ≤ t := sorry
theorem does_keep {p : Nat → Prop} {n c s t} (k : ∀ s t, p s → Does c s t → p t) (h : Does (.upTo n c) s t) :
    p s → p t := sorry
theorem does_assoc {a b c s t} : Does (.seq (.seq a b) c) s t ↔ Does (.seq a (.seq b c)) s t := sorry
theorem does_one_thing {c s t u} (h : Does c s t) (k : Does c s u) : t = u := sorry
