import Std.Data.HashMap
import Std.Data.HashSet

/-! Tables: as lists of pairs, as hash maps, and known only by their laws. Each proof has only its opening. -/

abbrev Rows := List (Nat × Nat)

def look (key : Nat) : Rows → Option Nat | [] => none | (k, v) :: rest => if k = key then some v else look key rest
def drop (key : Nat) : Rows → Rows | [] => [] | (k, v) :: rest => if k = key then drop key rest else (k, v) :: drop key rest
def bump (key : Nat) : Rows → Rows
  | [] => [(key, 1)]
  | (k, v) :: rest => if k = key then (k, v + 1) :: rest else (k, v) :: bump key rest
def Distinct (rows : Rows) : Prop := (rows.map (·.1)).Nodup

theorem look_listed {k v rows} (h : look k rows = some v) : (k, v) ∈ rows := by induction rows <;> sorry
theorem look_absent {k rows} : look k rows = none ↔ k ∉ rows.map (·.1) := by induction rows <;> sorry
theorem look_of_listed {k v rows} (d : Distinct rows) (h : (k, v) ∈ rows) : look k rows = some v := by
  induction rows <;> sorry
theorem look_drop (k j rows) : look j (drop k rows) = if j = k then none else look j rows := by induction rows <;> sorry
theorem drop_sublist (k rows) : (drop k rows).Sublist rows := by induction rows <;> sorry
theorem distinct_drop {rows} (k) (d : Distinct rows) : Distinct (drop k rows) := sorry
theorem look_bump (k j rows) : (look j (bump k rows)).getD 0 = (look j rows).getD 0 + if j = k then 1 else 0 := by
  induction rows <;> sorry
theorem keys_bump (k j rows) : j ∈ (bump k rows).map (·.1) ↔ j = k ∨ j ∈ rows.map (·.1) := by induction rows <;> sorry
theorem distinct_bump {rows} (k) (d : Distinct rows) : Distinct (bump k rows) := by induction rows <;> sorry
theorem total_bumps (keys : List Nat) (rows : Rows) (j) :
    (look j rows).getD 0 ≤ (look j (keys.foldl (fun rows k => bump k rows) rows)).getD 0 := by
  induction keys generalizing rows <;> sorry

theorem gathers (items : List Nat) (seen : Std.HashSet Nat) (x) :
    x ∈ items.foldl (fun seen item => seen.insert (2 * item)) seen ↔ x ∈ seen ∨ ∃ item ∈ items, x = 2 * item := by
  induction items generalizing seen <;> sorry
theorem forgets (keys : List Nat) (table : Std.HashMap Nat Bool) (k) :
    (keys.foldl (·.erase ·) table)[k]? = if k ∈ keys then none else table[k]? := by
  induction keys generalizing table <;> sorry
theorem stays_small (rows : Rows) (table : Std.HashMap Nat Nat) :
    (rows.foldl (fun table row => table.insert row.1 row.2) table).size ≤ table.size + rows.length := by
  induction rows generalizing table <;> sorry
theorem pushes (items : List Nat) (done : Array Nat) :
    (items.foldl (fun done x => if x = 0 then done else done.push x) done).size = done.size + items.countP (· ≠ 0) := by
  induction items generalizing done <;> sorry

class Shelf (S : Type) where
  read : S → Nat → Option Bool
  blank : S
  write : S → Nat → Bool → S
  wipe : S → Nat → S
  overlay : S → S → S
  read_blank : ∀ k, read blank k = none
  read_write_same : ∀ {s k j v}, k = j → read (write s k v) j = some v
  read_write_other : ∀ {s k j v}, k ≠ j → read (write s k v) j = read s j
  read_wipe_same : ∀ {s k j}, k = j → read (wipe s k) j = none
  read_wipe_other : ∀ {s k j}, k ≠ j → read (wipe s k) j = read s j
  read_overlay : ∀ s t k, read (overlay s t) k = (read s k).or (read t k)
  same : ∀ s t, (∀ k, read s k = read t k) → s = t

namespace Shelf
variable {S : Type} [Shelf S] {s t u : S} {k j : Nat} {v w : Bool}

def Alike (s t : S) : Prop := ∀ k, read s k = read t k
def Within (s t : S) : Prop := ∀ k v, read s k = some v → read t k = some v
def Apart (s t : S) : Prop := ∀ k, read s k = none ∨ read t k = none
def Bounded (s : S) : Prop := ∃ n, ∀ k, n ≤ k → read s k = none
def ofRows : List (Nat × Bool) → S | [] => blank | (k, v) :: rest => write (ofRows rest) k v

theorem alike_iff : Alike s t ↔ s = t := by constructor <;> sorry
theorem wipe_twice : wipe (wipe s k) k = wipe s k := by apply alike_iff.mp; intro i; by_cases h : k = i <;> sorry
theorem wipe_written : wipe (write s k v) k = wipe s k := by apply alike_iff.mp; intro i; by_cases h : k = i <;> sorry
theorem wipes_commute : wipe (wipe s k) j = wipe (wipe s j) k := by apply alike_iff.mp; intro i; sorry
theorem write_known (h : read s k = some v) : write s k v = s := by apply alike_iff.mp; intro i; sorry
theorem write_overlay : write (overlay s t) k v = overlay (write s k v) t := by apply alike_iff.mp; intro i; sorry
theorem overlay_swaps (h : Apart s t) : overlay s t = overlay t s := by apply alike_iff.mp; intro i; sorry
theorem overlay_within (h : Within s t) : overlay s t = t := by apply alike_iff.mp; intro i; sorry
theorem within_both (h : Within s t) (g : Within t s) : s = t := by apply alike_iff.mp; intro i; sorry
theorem within_write (h : Within s t) : Within (write s k v) (write t k v) := by intro i x; sorry
theorem apart_write : Apart (write s k v) t ↔ read t k = none ∧ Apart s t := by constructor <;> sorry
theorem bounded_overlay (h : Bounded s) (g : Bounded t) : Bounded (overlay s t) := by
  obtain ⟨m, h⟩ := h; obtain ⟨n, g⟩ := g; refine ⟨m + n, ?_⟩; sorry
theorem bounded_write (h : Bounded s) : Bounded (write s k v) := by obtain ⟨m, h⟩ := h; sorry
theorem bounded_ofRows (rows) : Bounded (ofRows rows : S) := by induction rows <;> sorry
theorem read_ofRows {rows} (h : read (ofRows rows : S) k = some v) : (k, v) ∈ rows := by induction rows <;> sorry
end Shelf
