module
public import Lean.Elab.Tactic.Basic
public import Mallet.Limits
public import Mallet.Script.Layout
import Lean.Elab.SyntheticMVars
import Mallet.Compat.Patterns
import Mallet.Magnitude.Coefficients
import Mallet.Magnitude.Survey

/-! Runs scripts from their text, so that what is tried is exactly what would be pasted. -/

public section
namespace Mallet
open Lean Meta Elab

def parseScript (text : String) : CoreM Syntax := do
  ofExcept <| Parser.runParserCategory (← getEnv) `tactic s!"(\n{text})"

/-- Whether the file imports the syntax of this tactic. -/
def canParse (text : String) : CoreM Bool :=
  return (Parser.runParserCategory (← getEnv) `tactic text).isOk

/-- The elaborator's surroundings at the call: the declaration's name, its universes, its section. -/
structure Runner where
  context : Term.Context
  levelNames : List Name
  /-- It may run a text in a quicker spelling that means the same. The last check of a script never does. -/
  hurries : Bool := false

def Runner.here : TermElabM Runner :=
  return { context := { ← read with tacSnap? := none, errToSorry := false }, levelNames := ← Term.getLevelNames }

/-- Undoes `action` unless it gives something. An error counts as nothing. -/
def orUndo {α : Type} (action : MetaM (Option α)) : MetaM (Option α) := do
  let saved ← saveState
  let (result, _) ← tryFinally' (Option.join <$> quietly? action) fun outcome =>
    unless outcome.join.isSome do saved.restore
  return result

private def refuseStalling (tactic : Syntax) : Tactic.TacticM Unit := do
  if (tactic.find? (·.isOfKind ``Parser.Tactic.omega)).isSome then
    if ← (← Tactic.getUnsolvedGoals).anyM (Magnitude.stallsOmega ·) then throwError "`omega` could not be stopped here"

/-- Runs the tactics in the brackets. One of them may bring in a number that the next must not compute. -/
private def runInTurn (bracketed : Syntax) : Tactic.TacticM Unit := do
  let tactics := bracketed[1][0][0].getSepArgs
  if tactics.size < 2 then return ← refuseStalling bracketed *> Tactic.evalTactic bracketed
  for (tactic, index) in tactics.zipIdx do
    let onlyStates := ["have", "generalize", "clear", "clear_value"].contains (tactic.getHead?.getD .missing).getAtomVal
    unless index == 0 || onlyStates do
      for goal in ← Tactic.getUnsolvedGoals do
        if (← Magnitude.hazardOf? goal).isSome then throwError "the goal has a number that is too large to compute"
    refuseStalling tactic
    Tactic.evalTactic tactic

private def namesTheorem (name : Ident) : CoreM Bool := do
  let [(constant, [])] ← resolveGlobalName name.getId | return false
  return ((← getEnv).findAsync? constant).any (·.kind matches .thm | .axiom)

/-- The goals that `text` leaves of `goals`. Throws if it fails. The log then holds just its messages. -/
def Runner.run (runner : Runner) (goals : List MVarId) (text : String) : MetaM (List MVarId) := do
  let first :: _ := goals | return []
  let tactic ← parseScript text
  let tactic ← if runner.hurries && text.contains "grind" then Compat.withFirstPatterns namesTheorem tactic
    else pure tactic
  Core.resetMessageLog
  let run := first.withContext do
    let left ← Tactic.run first (Tactic.setGoals goals *> Tactic.withoutRecover (runInTurn tactic))
    Term.synthesizeSyntheticMVarsNoPostponing
    return left
  let left ← run.run' runner.context { levelNames := runner.levelNames }
  if (← Core.getMessageLog).hasErrors then throwError "the script logged an error"
  return left

/-- The goals that `text` leaves, or `none`, with nothing changed, if it fails. -/
def Runner.run? (runner : Runner) (goal : MVarId) (text : String) : MetaM (Option (List MVarId)) :=
  orUndo (some <$> runner.run [goal] text)

def Runner.closes (runner : Runner) (goal : MVarId) (text : String) : MetaM Bool :=
  Option.isSome <$> orUndo do return (← runner.run? goal text).filter (·.isEmpty)

/-- Runs the first of `candidates` that leaves just one goal. -/
def Runner.advance? (runner : Runner) (goal : MVarId) (candidates : Array String) : MetaM (Option (String × MVarId)) :=
  candidates.findSomeM? fun text => orUndo do
    let some [next] ← runner.run? goal text | return none
    return (text, next)

end Mallet
