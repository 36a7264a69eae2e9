import Std.Data.HashMap
import Mallet

/-! Goals about regular expressions. Those with a written proof are there for the others to use. -/

inductive Re (α : Type) where
  | zero | eps | chr (a : α) | alt (r q : Re α) | cat (r q : Re α) | star (r : Re α)
  deriving DecidableEq, Hashable, Repr

namespace Re
variable {α : Type}

inductive Matches : Re α → List α → Prop
  | eps : Matches eps []
  | chr (a) : Matches (chr a) [a]
  | altL {r q s} : Matches r s → Matches (alt r q) s
  | altR {r q s} : Matches q s → Matches (alt r q) s
  | cat {r q s t} : Matches r s → Matches q t → Matches (cat r q) (s ++ t)
  | starNil {r} : Matches (star r) []
  | starApp {r s t} : Matches r s → Matches (star r) t → Matches (star r) (s ++ t)

def nullable : Re α → Bool
  | zero | chr _ => false
  | eps | star _ => true
  | alt r q => r.nullable || q.nullable
  | cat r q => r.nullable && q.nullable

def isEmpty : Re α → Bool
  | zero => true
  | eps | chr _ | star _ => false
  | alt r q => r.isEmpty && q.isEmpty
  | cat r q => r.isEmpty || q.isEmpty

def mkCat : Re α → Re α → Re α
  | zero, _ => zero
  | _, zero => zero
  | eps, q => q
  | r, eps => r
  | r, q => cat r q

def reverse : Re α → Re α
  | alt r q => alt r.reverse q.reverse
  | cat r q => cat q.reverse r.reverse
  | star r => star r.reverse
  | r => r

def letters : Re α → List α
  | zero | eps => []
  | chr a => [a]
  | alt r q | cat r q => r.letters ++ q.letters
  | star r => r.letters

def lit : List α → Re α
  | [] => eps
  | a :: w => cat (chr a) (lit w)

def Equiv (r q : Re α) : Prop := ∀ s, Matches r s ↔ Matches q s

variable [DecidableEq α]

def mkAlt (r q : Re α) : Re α :=
  if r = zero then q else if q = zero ∨ r = q then r else alt r q

def deriv (a : α) : Re α → Re α
  | zero | eps => zero
  | chr b => if a = b then eps else zero
  | alt r q => mkAlt (r.deriv a) (q.deriv a)
  | cat r q => if r.nullable then mkAlt (mkCat (r.deriv a) q) (q.deriv a) else mkCat (r.deriv a) q
  | star r => mkCat (r.deriv a) (star r)

def accepts (r : Re α) (s : List α) : Bool := (s.foldl (fun r a => deriv a r) r).nullable

/-- The length of the longest prefix that matches. -/
def longest (r : Re α) : List α → Option Nat
  | [] => if r.nullable then some 0 else none
  | a :: s => match (r.deriv a).longest s with
    | some n => some (n + 1)
    | none => if r.nullable then some 0 else none

variable [Hashable α]

abbrev Cache (α : Type) [DecidableEq α] [Hashable α] := Std.HashMap (Re α × α) (Re α)

def Cache.Ok (c : Cache α) : Prop := ∀ (r : Re α) (a : α) (q : Re α), c[(r, a)]? = some q → q = r.deriv a

def step (c : Cache α) (r : Re α) (a : α) : Re α × Cache α :=
  match c[(r, a)]? with
  | some q => (q, c)
  | none => (r.deriv a, c.insert (r, a) (r.deriv a))

