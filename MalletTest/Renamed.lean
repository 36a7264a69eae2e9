import MalletTest.Proposals

/-! The rules follow Mathlib's renamings. These few declarations stand for a Mathlib in which `setOf` is gone. -/

def Set (α : Type) := α → Prop
def Set.ofPred {α : Type} (p : α → Prop) : Set α := p
inductive IsOpen : Set Nat → Prop | lt (f g : Nat → Nat) (_ : f = f ∧ g = g) : IsOpen (.ofPred fun x => f x < g x)
macro "fun_prop" : tactic => `(tactic| exact ⟨rfl, rfl⟩)

theorem isOpen_ofPred_lt (f g : Nat → Nat) (h : f = f ∧ g = g) : IsOpen (.ofPred fun x => f x < g x) := .lt f g h
@[deprecated isOpen_ofPred_lt (since := "2026-07-01")] theorem isOpen_lt : True := trivial

/-- info: apply_rules [isOpen_ofPred_lt] <;> fun_prop ⇒ 0 -/
#guard_msgs in
example (f g : Nat → Nat) : IsOpen (.ofPred fun x => f x < g x) := by
  proposals "fun-prop" []
  exact .lt f g ⟨rfl, rfl⟩
