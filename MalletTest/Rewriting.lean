import MalletTest.Proposals

/-! Rewriting, unfolding, applying and congruence. -/

def twice (n : Nat) : Nat := n + n

/-- info: simp only [Nat.mul_one] ⇒ 0 -/
#guard_msgs in
example : (fun n : Nat => n * 1) = fun n => n := by
  proposals "rewrite/target" [Nat.mul_one]
  simp

/-- info: rw [Nat.mul_one] at h ⇒ 1 -/
#guard_msgs in
example (p : Nat → Prop) (n : Nat) (h : p (n * 1)) : p n := by
  proposals "rewrite/context" [Nat.mul_one]
  simpa using h

/--
info: simp only [twice] at h ⊢ ⇒ 1
unfold twice at h ⊢ ⇒ 1
-/
#guard_msgs in
example (n : Nat) (h : twice n = 2) : twice n = 2 := by
  proposals "unfold" []
  exact h

/-- info: refine Eq.mp ?_ h; congr 1 ⇒ 1 -/
#guard_msgs in
example (p : Nat → Prop) (a b : Nat) (h : p (a + b)) : p (b + a) := by
  proposals "congr" []
  rwa [Nat.add_comm]

/--
info: apply Nat.le_trans ⇒ 3
apply Nat.lt_succ_iff.mp ⇒ 1
-/
#guard_msgs in
example (a b : Nat) (h : a ≤ b) : a ≤ b := by
  proposals "apply-step/premises" [Nat.le_trans, Nat.lt_succ_iff, Nat.add_comm]
  exact h
