module
public import Mallet.Search.Context
import Lean.Util.FindExpr
import Mallet.Magnitude.Survey
import Mallet.Script.Print

/-! Keeps numbers that are too large to compute from every tactic, by making variables of what they come from. -/

namespace Mallet.Search
open Lean Meta Magnitude

/-- Of a natural number, the steps keep that it is more than one. -/
def stepsHiding? (source : Expr) : MetaM (Option (Array Step)) := do
  if let some id := source.fvarId? then return some #[{ head := s!"clear_value {← printLocal id}" }]
  let isNatural := source.nat?.isSome && (source.getArg! 0).isConstOf ``Nat
  let some text ← printTerm? source (if isNatural then .plain else .typedBinders) | return none
  let name ← freshName `k
  let fact ← freshName (name.appendBefore "h")
  let floor := { head := s!"have {fact} : 1 < {text} := by decide", isOptional := true, states? := fact }
  return some <| (if isNatural && source.nat?.any (· > 2) then #[floor] else #[]).push
    { head := s!"generalize {text} = {name} at *" }

public structure Hidden where
  steps : Array Step := #[]
  /-- What the steps leave, unless some large term could not be hidden. -/
  goal? : Option MVarId
  /-- The first term that was too large. -/
  term? : Option MessageData := none

def maxHidden : Nat := 16

public def hideLargeNumbers (context : GoalContext) (goal : MVarId) : MetaM Hidden := do
  let lemmas ← context.hints.lemmas.mapM fun name => (·.type) <$> getConstVal name
  let mut (hidden, goal) := (({ goal? := none } : Hidden), goal)
  for _ in [:maxHidden] do
    let some { term, source } ← hazardOf? goal lemmas | return { hidden with goal? := goal }
    let known := (← goal.getDecl).lctx
    -- A variable that the survey made up for a binder has no name to print.
    let shown := term.replace fun part => if part.fvarId?.any (!known.contains ·) then some (mkConst `_) else none
    let term? := hidden.term? <|> some (← goal.withContext (addMessageContext m!"{shown}"))
    hidden := { hidden with term? }
    let some steps ← goal.withContext (stepsHiding? source) | break
    let some (_, next) ← context.runner.advance? goal #["\n".intercalate (steps.toList.map (·.render))] | break
    (hidden, goal) := ({ hidden with steps := hidden.steps ++ steps }, next)
  return hidden

/-- `select`, less the lemmas that would bring a large number to `goal`. -/
public def screened (goal : MVarId) (select : MetaM Premise.Selection) : MetaM (MetaM Premise.Selection) := do
  let (isHarmless, kept) := (← screenFor goal, ← IO.mkRef none)
  return do
    if let some selection ← kept.get then return selection
    let all ← select
    let selection := { all with suggestions := all.suggestions.filter (isHarmless ·.name) }
    kept.modify fun _ => some selection
    return selection

end Mallet.Search
