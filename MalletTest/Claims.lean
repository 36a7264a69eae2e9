import MalletTest.Proposals

/-! Steps that bring in what the goal does not have: a claim, a middle term, a witness or a motive. -/

set_option warn.sorry false

/-- info: have h₁ := h (a + 1) ?_ ⇒ 2 -/
#guard_msgs in
example (f : Nat → Nat) (a : Nat) (h : ∀ x, 0 < x → ∃ y, f x = 2 * y) : f (a + 1) ≠ 3 := by
  proposals "forward/claims" []
  sorry

/--
info: refine h.trans ?_ ⇒ 1
refine .trans ?_ (List.sublist_cons_self 0 zs) ⇒ 1
-/
#guard_msgs in
example (xs ys zs : List Nat) (h : xs.Sublist ys) : xs.Sublist (0 :: zs) := by
  proposals "rewrite/ends" [List.sublist_cons_self]
  sorry

/-- info: refine ⟨k + 1, ?_⟩ ⇒ 1 -/
#guard_msgs (substring := true) in
example (k : Nat) : ∃ m, m * m > k := by proposals "witness/operations" []; sorry

/-- info: refine ⟨(a, b), ?_⟩ ⇒ 1 -/
#guard_msgs in
example (r : Nat × Bool → Prop) (a : Nat) (b : Bool) : ∃ p, r p := by proposals "witness/operations" []; sorry

def climb (bound n : Nat) : Option Nat := if bound ≤ n then some n else climb bound (n + 2)
partial_fixpoint

/-- info: refine climb.partial_correctness bound (fun n r => n % 2 = 0 → r % 2 = 0) ?_ n r h even ⇒ 1 -/
#guard_msgs in
example (bound n r : Nat) (h : climb bound n = some r) (even : n % 2 = 0) : r % 2 = 0 := by
  proposals "induct/runs" []
  sorry

/-- info: induction List.map f xs ⇒ 2 -/
#guard_msgs in
example (f : Nat → Nat) (xs : List Nat) : 0 < 1 + (xs.map f).sum := by proposals "induct/terms" []; sorry

/-- info: by_cases h : b ≤ a ⇒ 2 -/
#guard_msgs in
example (a b : Nat) : a ≤ a - b + b := by proposals "by-cases/side condition" [Nat.sub_add_cancel]; sorry

/-- induction xs generalizing -/
#guard_msgs (substring := true) in
example (xs ys : List Nat) (h : xs.mapM (m := Option) some = some ys) (n : Nat) : n ≤ n := by
  proposals "induct" []
  sorry

/-- info: have h : f 3 n < 9 := small ?_ n ⇒ 2 -/
#guard_msgs in
example (f : Nat → Nat → Nat) (small : ∀ {m}, 0 < m → ∀ n, f m n < 9) (n : Nat) : f 3 n ≠ 9 := by
  proposals "forward/claims" []
  sorry

-- What stands beside the witness is joined first.
/-- info: refine ⟨a ++ c, ?_⟩ ⇒ 1 -/
#guard_msgs (substring := true) in
example (r : List Nat → List Nat → List Nat → Prop) (a b c : List Nat) (h : r b b (b ++ b)) : ∃ w, r w a c := by
  proposals "witness/operations" []
  sorry
