opaque Big : Nat → Prop
axiom Big.succ {n} : Big n → Big (n + 1)
def double (n : Nat) := n + n

theorem applied (n) (h : Big n) : Big (n + 1) := h.succ

set_option warn.sorry false in
theorem groundless : Big 7 := sorry

axiom later : Big 7

theorem «<script>&» (a b : Nat) (h : a < b) : double a < double b := by
  unfold double
  omega
