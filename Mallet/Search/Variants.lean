module
public import Mallet.Search.Schedule
import Mallet.Search.Closers
import Mallet.Search.Provers

/-! The schedules by name: the default one, and those of section 3.4 of the paper. -/

namespace Mallet.Search

/-- Each schedule is without what `provers` and `induction` rule out. -/
public def schedules (breadth : Breadth) (provers induction : Bool) : List (String × Array Attempt) :=
  let proving := if provers then #[proverMove breadth] else #[]
  let search (moves : Array Move) : Attempt :=
    { name := "best-first search", millis := 10000, strategy := bestFirst (logicMoves ++ moves) }
  let aesop (count : Nat) : Attempt :=
    { name := "aesop", millis := 5000, strategy := aesopApplying count breadth.applyPriority }
  let auto : Attempt :=
    { name := "provers", family := .prover, millis := 10000, strategy := prove allProvers breadth.proverPremises 5000 }
  let applying := applyMoves breadth
  let all := [
    ("default", defaultSchedule breadth (logicMoves ++ applying ++ proving ++ furtherMoves induction)),
    ("aesop", #[search applying, aesop breadth.applyPremises]),
    ("auto", #[auto]),
    ("aesop+auto", #[search proving, aesop 0]),
    ("full", #[search (applying ++ proving), aesop breadth.applyPremises]),
    ("cumul", #[search (applying ++ proving), aesop breadth.applyPremises, auto, search applying, search proving])]
  all.map fun (name, attempts) => (name, attempts.filter fun { family, .. } =>
    (provers || family != .prover) && (induction || family != .induction))

end Mallet.Search
