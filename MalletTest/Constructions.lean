import MalletTest.Proposals

/-! Values that the goal does not mention, and classes that are propositions. -/

structure Pairing (α β : Type) where
  forth : α → β
  back : β → α

def Pairing.flip {α β : Type} (pairing : Pairing α β) : Pairing β α := ⟨pairing.back, pairing.forth⟩

class Populated (α : Type) : Prop where
  some : ∃ _ : α, True

theorem Pairing.populated {α β : Type} [known : Populated α] (pairing : Pairing α β) : Populated β :=
  known.some.elim fun x _ => ⟨pairing.forth x, trivial⟩

/-- info: exact Pairing.populated p.flip -/
#guard_msgs in
example {α β : Type} [Populated β] (p : Pairing α β) : Populated α := by
  proposals "apply" [Pairing.populated]
  exact p.flip.populated

/-- info: refine ⟨p.flip, ?_⟩ ⇒ 1 -/
#guard_msgs in
example {α β : Type} (p : Pairing α β) : ∃ q : Pairing β α, q.back = p.forth := by
  proposals "witness/built" []
  exact ⟨p.flip, rfl⟩
