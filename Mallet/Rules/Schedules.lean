module
public import Mallet.Rules.PaperOptions
public import Mallet.Search.State
import Mallet.Rules.Applying
import Mallet.Rules.Arithmetic
import Mallet.Rules.Backward
import Mallet.Rules.Cases
import Mallet.Rules.Closers
import Mallet.Rules.Counterexample
import Mallet.Rules.Fitting
import Mallet.Rules.Forward
import Mallet.Rules.Induction
import Mallet.Rules.Lemmas
import Mallet.Rules.Logic
import Mallet.Rules.Mathematics
import Mallet.Rules.Notation
import Mallet.Rules.Plugging
import Mallet.Rules.Programs
import Mallet.Rules.ProjectTactics
import Mallet.Rules.Provers
import Mallet.Rules.Rewriting

/-! All the rules, and the schedules that choose among them: the default, those of section 3.4 of the paper, and lists
of ids. -/

namespace Mallet.Rules
open Search

def aesopRule (count priority : Nat) : Rule :=
  { id := "aesop-apply", name := "aesop", usesPremises := true, prior := fun _ => 0.025, millis := 500, budget := 700
    action := .finish (aesopApplying count priority) }

/-- A schedule that lists ids has these too. -/
def basicRules : Array Rule := safeRules ++ closingRules ++ backwardRules.take 1

public def allRules (options : PaperOptions := {}) : Array Rule := #[
  basicRules, backwardRules.drop 1, furtherClosingRules, #[aesopRule options.applyPremises options.applyPriority],
  proverRules, counterexampleRules, logicRules, #[refutationRule], casesRules, applyingRules, rewritingRules,
  #[notationRule], forwardRules, arithmeticRules, inductionRules, lemmaRules, programRules, fittingRules,
  mathematicsRules, #[pluggingRule, projectRule]].flatten

/-- As in Aesop, the rule's priority is a fixed chance, in percent, and cost plays no part. -/
def fixed (percent : Nat) (rule : Rule) : Rule :=
  { rule with prior := fun shape => if rule.prior shape > 0 then percent.toFloat / 100 else 0, millis := 10 }

def papersSchedules (options : PaperOptions) : List (String × Array Rule) :=
  let { proverPremises, applyPremises, proverPriority, applyPriority } := options
  -- Much as Aesop's built-in rules. They use no selected premise.
  let logic := safeRules ++ #[trivialRule, simpRule].map (fixed 90) ++ #[fixed 70 simplifyRule] ++
    (logicRules ++ #[branchRule, omegaRule, libraryRule, applyLocalRule]).map (fixed 50) ++
    (forwardRules.filter (·.fillsHoles)).map (fixed 40)
  let applying := #[{ applyPremiseRule with action := .step (applyingPremises applyPremises) },
    { backwardRules[0]! with action := .close (backward applyPremises .default 9) },
    aesopRule applyPremises applyPriority].map (fixed applyPriority)
  let provers (id : String) (millis : Nat) := proverRule id "provers" allProvers proverPremises millis .own fun _ => 1
  let proving := #[fixed proverPriority (provers "auto-subgoals" 800)]
  let whole := provers "auto" 5000
  let auto := safeRules.push <| fixed proverPriority
    { whole with prior := fun shape => if shape.path.isEmpty then whole.prior shape else 0 }
  [("aesop", logic ++ applying), ("auto", auto),
    ("aesop+auto", logic ++ proving ++ #[fixed applyPriority { aesopRule 0 applyPriority with id := "aesop-plain" }]),
    ("full", logic ++ applying ++ proving), ("cumul", logic ++ applying ++ proving ++ auto)]

/-- `words` are the names of schedules and the ids of rules. What `provers` and `induction` rule out is left out. -/
public def plan (words : String) (options : PaperOptions) (provers induction : Bool) (priorities : Priorities) :
    Except String Plan := do
  let (rules, papers) := (allRules options, papersSchedules options)
  let named := ("default", rules) :: papers
  let refusal (word : String) := s!"There is no schedule `{word}`. Choose from: {", ".intercalate (named.map (·.1))}. \
    Or list rules, with spaces between them: {" ".intercalate (rules.toList.map (·.id))}."
  let words := (words.split Char.isWhitespace).toArray.map (·.toString) |>.filter (!·.isEmpty)
  if words.isEmpty then throw (refusal "")
  let chosen ← words.flatMapM fun word =>
    let rule? := (rules.push bitBlastingRule).find? (·.id == word)
    (named.lookup word <|> rule?.map (basicRules.push ·)).elim (throw (refusal word)) pure
  let allowed :=
    chosen.filter fun { family, .. } => (provers || family != .prover) && (induction || family != .induction)
  return { rules := (allowed.toList.eraseDupsBy (·.id == ·.id)).toArray
           priorities := if words.all (papers.lookup · |>.isSome) then {} else priorities }

end Mallet.Rules
