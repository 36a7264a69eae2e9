import MalletTest.Proposals

/-! Notation from the instances of the open file. -/

structure Point where
  x : Int
  y : Int

def Point.add (p q : Point) : Point := ⟨p.x + q.x, p.y + q.y⟩

instance : Add Point := ⟨Point.add⟩
instance : LE Point := ⟨fun p q => p.x ≤ q.x⟩

/-- info: change p.x ≤ q.x at h; change (p.add r).x ≤ (q.add r).x ⇒ 1 -/
#guard_msgs in
example (p q r : Point) (h : p ≤ q) : p + r ≤ q + r := by
  proposals "unfold/notation" []
  exact Int.add_le_add_right h _

-- The library's own notation stays.
/-- info: -/
#guard_msgs in
example (a b : List Nat) (n : Nat) : (a ++ b).length + n = n + (a ++ b).length := by
  proposals "unfold/notation" []
  omega
