module
public import Lean.LibrarySuggestions.Basic
import Lean.LibrarySuggestions.SineQuaNon
import Mallet.Engine.Client
import Mallet.Premise.Bearing
import Mallet.Premise.Definitions
import Mallet.Premise.Imports
import Mallet.Premise.Local
import Mallet.Premise.Marks
import Mallet.Premise.Plumbing
import Mallet.Limits
public import Mallet.Premise.Ranked

/-! Premise selection: the engine's ranker, with a simpler selector to fill in for it. -/

public section
namespace Mallet.Premise
open Lean Meta LibrarySuggestions

structure Selection where
  suggestions : Array Suggestion := #[]
  /-- Morphisms, equivalences and the like that a proof may name, whether or not the goal does. Best first. -/
  definitions : Array Name := #[]
  /-- Something that the user should know about the engine or the index. -/
  notice? : Option (MessageSeverity × MessageData) := none
  engineIsUp : Bool := true
  /-- More of the imports are being read. -/
  isEarly : Bool := false
  deriving Inhabited

def interleave (first second : Array Suggestion) : Array Suggestion := Id.run do
  let mut (merged, seen) := (#[], ({} : NameSet))
  for i in [:max first.size second.size] do
    for suggestion in first[i]?.toArray ++ second[i]?.toArray do
      unless seen.contains suggestion.name do
        (merged, seen) := (merged.push suggestion, seen.insert suggestion.name)
  return merged

/-- Tuned: the most modules for which Lean's own selector is asked. Its first call merges the tables of them all, which
cannot be cancelled, and takes 18 s for 3,000. -/
private def maxStockModules : Nat := 1000

/-- Premises that need no engine. The list of the file's theorems waits for no proof. -/
private def stock (goal : MVarId) (count millis : Nat) : MetaM (Array Suggestion) := do
  let own := (← localFacts).filter (·.isTheorem) |>.reverse.map fun fact => { name := fact.name, score := 0.5 }
  if millis == 0 then return own
  let (env, modules) := (← getEnv, ← importedModules)
  let imported? ← attempt? millis <| some <$> do
    if modules.size ≤ maxStockModules then
      return ← sineQuaNonSelector (depthFactor := 1.5) goal { maxSuggestions := count }
    let best := (theoremsBearing env (shownConstants env (← goalExprs goal)) modules).take (2 * count)
    let usable := best.filter fun name => isWorthKnowing env name && !isDeniedPremise env name
    return usable.map fun name => { name, score := 0.5 : Suggestion }
  return interleave own (imported?.getD #[])

private def noticeOf (progress : Progress) : Option (MessageSeverity × MessageData) :=
  let count := s!"{progress.indexed} of {progress.total} modules"
  match progress.error with
  | some error => some (.warning, m!"Mallet could index only {count}. {error}")
  | none => if progress.indexed == progress.total then none else
    some (.information, m!"Mallet is still indexing your imports, and has read {count}. \
      It will do better once that is done.")

/-- Tuned: how many more premises are asked for, to make up for the plumbing among them. -/
private def spare : Nat := 24

private def failureOf (error : Exception) : MessageData :=
  if Engine.isAnswer error then m!"Mallet's engine could not select premises, so they come from a simpler selector. \
    Run `mallet doctor`.\nReason: {error.toMessageData}"
  else m!"Mallet's engine is not available, so there are no provers, and premises come from \
    a simpler selector. To install the engine, run `lake run mallet/setup` in your project.\n\
    Reason: {error.toMessageData}"

/-- The best `count` premises that the file can name without Mallet. Waits up to `patience`
milliseconds for an unfinished index. -/
def select (goal : MVarId) (count patience : Nat) (definitions : Nat := 16) : MetaM Selection := do
  let selection : Selection ← try
      let ranking ← rank goal (count + spare) definitions patience
      let ranked := ranking.names.zipWith (fun name score => { name, score : Suggestion }) ranking.scores
      let notice? := (ranking.warning?.map fun warning => (.warning, m!"{warning}")) <|> noticeOf ranking.progress
      let suggestions ← if ranking.progress.indexed == ranking.progress.total then pure ranked
        else interleave ranked <$> stock goal count (patience / 2)
      let isEarly := ranking.progress.indexed < ranking.progress.total && ranking.progress.error.isNone
      pure { suggestions, definitions := ranking.definitions, notice?, isEarly }
    catch error =>
      pure { suggestions := ← stock goal count patience, notice? := some (.warning, failureOf error)
             engineIsUp := Engine.isAnswer error }
  let env ← getEnv
  let imports ← ownImports env
  let isUsable (name : Name) := env.contains name && imports.sees env name
  let banned := marked env .never
  let isPremise (name : Name) := isUsable name && !isPlumbing env name && !banned.contains name
  return { selection with
    suggestions := (selection.suggestions.filter (isPremise ·.name)).take count
    definitions := selection.definitions.filter isUsable }

def Selection.report (selection : Selection) : CoreM Unit :=
  selection.notice?.forM fun (severity, message) => log message severity

/-- Mallet's selector, as `suggestions` and `grind +suggestions` call it. -/
def selector : Selector := fun goal config => do
  -- The caller's filter may turn many away, so a short answer is asked for again in full.
  let ask (count : Nat) : MetaM (Selection × Array Suggestion) := do
    let selection ← select goal count (patience := 5000) (definitions := 0)
    return (selection, ← selection.suggestions.filterM (config.filter ·.name))
  let mut (selection, kept) ← ask config.maxSuggestions
  if kept.size < selection.suggestions.size && selection.notice?.isNone then
    (selection, kept) ← ask (config.maxSuggestions + 1000)
  selection.report
  return kept.take config.maxSuggestions

end Mallet.Premise
