import Mallet.Script.Spellings

/-! How scripts are written. -/

open Mallet

def leaf (text tag : String) (names : List String := []) : Script :=
  { steps := #[{ head := text }], entry := { tag, binders := names.toArray.map ({ name := · }) } }

def after (head : String) (layout : Layout) (branches : Array Script) : Script :=
  { steps := #[{ head, layout, isOptional := layout == .lemma }], branches }

def shown (script : Script) : List String := script.withoutUnusedNames.lines

#guard shown (after "induction l" .alternatives #[leaf "simp" "nil", leaf "simp" "cons" ["x", "xs", "ih"]]) ==
  ["induction l <;> simp"]

#guard shown (after "induction l" .alternatives #[leaf "rfl" "nil", leaf "exact ih.symm" "cons" ["x", "xs", "ih"]]) ==
  ["induction l with", "| nil => rfl", "| cons x xs ih => exact ih.symm"]

#guard shown (after "cases c" .alternatives #[leaf "rfl" "a", leaf "simp" "b", leaf "rfl" "c", leaf "rfl" "d"]) ==
  ["cases c with", "| b => simp", "| _ => rfl"]

#guard shown (after "cases h" .cases #[leaf "rfl" "base" ["n"], leaf "exact k" "step" ["n", "k"]]) ==
  ["cases h", "case base => rfl", "case step k => exact k"]

-- The other goals of a shared step are not its own, so `<;>` would miss them.
#guard shown (after "exact h" .shared #[leaf "rfl" "", leaf "rfl" ""]) == ["exact h", "· rfl", "· rfl"]

def withLemma : Script := after "have key : a = b" .lemma #[leaf "omega" "", leaf "simp [key]" ""]

#guard shown withLemma == ["have key : a = b := by omega", "simp [key]"]
#guard shown (withLemma.keep #[]) == ["simp [key]"]

-- Renaming leaves fields alone, and moves a name that the script binds out of the way.
#guard ((leaf "exact fun y => f x y.x" "").rename [("x", "y")]).lines == ["exact fun x => f y x.x"]

def best (script : Script) : List String := (script.spellings.map (·.lines)).headD []

#guard best (after "cases t" .alternatives
    #[leaf "rfl" "leaf" ["n"], leaf "exact f r" "node" ["l", "r", "n"], leaf "rfl" "stub"]) ==
  ["cases t with", "| leaf | stub => rfl", "| node _ r => exact f r"]

#guard best (after "have k := h a ?_" .holes #[leaf "simp [k]" "", leaf "omega" ""]) ==
  ["have k := h a (by omega)", "simp [k]"]

def rewriting (rule tail : String) (rest : Script) : Script :=
  { steps := #[{ head := "rw", citations := #[{ text := rule, name := .anonymous }], tail }], branches := #[rest] }

#guard best (rewriting "a" "" (rewriting "← b" "" (rewriting "c" "at h" (leaf "exact h" "")))) ==
  ["rw [a, ← b]", "rw [c] at h", "exact h"]

def linked (isFirst : Bool) (proved left : String) (rest : Script) : Script :=
  { steps := #[{ head := "refine h.trans ?_", link? := some { isFirst, proved, left } }], branches := #[rest] }

#guard best (linked true "_ ≤ b := h" "_ ≤ d" (linked false "_ ≤ d := k" "_ ≤ c" (leaf "omega" ""))) ==
  ["calc", "  _ ≤ b := h", "  _ ≤ c := by omega", "  _ ≤ d := k"]
#guard best (linked true "_ ≤ b := h" "_ ≤ d" (leaf "omega" "")) == ["refine h.trans ?_", "omega"]

def longList : String := ", ".intercalate ((List.range 12).map (s!"some_lemma (x + {·})"))

-- A long line is broken between the entries of its list, but never where columns have a meaning.
#guard (shown (leaf s!"simp [{longList}]" "")).all fun line =>
  line.length ≤ 96 && (line.endsWith "," || line.endsWith "]")
#guard (shown (leaf s!"exact f (by simp [{longList}])" "")).length == 1
