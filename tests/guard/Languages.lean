import Std.Data.HashMap
import Mallet

set_option linter.unusedVariables false

/-! Goals about sorting, a compiler and a typed language. Those with a written proof are there for the others to use. -/

set_option autoImplicit true
namespace V

/-! Sorting -/
def ins (x : Nat) : List Nat → List Nat
  | [] => [x]
  | y :: ys => if x ≤ y then x :: y :: ys else y :: ins x ys
def isort : List Nat → List Nat
  | [] => []
  | x :: xs => ins x (isort xs)
inductive Sorted : List Nat → Prop
  | nil : Sorted []
  | single x : Sorted [x]
  | cons {x y l} : x ≤ y → Sorted (y :: l) → Sorted (x :: y :: l)
def merge : List Nat → List Nat → List Nat
  | [], ys => ys
  | xs, [] => xs
  | x :: xs, y :: ys => if x ≤ y then x :: merge xs (y :: ys) else y :: merge (x :: xs) ys

/-! Compiler -/
inductive Expr | const (n : Int) | var (x : String) | add (a b : Expr) | mul (a b : Expr)
def Expr.eval (ρ : String → Int) : Expr → Int
  | const n => n | var x => ρ x
  | add a b => a.eval ρ + b.eval ρ | mul a b => a.eval ρ * b.eval ρ
inductive Instr | push (n : Int) | load (x : String) | add | mul
def exec1 (ρ : String → Int) : Instr → List Int → Option (List Int)
  | .push n, s => some (n :: s)
  | .load x, s => some (ρ x :: s)
  | .add, b :: a :: s => some ((a + b) :: s)
  | .mul, b :: a :: s => some ((a * b) :: s)
  | _, _ => none
def exec (ρ : String → Int) : List Instr → List Int → Option (List Int)
  | [], s => some s
  | i :: is, s => do let s' ← exec1 ρ i s; exec ρ is s'
def compile : Expr → List Instr
  | .const n => [.push n] | .var x => [.load x]
  | .add a b => compile a ++ compile b ++ [.add]
  | .mul a b => compile a ++ compile b ++ [.mul]
def mkAdd : Expr → Expr → Expr
  | .const a, .const b => .const (a + b)
  | .const 0, e => e
  | a, b => .add a b
def fold : Expr → Expr
  | .add a b => mkAdd (fold a) (fold b)
  | .mul a b => .mul (fold a) (fold b)
  | e => e
def Expr.vars : Expr → List String
  | const _ => [] | var x => [x] | add a b => a.vars ++ b.vars | mul a b => a.vars ++ b.vars

/-! Typed language -/
inductive Ty | nat | bool deriving DecidableEq
inductive Tm | num (n : Nat) | tt | ff | plus (a b : Tm) | ite (c t e : Tm)
inductive Value : Tm → Prop
  | num n : Value (.num n) | tt : Value .tt | ff : Value .ff
