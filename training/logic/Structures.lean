/-! Laws of a project's own classes, and relations. -/

class Band (α : Type) where
  op : α → α → α
  assoc : ∀ a b c, op (op a b) c = op a (op b c)
  comm : ∀ a b, op a b = op b a
  idem : ∀ a, op a a = a

namespace Band
variable {α : Type} [Band α]
def Below (a b : α) : Prop := op a b = b
def Divides (a b : α) : Prop := ∃ c, op a c = b

theorem below_trans {a b c : α} (h : Below a b) (k : Below b c) : Below a c := sorry
theorem below_iff_divides (a b : α) : Below a b ↔ Divides a b := sorry
theorem op_below_iff (a b c : α) : Below (op a b) c ↔ Below a c ∧ Below b c := sorry
theorem op_mono {a b c d : α} (h : Below a b) (k : Below c d) : Below (op a c) (op b d) := sorry
theorem eq_of_same_bounds {a b : α} (h : ∀ c, Below a c ↔ Below b c) : a = b := sorry
end Band

class Undo (α : Type) extends Mul α, Inv α where
  unit : α
  assoc : ∀ a b c : α, a * b * c = a * (b * c)
  unit_mul : ∀ a : α, unit * a = a
  inv_mul : ∀ a : α, a⁻¹ * a = unit

section
variable {α : Type} [Undo α]
theorem undo_cancel {a b c : α} (h : a * b = a * c) : b = c := sorry
theorem undo_mul_unit (a : α) : a * Undo.unit = a := sorry
theorem undo_mul_inv (a : α) : a * a⁻¹ = Undo.unit := sorry
theorem undo_inv_product (a b : α) : (a * b)⁻¹ = b⁻¹ * a⁻¹ := sorry
end

section
variable {α β : Type} {r s : α → α → Prop}

inductive Path (r : α → α → Prop) : α → α → Prop
  | here {a} : Path r a a
  | onward {a b c} : Path r a b → r b c → Path r a c

def Meets (r : α → α → Prop) : Prop := ∀ a b c, r a b → r a c → ∃ d, r b d ∧ r c d
def Follows (r : α → α → Prop) (s : β → β → Prop) (like : α → β → Prop) : Prop :=
  ∀ a b a', like a b → r a a' → ∃ b', s b b' ∧ like a' b'

theorem Path.append {a b c} (h : Path r a b) (k : Path r b c) : Path r a c := sorry
theorem Path.weaken (w : ∀ a b, r a b → Path s a b) {a b} (h : Path r a b) : Path s a b := sorry
theorem Path.back {a b} (h : Path r a b) : Path (flip r) b a := sorry
theorem Path.first {a c} (h : Path r a c) : a = c ∨ ∃ b, r a b ∧ Path r b c := sorry
theorem Path.strip (m : Meets r) {a b c} (h : r a b) (k : Path r a c) : ∃ d, Path r b d ∧ r c d := sorry
theorem Follows.paths {t : β → β → Prop} {like} (h : Follows r t like) : Follows (Path r) (Path t) like := sorry
theorem Follows.comp {t u : α → α → Prop} (h : Follows r s t) (k : Follows s s u) :
    Follows r s fun a c => ∃ b, t a b ∧ u b c := sorry
theorem no_onto (f : α → α → Bool) : ∃ g, ∀ a, f a ≠ g := sorry
theorem has_section {f : α → β} (h : ∀ b, ∃ a, f a = b) : ∃ g : β → α, ∀ b, f (g b) = b := sorry
theorem stays_fixed (f : Nat → Nat) (h : ∀ n, f n < f (n + 1)) (n) : n ≤ f n := sorry
end