def run (c : Cache α) (r : Re α) : List α → Bool × Cache α
  | [] => (r.nullable, c)
  | a :: s => let (q, c') := step c r a; run c' q s

def acceptsLoop (r : Re α) (s : Array α) : Bool := Id.run do
  let mut q := r
  for a in s do
    q := q.deriv a
  return q.nullable

end Re

namespace Re
variable {α : Type}

theorem matches_alt {r q : Re α} {s} : Matches (alt r q) s ↔ Matches r s ∨ Matches q s := by
  hammer

theorem matches_cat {r q : Re α} {s} : Matches (cat r q) s ↔ ∃ t u, s = t ++ u ∧ Matches r t ∧ Matches q u := by
  hammer

theorem matches_eps {s : List α} : Matches eps s ↔ s = [] := by
  hammer

theorem matches_chr {a : α} {s} : Matches (chr a) s ↔ s = [a] := by
  hammer

theorem not_matches_zero {s : List α} : ¬ Matches zero s := by
  hammer

theorem nullable_iff (r : Re α) : r.nullable = true ↔ Matches r [] := by
  induction r <;> simp [nullable, matches_alt, matches_cat, matches_eps, matches_chr, not_matches_zero, Matches.starNil, *]
  grind

theorem star_cons {r : Re α} {a s} (h : Matches (star r) (a :: s)) : ∃ t u, s = t ++ u ∧ Matches r (a :: t) ∧ Matches (star r) u := by
  generalize hq : star r = q, hw : a :: s = w at h
  induction h with
  | @starApp _ t u h₁ h₂ _ ih => cases t <;> grind
  | _ => grind

theorem cat_cons {r q : Re α} {a s} : Matches (cat r q) (a :: s) ↔ (Matches r [] ∧ Matches q (a :: s)) ∨ ∃ t u, s = t ++ u ∧ Matches r (a :: t) ∧ Matches q u := by
  simp only [matches_cat, List.cons_eq_append_iff]; grind

theorem mkAlt_iff [DecidableEq α] {r q : Re α} {s} : Matches (mkAlt r q) s ↔ Matches r s ∨ Matches q s := by
  hammer

theorem mkCat_iff {r q : Re α} {s} : Matches (mkCat r q) s ↔ Matches (cat r q) s := by
  fun_cases mkCat r q <;> simp [matches_cat, matches_eps, not_matches_zero] <;> grind

theorem deriv_iff [DecidableEq α] (r : Re α) (a : α) (s) : Matches (r.deriv a) s ↔ Matches r (a :: s) := by
  induction r generalizing s with
  | zero | eps => simp [deriv, not_matches_zero, matches_eps]
  | chr b => grind [deriv, not_matches_zero, matches_eps, matches_chr]
  | alt r q ihr ihq => simp [deriv, mkAlt_iff, matches_alt, *]
  | cat r q ihr ihq =>
    rw [cat_cons, ← nullable_iff, deriv]
    split <;> simp [mkAlt_iff, mkCat_iff, matches_cat, or_comm, *]
  | star r ih =>
    simp only [deriv, mkCat_iff, matches_cat, ih]
    exact ⟨fun ⟨t, u, e, h, k⟩ => e ▸ Matches.starApp h k, star_cons⟩

theorem accepts_iff [DecidableEq α] (r : Re α) (s) : r.accepts s = true ↔ Matches r s := by
  induction s generalizing r with
  | nil => exact nullable_iff r
  | cons a s ih => exact (ih _).trans (deriv_iff r a s)

theorem star_append {r : Re α} {s t} (h : Matches (star r) s) (k : Matches (star r) t) : Matches (star r) (s ++ t) := by
  hammer

theorem star_mono {r q : Re α} (hrq : ∀ s, Matches r s → Matches q s) {s} (h : Matches (star r) s) : Matches (star q) s := by
  generalize hq : star r = p at h
  induction h <;> grind [Matches.starApp, Matches.starNil]

theorem star_star (r : Re α) : Equiv (star (star r)) (star r) := by
  refine fun s => ⟨fun h => ?_, fun h => by simpa using Matches.starApp h .starNil⟩
  generalize hq : star (star r) = p at h
  induction h <;> grind [star_append, Matches.starNil]

theorem cat_assoc (r q p : Re α) : Equiv (cat (cat r q) p) (cat r (cat q p)) := by
  hammer

theorem star_flatten {r : Re α} {s} : Matches (star r) s ↔ ∃ l : List (List α), s = l.flatten ∧ ∀ t ∈ l, Matches r t := by
  constructor
  · intro h
    generalize hq : star r = p at h
    induction h with
    | starNil => exact ⟨[], by simp⟩
    | @starApp _ t _ h _ _ ih => obtain ⟨l, rfl, hl⟩ := ih hq; exact ⟨t :: l, by grind⟩
    | _ => cases hq
  · rintro ⟨l, rfl, hl⟩
    induction l <;> grind [Matches.starNil, Matches.starApp]

theorem matches_reverse {r : Re α} {s} (h : Matches r s) : Matches r.reverse s.reverse := by
  induction h with
  | starApp _ _ ih₁ ih₂ =>
    rw [List.reverse_append]; exact star_append ih₂ (by simpa using Matches.starApp ih₁ .starNil)
  | _ => grind [reverse, Matches]

theorem mem_letters {r : Re α} {s} (h : Matches r s) : ∀ a ∈ s, a ∈ r.letters := by
  induction h <;> grind [letters]

theorem isEmpty_iff (r : Re α) : r.isEmpty = false ↔ ∃ s, Matches r s := by
  induction r with
  | star r => exact ⟨fun _ => ⟨_, .starNil⟩, fun _ => rfl⟩
  | cat r q ihr ihq =>
    simp only [isEmpty, Bool.or_eq_false_iff, ihr, ihq]
    exact ⟨fun ⟨⟨_, a⟩, _, b⟩ => ⟨_, .cat a b⟩, by grind [matches_cat]⟩
  | _ => simp [isEmpty, not_matches_zero, matches_eps, matches_chr, matches_alt, exists_or, -Bool.and_eq_false_imp, Bool.and_eq_false_iff, *]

theorem lit_iff (w s : List α) : Matches (lit w) s ↔ s = w := by
  induction w generalizing s <;> simp [lit, matches_eps, matches_cat, matches_chr, *]

theorem longest_sound [DecidableEq α] {r : Re α} {s n} (h : r.longest s = some n) : n ≤ s.length ∧ Matches r (s.take n) := by
  fun_induction longest generalizing n <;> grind [nullable_iff, deriv_iff]

theorem longest_max [DecidableEq α] {r : Re α} {s t} (hp : t <+: s) (h : Matches r t) : ∃ n, r.longest s = some n ∧ t.length ≤ n := by
  induction s generalizing r t with
  | nil => simp_all [longest, nullable_iff]
  | cons a s ih =>
    rcases List.prefix_cons_iff.1 hp with rfl | ⟨u, rfl, hu⟩
    · simp only [longest]; split <;> simp [nullable_iff, h]
    · obtain ⟨n, hn, _⟩ := ih hu ((deriv_iff r a u).2 h); simp [longest, *]

theorem step_ok [DecidableEq α] [Hashable α] {c : Cache α} (h : c.Ok) (r a) : (step c r a).1 = r.deriv a ∧ (step c r a).2.Ok := by
  grind [step, Cache.Ok]

theorem run_ok [DecidableEq α] [Hashable α] {c : Cache α} (h : c.Ok) (r s) : (run c r s).1 = r.accepts s ∧ (run c r s).2.Ok := by
  induction s generalizing c r <;> grind [run, accepts, step_ok]

theorem run_empty [DecidableEq α] [Hashable α] (r : Re α) (s) : (run ∅ r s).1 = true ↔ Matches r s := by
  rw [(run_ok (by simp [Cache.Ok]) r s).1, accepts_iff]

end Re