inductive Step : Tm → Tm → Prop
  | plus {m n} : Step (.plus (.num m) (.num n)) (.num (m + n))
  | plusL {a a' b} : Step a a' → Step (.plus a b) (.plus a' b)
  | plusR {a b b'} : Value a → Step b b' → Step (.plus a b) (.plus a b')
  | iteT {t e} : Step (.ite .tt t e) t
  | iteF {t e} : Step (.ite .ff t e) e
  | iteC {c c' t e} : Step c c' → Step (.ite c t e) (.ite c' t e)
inductive HasTy : Tm → Ty → Prop
  | num {n} : HasTy (.num n) .nat
  | tt : HasTy .tt .bool
  | ff : HasTy .ff .bool
  | plus {a b} : HasTy a .nat → HasTy b .nat → HasTy (.plus a b) .nat
  | ite {c t e τ} : HasTy c .bool → HasTy t τ → HasTy e τ → HasTy (.ite c t e) τ
inductive Star (r : α → α → Prop) : α → α → Prop
  | refl {a} : Star r a a
  | step {a b c} : r a b → Star r b c → Star r a c
def infer : Tm → Option Ty
  | .num _ => some .nat | .tt => some .bool | .ff => some .bool
  | .plus a b => do
    let s ← infer a; let t ← infer b
    if s = .nat ∧ t = .nat then some .nat else none
  | .ite c t e => do
    let s ← infer c; let u ← infer t; let v ← infer e
    if s = .bool ∧ u = v then some u else none

/-! Accumulators -/
def fact : Nat → Nat | 0 => 1 | n + 1 => (n + 1) * fact n
def factAcc : Nat → Nat → Nat | 0, a => a | n + 1, a => factAcc n ((n + 1) * a)
def fib : Nat → Nat | 0 => 0 | 1 => 1 | n + 2 => fib n + fib (n + 1)
def fibAcc : Nat → Nat → Nat → Nat | 0, a, _ => a | n + 1, a, b => fibAcc n b (a + b)
def sumTo : Nat → Nat | 0 => 0 | n + 1 => sumTo n + (n + 1)

/-! Arrays, Except -/
def findFrom (a : Array Nat) (x i : Nat) : Option Nat :=
  if h : i < a.size then if a[i] = x then some i else findFrom a x (i + 1) else none
def sumLoop (a : Array Nat) : Nat := Id.run do
  let mut s := 0
  for x in a do s := s + x
  return s
def withdraw (bal amt : Nat) : Except String Nat := do
  if amt = 0 then throw "zero"
  if bal < amt then throw "funds"
  return bal - amt

theorem mem_ins (x y : Nat) (l : List Nat) : y ∈ ins x l ↔ y = x ∨ y ∈ l := by
  hammer

theorem ins_perm (x : Nat) (l : List Nat) : (ins x l).Perm (x :: l) := by
  hammer

theorem isort_perm (l : List Nat) : (isort l).Perm l := by
  hammer

theorem ins_sorted (x : Nat) (l : List Nat) (h : Sorted l) : Sorted (ins x l) := by
  hammer

theorem isort_sorted (l : List Nat) : Sorted (isort l) := by
  hammer

theorem mem_merge (a : Nat) (xs ys : List Nat) : a ∈ merge xs ys ↔ a ∈ xs ∨ a ∈ ys := by
  hammer

theorem merge_sorted (xs ys : List Nat) (hx : xs.Pairwise (· ≤ ·)) (hy : ys.Pairwise (· ≤ ·)) :
    (merge xs ys).Pairwise (· ≤ ·) := by
  fun_induction merge <;> grind [mem_merge, List.pairwise_cons]

theorem merge_perm (xs ys : List Nat) : (merge xs ys).Perm (xs ++ ys) := by
  hammer

theorem exec_append (ρ : String → Int) (p q : List Instr) (s : List Int) :
    exec ρ (p ++ q) s = (exec ρ p s).bind (exec ρ q) := by
  hammer

theorem compile_correct (ρ : String → Int) (e : Expr) (s : List Int) :
    exec ρ (compile e) s = some (e.eval ρ :: s) := by
  induction e generalizing s <;> simp [compile, exec_append, exec, exec1, Expr.eval, *]

theorem eval_mkAdd (ρ : String → Int) (a b : Expr) : (mkAdd a b).eval ρ = a.eval ρ + b.eval ρ := by
  have := Expr.eval.eq_1 ρ
  have := Expr.eval.eq_1 ρ 0
  have := Expr.eval.eq_3 ρ a b
  have := mkAdd.eq_2 b
  have := mkAdd.eq_3 a b
  have := fun {a b} => mkAdd.eq_1 a b
  grind +splitImp only

theorem eval_fold (ρ : String → Int) (e : Expr) : (fold e).eval ρ = e.eval ρ := by
  hammer

theorem eval_congr (ρ σ : String → Int) (e : Expr) (h : ∀ x ∈ e.vars, ρ x = σ x) : e.eval ρ = e.eval σ := by
  hammer

theorem fibAcc_eq (n k : Nat) : fibAcc n (fib k) (fib (k + 1)) = fib (n + k) := by
  hammer

theorem fibAcc_zero (n : Nat) : fibAcc n 0 1 = fib n := by
  hammer

theorem sumTo_eq (n : Nat) : 2 * sumTo n = n * (n + 1) := by
  hammer

theorem canon_bool {t : Tm} (h : HasTy t .bool) (v : Value t) : t = .tt ∨ t = .ff := by
  hammer

theorem canon_nat {t : Tm} (h : HasTy t .nat) (v : Value t) : ∃ n, t = .num n := by
  hammer

theorem value_no_step {t t' : Tm} (v : Value t) : ¬ Step t t' := by
  hammer

theorem preservation {t t' : Tm} {τ : Ty} (h : HasTy t τ) (s : Step t t') : HasTy t' τ := by
  hammer

theorem progress {t : Tm} {τ : Ty} (h : HasTy t τ) : Value t ∨ ∃ t', Step t t' := by
  induction h with
  | num | tt | ff => left; constructor
  | plus ha hb iha ihb =>
    right
    rcases iha with va | ⟨_, s⟩
    · rcases ihb with vb | ⟨_, s⟩
      · obtain ⟨_, rfl⟩ := canon_nat ha va; obtain ⟨_, rfl⟩ := canon_nat hb vb; exact ⟨_, .plus⟩
      · exact ⟨_, .plusR va s⟩
    · exact ⟨_, .plusL s⟩
  | ite hc _ _ ih =>
    right
    rcases ih with v | ⟨_, s⟩
    · rcases canon_bool hc v with rfl | rfl
      · exact ⟨_, .iteT⟩
      · exact ⟨_, .iteF⟩
    · exact ⟨_, .iteC s⟩

theorem progress_plus {a b : Tm} (ha : HasTy a .nat) (hb : HasTy b .nat)
    (iha : Value a ∨ ∃ t', Step a t') (ihb : Value b ∨ ∃ t', Step b t') :
    Value (.plus a b) ∨ ∃ t', Step (.plus a b) t' := by
  exact progress (HasTy.plus ha hb)

theorem step_det {t a b : Tm} (h₁ : Step t a) (h₂ : Step t b) : a = b := by
  induction h₁ generalizing b <;> cases h₂ <;> grind [Value, Step]

theorem ty_unique {t : Tm} {σ τ : Ty} (h₁ : HasTy t σ) (h₂ : HasTy t τ) : σ = τ := by
  hammer

theorem Star.trans {r : α → α → Prop} {a b c : α} (h₁ : Star r a b) (h₂ : Star r b c) : Star r a c := by
  hammer

theorem safety {t t' : Tm} {τ : Ty} (h : HasTy t τ) (s : Star Step t t') : Value t' ∨ ∃ u, Step t' u := by
  induction s with
  | refl => exact progress h
  | step s _ ih => exact ih (preservation h s)

theorem infer_sound {t : Tm} {τ : Ty} (h : infer t = some τ) : HasTy t τ := by
  induction t generalizing τ <;> simp [infer, Option.bind_eq_some_iff] at h <;> grind [HasTy]

theorem infer_complete {t : Tm} {τ : Ty} (h : HasTy t τ) : infer t = some τ := by
  hammer

theorem findFrom_some (a : Array Nat) (x i j : Nat) (h : findFrom a x i = some j) : a[j]? = some x := by
  hammer

theorem bsearch_step (a : Array Nat) (x lo hi : Nat) (hs : ∀ i j, i ≤ j → j < a.size → a[i]! ≤ a[j]!)
    (hlo : lo < hi) (hhi : hi ≤ a.size) (hm : a[(lo + hi) / 2]! < x) :
    ∀ i, i < (lo + hi) / 2 + 1 → a[i]! < x := by
  hammer

theorem u64_mask (x : UInt64) : (x &&& 0xff).toNat < 256 := by
  hammer

theorem xor_swap (x y : BitVec w) : (x ^^^ y) ^^^ y = x := by
  hammer

theorem hm_count (l : List String) (m : Std.HashMap String Nat) (k : String) :
    (l.foldl (fun m x => m.insert x (m.getD x 0 + 1)) m).getD k 0 = m.getD k 0 + l.count k := by
  induction l generalizing m <;> grind

theorem withdraw_ok (bal amt r : Nat) (h : withdraw bal amt = .ok r) : r + amt = bal ∧ 0 < amt := by
  hammer

theorem ceil_div (n k : Nat) (hk : 0 < k) : n ≤ (n + k - 1) / k * k := by
  hammer

theorem amgm (a b : Int) : 2 * a * b ≤ a * a + b * b := by
  hammer

theorem fresh (l : List Nat) : ∃ n, n ∉ l := by
  have : ∀ x ∈ l, x ≤ l.sum := by induction l <;> grind
  exact ⟨l.sum + 1, by grind⟩

theorem odd_sq (n : Nat) (h : ∃ k, n = 2 * k + 1) : ∃ m, n * n = 4 * m + 1 := by
  hammer

end V
