module

/-! The work is shared among three queues. Each covers for a way in which the model errs. -/

public section
namespace Mallet.Search

inductive Lane where
  /-- The items that try to close a goal, the worthiest first. -/
  | closing
  /-- Those that open others. -/
  | opening
  /-- All items again, in the order of the blind network, at the goals that a proof most likely passes through. The
  steps of a goal divide its share among them, so new goals cannot crowd out the slow tactics near the user's own. -/
  | likely
  deriving BEq, Inhabited

/-- A value for each lane. -/
structure Lanes (α : Type) where
  (closing opening likely : α)
  deriving BEq, Inhabited

@[inline] def Lanes.of {α : Type} (value : Lane → α) : Lanes α := ⟨value .closing, value .opening, value .likely⟩

@[inline] def Lanes.get {α : Type} (lanes : Lanes α) : Lane → α
  | .closing => lanes.closing
  | .opening => lanes.opening
  | .likely => lanes.likely

/-- Tuned: the share of the work that goes to `likely`; the share of the rest that goes to steps; and the work before
that matters. -/
private def likelyShare : Float := 0.5
private def stepShare : Float := 0.35
private def settling : Float := 100

/-- Whose turn it is, given the `work` that each has had and the `best` priority that each has now.

New goals look promising, and so do their steps. If the model overrates those even a little, the search opens goals
faster than it can try them; if it underrates them, it opens none. So whichever is ahead of its share gives way. -/
def Lane.next (work best : Lanes Float) : Lane :=
  let total := work.closing + work.opening + work.likely
  let isLast := best.closing == 0 && best.opening == 0
  if best.likely > 0 && (isLast || work.likely < likelyShare * (total - settling)) then .likely else
    let lag := (work.closing / (1.0 - stepShare) + settling) / (work.opening / stepShare + settling)
    if lag ^ 3 * best.opening > best.closing then .opening else .closing

end Mallet.Search
