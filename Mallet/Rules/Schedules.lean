module
public import Mallet.Rules.PaperOptions
public import Mallet.Search.State
import Mallet.Rules.Applying
import Mallet.Rules.Arithmetic
import Mallet.Rules.Backward
import Mallet.Rules.Cases
import Mallet.Rules.Chains
import Mallet.Rules.Claims
import Mallet.Rules.Closers
import Mallet.Rules.Conditions
import Mallet.Rules.Counterexample
import Mallet.Rules.Fitting
import Mallet.Rules.Fixpoints
import Mallet.Rules.Forward
import Mallet.Rules.Habits
import Mallet.Rules.Induction
import Mallet.Rules.Lemmas
import Mallet.Rules.Logic
import Mallet.Rules.Mathematics
import Mallet.Rules.Notation
import Mallet.Rules.Operations
import Mallet.Rules.Plugging
import Mallet.Rules.Programs
import Mallet.Rules.ProjectTactics
import Mallet.Rules.Provers
import Mallet.Rules.Rewriting
import Mallet.Rules.Views

/-! All the rules, and the schedules that choose among them: the default, those of section 3.4 of the paper, and lists
of ids. -/

namespace Mallet.Rules
open Lean Search

def aesopRule (count priority : Nat) : Rule :=
  { id := "aesop-apply", name := "aesop", needs? := "aesop", usesPremises := true
    action := .finish (aesopApplying count priority) }

public def allRules (options : PaperOptions := {}) : Array Rule := #[
  safeRules, closingRules, backwardRules, #[aesopRule options.applyPremises options.applyPriority], proverRules,
  counterexampleRules, logicRules, #[sideRule, refutationRule, choiceRule], casesRules, conditionRules, applyingRules,
  rewritingRules, #[notationRule], forwardRules, fillingRules, arithmeticRules, inductionRules, lemmaRules,
  programRules, fittingRules, mathematicsRules, #[pluggingRule, habitRule, projectRule], claimRules, chainRules,
  viewRules, #[operationRule, fixpointRule]].flatten

/-- A schedule that lists ids has these too. -/
def basicIds : List String := ["intro", "obtain", "rfl", "omega", "simp", "grind", "apply"]

/-- As in Aesop, the rule's priority is a fixed chance, in percent, and cost plays no part. -/
def fixed (percent : Nat) (rule : Rule) : Rule :=
  { rule with fixedChance? := some (percent.toFloat / 100), widths := 0 }

def papersSchedules (options : PaperOptions) : List (String × Array Rule) :=
  let { proverPremises, applyPremises, proverPriority, applyPriority } := options
  -- Much as Aesop's built-in rules. They use no selected premise.
  let logic := safeRules ++ #[trivialRule, simpRule].map (fixed 90) ++
    (logicRules ++ #[sideRule, branchRule, omegaRule, libraryRule, applyLocalRule]).map (fixed 50) ++
    fillingRules.map (fixed 40)
  let applying := #[{ applyPremiseRule with action := .step (applyingPremises applyPremises) },
    { backwardRule with action := .close (backward applyPremises .default 9) },
    aesopRule applyPremises applyPriority].map (fixed applyPriority)
  let provers (source : String) (millis : Nat) :=
    fixed proverPriority (proverRule "auto" source "provers" allProvers proverPremises .own millis)
  let (proving, whole) := (#[provers "subgoals" 800], provers "whole" 5000)
  let auto := safeRules.push { whole with applies := fun shape => shape.isRoot && whole.applies shape }
  [("aesop", logic ++ applying), ("auto", auto),
    ("aesop+auto", logic ++ proving ++ #[fixed applyPriority { aesopRule 0 applyPriority with source := "plain" }]),
    ("full", logic ++ applying ++ proving), ("cumul", logic ++ applying ++ proving ++ auto)]

/-- `words` are the names of schedules, the ids of rules, and with a `-` the ids of rules to leave out. So is what
`provers` and `induction` rule out. -/
public def plan (words : String) (options : PaperOptions) (provers induction : Bool) (model : Model) : CoreM Plan := do
  let (rules, papers) := (allRules options ++ (← registeredRules), papersSchedules options)
  let (named, ids) := (("default", rules) :: papers, (rules.toList.map (·.id)).eraseDups)
  let refusal (word : String) := m!"There is no schedule `{word}`. Choose from: {", ".intercalate (named.map (·.1))}. \
    Or list rules, with spaces between them, and with `-` before those to leave out: {" ".intercalate ids}."
  let words := (words.split Char.isWhitespace).toArray.map (·.toString) |>.filter (!·.isEmpty)
  if words.isEmpty then throwError refusal ""
  let (struck, listed) := words.partition (·.startsWith "-")
  let withId (id : String) : CoreM (Array Rule) := do
    let found := (rules.push bitBlastingRule).filter (·.id == id)
    if found.isEmpty then throwError refusal id else return found
  let chosen ← (if listed.isEmpty then #["default"] else listed).flatMapM fun word =>
    (named.lookup word).getDM ((rules.filter (basicIds.contains ·.id) ++ ·) <$> withId word)
  let without ← struck.mapM fun word => do
    let id := toString (word.drop 1)
    if chosen.any (·.id == id) then return id
    discard <| withId id
    throwError "This schedule has no rule `{id}` to leave out. Its rules are: \
      {" ".intercalate (chosen.toList.map (·.id)).eraseDups}."
  let allowed := chosen.filter fun { id, family, .. } =>
    !without.contains id && (provers || family != .prover) && (induction || family != .induction)
  let isPapers := !listed.isEmpty && listed.all (papers.lookup · |>.isSome)
  return { rules := (allowed.toList.eraseDupsBy (·.label == ·.label)).toArray, model := if isPapers then {} else model }

end Mallet.Rules
