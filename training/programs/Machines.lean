/-! A robot's plans, a register machine, and texts. Each proof has only its opening. -/

inductive Plan where | wait | go (n : Int) | mirror (p : Plan) | after (p q : Plan) | times (n : Nat) (p : Plan)
inductive Order where | move (n : Int) | turn

def Plan.shift : Plan → Int
  | .wait => 0 | .go n => n | .mirror p => -p.shift | .after p q => p.shift + q.shift | .times n p => n * p.shift
def Plan.tidy : Plan → Plan
  | .mirror (.mirror p) => p.tidy
  | .after .wait q => q.tidy
  | .after p q => .after p.tidy q.tidy
  | .times 0 _ => .wait
  | p => p
def Plan.parts : Plan → Nat | .mirror p | .times _ p => p.parts + 1 | .after p q => p.parts + q.parts + 1 | _ => 1
def Plan.orders : Plan → List Order
  | .wait => [] | .go n => [.move n] | .mirror p => .turn :: p.orders ++ [.turn] | .after p q => p.orders ++ q.orders
  | .times n p => [.move (n * p.shift)]
def obey : List Order → Int × Bool → Int × Bool
  | [], state => state
  | .move n :: rest, (x, up) => obey rest (if up then x + n else x - n, up)
  | .turn :: rest, (x, up) => obey rest (x, !up)

theorem shift_tidy (p : Plan) : p.tidy.shift = p.shift := by fun_induction Plan.tidy <;> sorry
theorem parts_tidy (p : Plan) : p.tidy.parts ≤ p.parts := by fun_induction Plan.tidy <;> sorry
theorem obey_in_turn (a b s) : obey (a ++ b) s = obey b (obey a s) := by induction a generalizing s <;> sorry
theorem obey_orders (p : Plan) (x up) : obey p.orders (x, up) = (if up then x + p.shift else x - p.shift, up) := by
  induction p generalizing x up <;> sorry
theorem few_orders (p : Plan) : p.orders.length ≤ 2 * p.parts := by induction p <;> sorry
theorem obey_elsewhere (a x d up) : (obey a (x + d, up)).1 = (obey a (x, up)).1 + d := by
  induction a generalizing x up <;> sorry

inductive Calc where | reg (r : Nat) | const (n : Nat) | sum (a b : Calc) | bind (r : Nat) (a b : Calc)

def store (regs : Nat → Nat) (r n : Nat) : Nat → Nat := fun q => if q = r then n else regs q
def Calc.value (regs : Nat → Nat) : Calc → Nat
  | .reg r => regs r | .const n => n | .sum a b => a.value regs + b.value regs
  | .bind r a b => b.value (store regs r (a.value regs))
def Calc.reads (q : Nat) : Calc → Bool
  | .reg r => r == q | .const _ => false | .sum a b => a.reads q || b.reads q
  | .bind r a b => a.reads q || r != q && b.reads q
def Calc.top : Calc → Nat | .reg r => r | .const _ => 0 | .sum a b | .bind _ a b => max a.top b.top
def Calc.prune : Calc → Calc
  | .sum a b => .sum a.prune b.prune | .bind r a b => if b.reads r then .bind r a.prune b.prune else b.prune | c => c

theorem store_twice (regs r m n) : store (store regs r m) r n = store regs r n := by funext q; sorry
theorem value_agrees (c : Calc) {f g} (h : ∀ q, c.reads q → f q = g q) : c.value f = c.value g := by
  induction c generalizing f g <;> sorry
theorem value_unread (c : Calc) {r} (h : c.reads r = false) (regs n) : c.value (store regs r n) = c.value regs := by
  apply value_agrees; sorry
theorem value_prune (c : Calc) (regs) : c.prune.value regs = c.value regs := by induction c generalizing regs <;> sorry
theorem value_rises (c : Calc) {f g} (h : ∀ q, f q ≤ g q) : c.value f ≤ c.value g := by
  induction c generalizing f g <;> sorry
theorem reads_below {c : Calc} {q} (h : c.reads q) : q ≤ c.top := by induction c <;> sorry
theorem spare_register (c : Calc) : ∃ q, c.reads q = false := by refine ⟨c.top + 1, ?_⟩; sorry

def squeeze : List Nat → List Nat
  | x :: y :: rest => if x = y then squeeze (y :: rest) else x :: squeeze (y :: rest)
  | short => short
def common : List Nat → List Nat → List Nat
  | x :: xs, y :: ys => if x < y then common xs (y :: ys) else if y < x then common (x :: xs) ys else x :: common xs ys
  | _, _ => []
def runs : List Nat → List (Nat × Nat)
  | [] => []
  | x :: xs => match runs xs with
    | (y, n) :: rest => if x = y then (y, n + 1) :: rest else (x, 1) :: (y, n) :: rest
    | [] => [(x, 1)]
def spread : List (Nat × Nat) → List Nat | [] => [] | (x, n) :: rest => List.replicate n x ++ spread rest
def pages (n : Nat) (xs : List Nat) : List (List Nat) :=
  if xs = [] then [] else xs.take (n + 1) :: pages n (xs.drop (n + 1))
termination_by xs.length
decreasing_by cases xs <;> simp_all; omega
def digits (n : Nat) (done : List Nat) : List Nat := if n < 10 then n :: done else digits (n / 10) (n % 10 :: done)

theorem mem_squeeze (x xs) : x ∈ squeeze xs ↔ x ∈ xs := by fun_induction squeeze <;> sorry
theorem squeeze_sublist (xs) : (squeeze xs).Sublist xs := by fun_induction squeeze <;> sorry
theorem squeeze_strict {xs} (h : List.Pairwise (· ≤ ·) xs) : (squeeze xs).Pairwise (· < ·) := by
  fun_induction squeeze <;> sorry
theorem common_sound {z xs ys} (h : z ∈ common xs ys) : z ∈ xs ∧ z ∈ ys := by fun_induction common <;> sorry
theorem common_complete {z xs ys} (a : List.Pairwise (· < ·) xs) (b : List.Pairwise (· < ·) ys) (h : z ∈ xs) (k : z ∈ ys) :
    z ∈ common xs ys := by
  fun_induction common <;> sorry
theorem common_ordered {xs} (ys) (a : List.Pairwise (· < ·) xs) : (common xs ys).Pairwise (· < ·) := by
  fun_induction common <;> sorry
theorem common_swaps (xs ys) : common xs ys = common ys xs := by fun_induction common xs ys <;> sorry
theorem spread_runs (xs) : spread (runs xs) = xs := by induction xs <;> sorry
theorem runs_positive (xs) : ∀ run ∈ runs xs, 0 < run.2 := by fun_induction runs <;> sorry
theorem flatten_pages (n xs) : (pages n xs).flatten = xs := by fun_induction pages <;> sorry
theorem pages_fit (n xs) : ∀ page ∈ pages n xs, page.length ≤ n + 1 := by fun_induction pages <;> sorry
theorem digits_small {n done} (h : ∀ d ∈ done, d < 10) : ∀ d ∈ digits n done, d < 10 := by fun_induction digits <;> sorry
theorem digits_onto (n a b) : digits n (a ++ b) = digits n a ++ b := by fun_induction digits n a <;> sorry
