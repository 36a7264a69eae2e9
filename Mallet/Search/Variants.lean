module
public import Mallet.Search.Schedule
import Mallet.Search.Closers
import Mallet.Search.Provers

/-! The schedules by name: the default one, those of section 3.4 of the paper, and lists of attempts. -/

namespace Mallet.Search

def papersSchedules (breadth : Breadth) (proving : Array Move) : List (String × Array Attempt) :=
  let search (id : String) (moves : Array Move) : Attempt :=
    { id, name := "best-first search", millis := 10000, strategy := bestFirst (logicMoves ++ moves) }
  let aesop (count : Nat) : Attempt :=
    { id := "aesop-apply", name := "aesop", millis := 5000, strategy := aesopApplying count breadth.applyPriority }
  let auto : Attempt :=
    { id := "auto", name := "provers", family := .prover, millis := 10000
      strategy := prove allProvers breadth.proverPremises 5000 }
  let (applying, proving, full) := (search "aesop" (applyMoves breadth), search "aesop+auto" proving,
    search "full" (applyMoves breadth ++ proving))
  [("aesop", #[applying, aesop breadth.applyPremises]),
    ("auto", #[auto]),
    ("aesop+auto", #[proving, aesop 0]),
    ("full", #[full, aesop breadth.applyPremises]),
    ("cumul", #[full, aesop breadth.applyPremises, auto, applying, proving])]

/-- `words` are the names of schedules and of attempts. What `provers` and `induction` rule out is left out. -/
public def schedule (words : String) (breadth : Breadth) (provers induction : Bool) : Except String (Array Attempt) := do
  let proving := if provers then #[proverMove breadth] else #[]
  let attempts := defaultAttempts breadth (logicMoves ++ applyMoves breadth ++ proving ++ furtherMoves induction)
  let named := ("default", attempts) :: papersSchedules breadth proving
  let refusal (word : String) := s!"There is no schedule `{word}`. Choose from: {", ".intercalate (named.map (·.1))}. \
    Or list attempts, with spaces between them: {" ".intercalate (attempts.toList.map (·.id))}."
  let words := (words.split Char.isWhitespace).toArray.map (·.toString) |>.filter (!·.isEmpty)
  if words.isEmpty then throw (refusal "")
  let chosen ← words.flatMapM fun word =>
    (named.lookup word <|> (attempts.find? (·.id == word)).map (#[·])).elim (throw (refusal word)) pure
  return chosen.filter fun { family, .. } => (provers || family != .prover) && (induction || family != .induction)

end Mallet.Search
