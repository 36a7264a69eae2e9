import MalletTest.Proposals

/-! Squares, and witnesses that are solved for. -/

/--
info: have h := Int.sq_nonneg (2 * a - b); have h₁ := Int.sq_nonneg b; have h₂ := Int.sq_nonneg (a - b); have h₃ := Int.sq_nonneg (a + b); have h₄ := Int.sq_nonneg a ⇒ 1
have h := Int.sq_nonneg (2 * a - b) ⇒ 1
have h := Int.sq_nonneg b ⇒ 1
have h := Int.sq_nonneg (a - b) ⇒ 1
have h := Int.sq_nonneg (a + b) ⇒ 1
have h := Int.sq_nonneg a ⇒ 1
-/
#guard_msgs in
example (a b : Int) : a * b ≤ a ^ 2 + b ^ 2 := by
  proposals "forward/squares" []
  have := Int.sq_nonneg (a - b); have := Int.sq_nonneg (a + b)
  grind

/--
info: refine ⟨3 * k * k + 2 * k, ?_⟩ ⇒ 1
refine ⟨(n * n - 1) / 3, ?_⟩ ⇒ 1
-/
#guard_msgs in
example (n k : Nat) (h : n = 3 * k + 1) : ∃ m, n * n = 3 * m + 1 := by
  proposals "witness/solved" []
  exact ⟨3 * k * k + 2 * k, by grind⟩

/-- info: refine ⟨a - b, ?_⟩ ⇒ 1 -/
#guard_msgs in
example (a b : Int) (h : b < a) : ∃ x, 0 < x ∧ a - x = b := by
  proposals "witness/solved" []
  exact ⟨a - b, by omega⟩

/-- info: refine ⟨n / 2, ?_⟩ ⇒ 1 -/
#guard_msgs in
example (n : Nat) (h : n % 2 = 0) : ∃ half, n = half + half := by
  proposals "witness/solved" []
  exact ⟨n / 2, by omega⟩
