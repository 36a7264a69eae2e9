import MalletTest.Proposals

/-! `do` blocks are unfolded to the matches and conditions that they stand for. -/

set_option warn.sorry false
set_option linter.unusedSimpArgs false

def halve (n : Nat) : Except String Nat := do
  if n % 2 = 1 then throw "odd"
  return n / 2

/--
info: simp [halve, bind, Except.bind, pure, Except.pure, Functor.map, Except.map, throw, throwThe, MonadExceptOf.throw] at h ⇒ 1
simp only [halve, bind, Except.bind, pure, Except.pure, Functor.map, Except.map, throw, throwThe, MonadExceptOf.throw] at h ⇒ 1
simp [halve] at h ⇒ 1
-/
#guard_msgs in example (n m : Nat) (h : halve n = .ok m) : n = 2 * m := by proposals "unfold/do" []; sorry

def tick : StateM Nat Nat := do
  let now ← get
  set (now + 1)
  return now

/--
info: simp [tick, bind, StateT.bind, pure, StateT.pure, Functor.map, StateT.map, StateT.run, get, getThe, MonadStateOf.get, StateT.get, set, StateT.set, modify, modifyGet, MonadStateOf.modifyGet, StateT.modifyGet] ⇒ 0
simp only [tick, bind, StateT.bind, pure, StateT.pure, Functor.map, StateT.map, StateT.run, get, getThe, MonadStateOf.get, StateT.get, set, StateT.set, modify, modifyGet, MonadStateOf.modifyGet, StateT.modifyGet] ⇒ 0
simp [tick] ⇒ 1
-/
#guard_msgs in example (n : Nat) : tick.run n = (n, n + 1) := by proposals "unfold/do" []; sorry
