import Std.Data.HashMap

/-! Programs in layers, where the lemmas about one function serve the proofs about the next. Each proof has only its
opening. -/

inductive Region where
  | blank | whole | upTo (n : Nat) | join (a b : Region) | meet (a b : Region) | flip (a : Region)
  | moved (k : Nat) (a : Region)

namespace Region

def Has : Region → Nat → Prop
  | blank, _ => False | whole, _ => True | upTo n, x => x < n
  | join a b, x => a.Has x ∨ b.Has x | meet a b, x => a.Has x ∧ b.Has x | flip a, x => ¬ a.Has x
  | moved k a, x => a.Has (x + k)
def joining : Region → Region → Region
  | blank, b => b | a, blank => a | whole, _ => whole | upTo m, upTo n => upTo (max m n) | a, b => join a b
def meeting : Region → Region → Region
  | whole, b => b | a, whole => a | blank, _ => blank | upTo m, upTo n => upTo (min m n) | a, b => meet a b
def flipping : Region → Region | blank => whole | whole => blank | flip a => a | a => flip a
def settled (k : Nat) : Region → Region
  | blank => blank | whole => whole | upTo n => if n ≤ k then blank else upTo (n - k)
  | join a b => joining (a.settled k) (b.settled k) | meet a b => meeting (a.settled k) (b.settled k)
  | flip a => flipping (a.settled k) | moved j a => a.settled (k + j)
def test : Region → Nat → Bool
  | blank, _ => false | whole, _ => true | upTo n, x => x < n
  | join a b, x => a.test x || b.test x | meet a b, x => a.test x && b.test x | flip a, x => !a.test x
  | moved k a, x => a.test (x + k)
def first (a : Region) : Nat → Option Nat
  | 0 => none
  | fuel + 1 => if a.test 0 then some 0 else ((a.settled 1).first fuel).map (· + 1)
def ofBounds : List Nat → Region | [] => blank | n :: rest => joining (upTo n) (ofBounds rest)
def without (a b : Region) : Region := meeting a (flipping b)
def Same (a b : Region) : Prop := ∀ x, a.Has x ↔ b.Has x

theorem has_joining {a b x} : (joining a b).Has x ↔ a.Has x ∨ b.Has x := by fun_cases joining a b <;> sorry
theorem has_meeting {a b x} : (meeting a b).Has x ↔ a.Has x ∧ b.Has x := by fun_cases meeting a b <;> sorry
theorem has_flipping {a x} : (flipping a).Has x ↔ ¬ a.Has x := by fun_cases flipping a <;> sorry
theorem has_settled (a : Region) (k x) : (a.settled k).Has x ↔ a.Has (x + k) := by induction a generalizing k <;> sorry
theorem test_iff (a : Region) (x) : a.test x = true ↔ a.Has x := by induction a generalizing x <;> sorry
theorem test_settled (a : Region) (k x) : (a.settled k).test x = a.test (x + k) := by apply Bool.eq_iff_iff.mpr; sorry
theorem has_without {a b x} : (without a b).Has x ↔ a.Has x ∧ ¬ b.Has x := sorry
theorem has_ofBounds (all x) : (ofBounds all).Has x ↔ ∃ n ∈ all, x < n := by induction all <;> sorry
theorem first_has {a : Region} {fuel x} (h : a.first fuel = some x) : x < fuel ∧ a.Has x := by
  induction fuel generalizing a x <;> sorry
theorem first_none {a : Region} {fuel x} (h : a.first fuel = none) (k : x < fuel) : ¬ a.Has x := by
  induction fuel generalizing a x <;> sorry
theorem first_least {a : Region} {fuel x y} (h : a.first fuel = some x) (k : a.Has y) : x ≤ y := by
  induction fuel generalizing a x y <;> sorry
theorem without_twice (a b c) : Same (without (without a b) c) (without a (joining b c)) := by intro x; sorry
theorem settled_without (a b k) : Same ((without a b).settled k) (without (a.settled k) (b.settled k)) := by
  intro x; sorry
end Region

structure Pool where
  names : Array String
  places : Std.HashMap String Nat

namespace Pool

def Fine (p : Pool) : Prop := ∀ (name : String) (i : Nat), p.places[name]? = some i → p.names[i]? = some name
def Grows (p q : Pool) : Prop := ∀ (i : Nat) (name : String), p.names[i]? = some name → q.names[i]? = some name
def enter (p : Pool) (name : String) : Nat × Pool :=
  match p.places[name]? with
  | some i => (i, p)
  | none => (p.names.size, ⟨p.names.push name, p.places.insert name p.names.size⟩)
def enterAll (p : Pool) : List String → List Nat × Pool
  | [] => ([], p)
  | name :: rest => let (i, q) := p.enter name; let (others, r) := q.enterAll rest; (i :: others, r)

theorem enter_grows (p : Pool) (name) : Grows p (p.enter name).2 := sorry
theorem enter_fine {p : Pool} (h : p.Fine) (name) : (p.enter name).2.Fine := sorry
theorem enter_finds {p : Pool} (h : p.Fine) (name) : (p.enter name).2.names[(p.enter name).1]? = some name := sorry
theorem enterAll_fine {p : Pool} (h : p.Fine) (all) : (p.enterAll all).2.Fine := by induction all generalizing p <;> sorry
theorem enterAll_grows (p : Pool) (all) : Grows p (p.enterAll all).2 := by induction all generalizing p <;> sorry
theorem enterAll_length (p : Pool) (all) : (p.enterAll all).1.length = all.length := by
  induction all generalizing p <;> sorry
theorem fresh_fine (all) : (enterAll ⟨#[], ∅⟩ all).2.Fine := by apply enterAll_fine; sorry
theorem twice_finds {p : Pool} (h : p.Fine) (a b) : ((p.enter a).2.enter b).2.names[(p.enter a).1]? = some a := by
  apply enter_grows; sorry
end Pool

def spend (budget : Nat) : List Nat → Except String Nat
  | [] => pure budget
  | cost :: rest => if budget < cost then throw "short" else spend (budget - cost) rest
def halveAll : List Nat → Except Nat (List Nat)
  | [] => pure []
  | n :: rest => do if n % 2 = 1 then throw n else return n / 2 :: (← halveAll rest)

theorem spend_left {b costs left} (h : spend b costs = .ok left) : left + costs.sum = b := by
  induction costs generalizing b <;> sorry
theorem spend_fails {b costs why} (h : spend b costs = .error why) : b < costs.sum := by
  induction costs generalizing b <;> sorry
theorem halveAll_sum {all halves} (h : halveAll all = .ok halves) : 2 * halves.sum = all.sum := by
  induction all generalizing halves <;> sorry
theorem halveAll_odd {all n} (h : halveAll all = .error n) : n ∈ all ∧ n % 2 = 1 := by induction all <;> sorry
