import MalletTest.Proposals

/-! Forward reasoning, instances and witnesses. -/

/-- info: have h₁ := Nat.le_of_dvd k h ⇒ 1 -/
#guard_msgs in
example (a b : Nat) (h : a ∣ b) (k : 0 < b) : a ≤ b := by
  proposals "forward/premises" [Nat.le_of_dvd]
  exact Nat.le_of_dvd k h

/--
info: obtain ⟨a, h₁⟩ := h fun x => ¬f x x; obtain ⟨a₁, h₂⟩ := h fun x => f x x; have h₃ := congrFun h₂ a₁ ⇒ 1
obtain ⟨a, h₁⟩ := h fun x => ¬f x x; have h₂ := congrFun h₁ a ⇒ 1
obtain ⟨a, h₁⟩ := h fun x => f x x; have h₂ := congrFun h₁ a ⇒ 1
-/
#guard_msgs in
example {α : Type} (f : α → α → Prop) (h : ∀ p : α → Prop, ∃ a, f a = p) : False := by
  proposals "forward/at terms" []
  obtain ⟨a, same⟩ := h fun x => ¬f x x
  simpa using congrFun same a

/--
info: apply Exists.intro ⇒ 2
refine ⟨s, ?_⟩ ⇒ 1
refine ⟨s ++ s, ?_⟩ ⇒ 1
-/
#guard_msgs in
example (s : String) : ∃ t, t = s ++ s := by
  proposals "witness/terms" []
  exact ⟨_, rfl⟩

/-- info: refine Nat.lt_of_lt_of_le h ?_ ⇒ 1 -/
#guard_msgs in
example (a b : Nat) (h : a < b) : a < b + 1 := by
  proposals "apply-step/plugged" [Nat.lt_of_lt_of_le]
  omega

/-- info: have h₁ := List.exists_of_mem_map h ⇒ 1 -/
#guard_msgs in
example (l : List Nat) (h : 3 ∈ l.map (· + 1)) : l ≠ [] := by
  proposals "apply-step/plugged" [List.exists_of_mem_map]
  rintro rfl
  simp at h
