import Mallet

/-! Goals that Lean's own tactics do not close unless a prover says which instances matter. -/

class Absorbing (L : Type) where
  meet : L → L → L
  join : L → L → L
  meet_join : ∀ a b, meet a (join a b) = a
  join_meet : ∀ a b, join a (meet a b) = a

theorem Absorbing.meet_self {L : Type} [Absorbing L] (a : L) : meet a a = a := by
  hammer

structure Group (G : Type) where
  op : G → G → G
  inv : G → G
  unit : G
  assoc : ∀ a b c, op (op a b) c = op a (op b c)
  op_unit : ∀ a, op a unit = a
  op_inv : ∀ a, op a (inv a) = unit

example {G : Type} (g : Group G) (a : G) : g.op (g.inv a) a = g.unit := by
  hammer

example {α : Type} (member : α → α → Prop) (h : ∀ p : α → Prop, ∃ s, ∀ x, member x s ↔ p x) : False := by
  hammer

example (f : Nat → Nat) (h : Function.Surjective f) : ∃ n, 3 < f n := by
  hammer (schedule := "z3 cvc5")

example {α : Type} [Inhabited α] (drinks : α → Prop) : ∃ x, drinks x → ∀ y, drinks y := by
  hammer

def Climbs (height : Nat → Nat) : Prop := height 0 = 3 ∧ ∀ n, height (n + 1) = height n + 2 ∨ height (n + 1) = 3 * height n

example (height : Nat → Nat) (h : Climbs height) (n : Nat) : height n % 2 = 1 := by
  hammer
