import Mallet
import Mallet.Testing.Basic

/-! The tester finds small counterexamples that the kernel confirms, and never refutes a true claim. -/

open Lean Elab Tactic Mallet.Testing

/-- Shows the verdict and the confirmed values. -/
elab "refute" : tactic => do
  let goal ← getMainGoal
  let verdict := match ← testGoal goal 10 with
    | .refuted => "refuted" | .doubted => "doubted" | .survived _ => "survived" | .untestable => "untestable"
  logInfo (.joinSep (m!"{verdict}" :: (← refute? goal 10).getD []) ", ")
  goal.admit

set_option warn.sorry false

inductive Rose | node (children : List Rose)

def Rose.width : Rose → Nat | .node children => max 1 (children.map width).sum

inductive Rising : List Nat → Prop
  | nil : Rising []
  | one x : Rising [x]
  | more {x y rest} : x < y → Rising (y :: rest) → Rising (x :: y :: rest)

/-- info: refuted, r := Rose.node [Rose.node [], Rose.node []] -/
#guard_msgs in example (r : Rose) : r.width = 1 := by refute

/-- info: refuted, xs := [0] -/
#guard_msgs in example (xs : List Nat) (_ : Rising xs) : Rising (0 :: xs) := by refute

/-- info: refuted, n := 100 -/
#guard_msgs in example (n : Nat) : n < 100 := by refute

/-- info: refuted, s := "aaa" -/
#guard_msgs in example (s : String) : s.length < 3 := by refute

/-- info: refuted, x := 255 -/
#guard_msgs in example (x : UInt8) : x < x + 1 := by refute

/-- info: refuted, α := Nat, f := fun x => 1, a := #[0] -/
#guard_msgs in example {α : Type} (f : α → α) (a : Array α) : a.map f = a := by refute

-- These would take all memory if they were evaluated at every value.
/-- info: survived -/
#guard_msgs in example (x y : BitVec 64) : x <<< (-y) = x <<< (~~~y + 1) := by refute

/-- info: survived -/
#guard_msgs in example (n : Nat) : (List.replicate (2 ^ 2 ^ n) 0).length = 2 ^ 2 ^ n := by refute

-- The hypothesis is false, though not on any sample. So the goal is true.
/-- info: doubted -/
#guard_msgs in example (_ : ∀ n : Nat, n < 5000) (m : Nat) : m = 0 := by refute

/-- info: untestable -/
#guard_msgs in example (x : Float) : x = x + 1 := by refute

inductive BackHeavy : List Nat → Prop
  | cut {s t} : s.length = t.length → s.sum < t.sum → BackHeavy (s ++ t)

/-- info: refuted, xs := [0, 1] -/
#guard_msgs in example (xs : List Nat) (_h : BackHeavy xs) : BackHeavy xs.reverse := by refute
