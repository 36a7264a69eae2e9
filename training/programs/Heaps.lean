/-! Skew heaps and search trees. -/

inductive Bin where | tip | fork (l : Bin) (key : Nat) (r : Bin)

namespace Bin
def count : Bin → Nat | tip => 0 | fork l _ r => l.count + 1 + r.count
def tips : Bin → Nat | tip => 1 | fork l _ r => l.tips + r.tips
def depth : Bin → Nat | tip => 0 | fork l _ r => max l.depth r.depth + 1
def keys : Bin → List Nat | tip => [] | fork l k r => l.keys ++ k :: r.keys
def keysOnto : Bin → List Nat → List Nat | tip, acc => acc | fork l k r, acc => l.keysOnto (k :: r.keysOnto acc)
def flip : Bin → Bin | tip => tip | fork l k r => fork r.flip k l.flip
def Every (p : Nat → Prop) : Bin → Prop | tip => True | fork l k r => l.Every p ∧ p k ∧ r.Every p
def put (x : Nat) : Bin → Bin
  | tip => fork tip x tip
  | fork l k r => if x < k then fork (l.put x) k r else if k < x then fork l k (r.put x) else fork l k r
def has (x : Nat) : Bin → Bool | tip => false | fork l k r => if x < k then l.has x else x == k || r.has x
def turn : Bin → Bin | fork (fork a x b) y c => fork a x (fork b y c) | t => t
def least? : Bin → Option Nat | tip => none | fork l k _ => l.least?.or (some k)
def meld : Bin → Bin → Bin
  | tip, t | t, tip => t
  | fork a x b, fork c y d =>
    if x ≤ y then fork (meld b (fork c y d)) x a else fork (meld (fork a x b) d) y c

inductive Search : Bin → Prop
  | tip : Search tip
  | fork {l k r} : Search l → Search r → l.Every (· < k) → r.Every (k < ·) → Search (fork l k r)

theorem tips_eq (t : Bin) : t.tips = t.count + 1 := sorry
theorem tips_le (t : Bin) : t.tips ≤ 2 ^ t.depth := sorry
theorem depth_le (t : Bin) : t.depth ≤ t.count := sorry
theorem keysOnto_nil (t : Bin) : t.keysOnto [] = t.keys := sorry
theorem keys_flip (t : Bin) : t.flip.keys = t.keys.reverse := sorry
theorem every_iff (p) (t : Bin) : t.Every p ↔ ∀ k ∈ t.keys, p k := sorry
theorem mem_put (t : Bin) (x y) : y ∈ (t.put x).keys ↔ y = x ∨ y ∈ t.keys := sorry
theorem every_put {p x} {t : Bin} (h : t.Every p) (k : p x) : (t.put x).Every p := sorry
theorem search_put {t : Bin} (h : t.Search) (x) : (t.put x).Search := sorry
theorem has_iff {t : Bin} (h : t.Search) (x) : t.has x ↔ x ∈ t.keys := sorry
theorem keys_turn (t : Bin) : t.turn.keys = t.keys := sorry
theorem search_turn {t : Bin} (h : t.Search) : t.turn.Search := sorry
theorem least?_eq (t : Bin) : t.least? = t.keys.head? := sorry
theorem keys_increase {t : Bin} (h : t.Search) : t.keys.Pairwise (· < ·) := sorry
theorem count_meld (s t : Bin) : (s.meld t).count = s.count + t.count := sorry
theorem every_meld {p} {s t : Bin} (h : s.Every p) (k : t.Every p) : (s.meld t).Every p := sorry
theorem put_put (t : Bin) (x) : (t.put x).put x = t.put x := sorry
end Bin
