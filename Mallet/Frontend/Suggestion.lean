module
public import Mallet.Frontend.Config
public import Mallet.Search.Context
import Lean.Meta.Tactic.TryThis
import Mallet.Frontend.Memory
import Mallet.Frontend.Origin
import Mallet.Frontend.Report

/-! The script that is suggested for a call. After `<;>` or `all_goals`, one script must close several goals. -/

namespace Mallet.Frontend
open Lean Meta Elab Search

/-- A goal that a call has closed. -/
structure ClosedGoal where
  goal : MVarId
  state : Meta.SavedState
  runner : Runner

/-- What has been suggested at one place so far. -/
structure Place where
  position : String.Pos.Raw
  goals : Array ClosedGoal
  scripts : List (List String)
  /-- The hole in the info tree that holds the editor's code action. -/
  action : MVarId

/-- The latest places. They are in the environment, so that backtracking undoes them along with the messages. -/
initialize placesExt : EnvExtension (List Place) ← registerEnvExtension (pure []) (asyncMode := .local)

/-- More places than this are never in play in one proof. -/
def maxPlaces : Nat := 16

def combined : List (List String) → List String
  | [only] => only
  | scripts => "solve" :: scripts.flatMap (·.mapIdx fun i line => (if i == 0 then "| " else "  ") ++ line)

def ClosedGoal.accepts (closed : ClosedGoal) (millis : Nat) (scripts : List (List String)) : MetaM Bool :=
  withoutModifyingState do
    closed.state.restore
    let closes := closed.runner.closes closed.goal ("\n".intercalate (combined scripts))
    return (← withEnableInfoTree false (within? millis closes)).getD false

/-- The fewest scripts that serve the earlier goals and the new one, in an order in which each fails in time. -/
def merge (place : Place) (new : ClosedGoal) (script : List String) (millis : Nat) : MetaM (List (List String)) := do
  if ← new.accepts millis place.scripts then return place.scripts
  if ← place.goals.allM (·.accepts millis [script]) then return [script]
  if ← new.accepts millis (place.scripts ++ [script]) then return place.scripts ++ [script]
  if ← place.goals.allM (·.accepts millis (script :: place.scripts)) then return script :: place.scripts
  throwError "`hammer` proved each of these goals, but has no one script for them all. Call it on each goal in turn."

def suggestionOf (lines : List String) (column : Nat) : Tactic.TryThis.Suggestion :=
  { suggestion := ("\n".pushn ' ' column).intercalate lines, messageData? := toMessageData ("\n".intercalate lines) }

/-- Shows `lines` as the suggestion for `call`, in place of any earlier suggestion there. -/
def showSuggestion (call : Syntax) (lines : List String) (column : Nat) (action : MVarId) : MetaM Unit := do
  let position := (← getFileMap).toPosition (call.getPos?.getD 0)
  let earlier ← Core.getMessageLog
  let isOurs (message : Message) := message.pos == position && message.data.hasTag (· == `mallet.suggestion)
  let (others, trees) := ({ earlier with unreported := earlier.unreported.filter (!isOurs ·) }, ← getResetInfoTrees)
  Core.resetMessageLog
  Tactic.TryThis.addSuggestion call (suggestionOf lines column)
  let tagged := (← Core.getMessageLog).toList.map fun message =>
    { message with data := message.data ++ .tagged `mallet.suggestion .nil }
  Core.setMessageLog (tagged.foldl (·.add) others)
  let leaf? := (← getResetInfoTrees)[0]?
  modifyInfoState fun info =>
    { info with trees := if info.assignment.contains action || leaf?.isNone then trees else trees.push (.hole action)
                assignment := leaf?.elim info.assignment (info.assignment.insert action) }

def suggest (call : Syntax) (arrange : List String → CoreM (List String × Nat)) (closed : ClosedGoal)
    (script : Script) (millis : Nat) : MetaM Unit := do
  let (position, places) := (call.getPos?.getD 0, placesExt.getState (← getEnv))
  let place : Place ← match places.find? (·.position == position) with
    | none => pure { position, goals := #[closed], scripts := [script.lines], action := ← mkFreshMVarId }
    | some place =>
      pure { place with goals := place.goals.push closed, scripts := ← merge place closed script.lines millis }
  let (lines, column) ← arrange (combined place.scripts)
  showSuggestion call lines column place.action
  modifyEnv (placesExt.setState · ((place :: places.filter (·.position != position)).take maxPlaces))

/-- The script of a partial proof, to click, and its goals. -/
def describePartial (origin : Origin) (found : Partial) : MetaM MessageData := do
  let goals ← found.goals.mapM (abridge · (if found.goals.size == 1 then 6 else 3))
  let left := m!"\nThat leaves:{indentD (.joinSep goals.toList "\n")}"
  let .file call := origin | return m!"\nIt got this far:{indentD found.script.render}{left}"
  let (lines, column) ← layOut call found.script.lines
  let offered := #[{ toTryThisSuggestion := suggestionOf lines column }]
  return (← MessageData.hint "It got this far:" offered call "Begin with: ") ++ left

/-- Closes `goal` and suggests the script in place of `call`, or throws. -/
public def hammer (call : Syntax) (config : Config) (hints : Hints) (goal : MVarId) :
    TermElabM Unit := goal.withContext do
  let (start, origin) := (← IO.monoMsNow, ← originOf call)
  let closed := { goal, state := ← Meta.saveState, runner := ← Runner.here }
  match ← answer config hints goal, origin with
  | (.failed message, partial?), _ => throwError message ++ (← partial?.mapM (describePartial origin ·)).getD .nil
  | (.conditional _ _ message, _), _ => throwError message
  | (.proved script, _), .file written => suggest written (layOut written) closed script (1000 * config.timeout)
  | (.proved script, _), .string => suggest call (pure ⟨·, 0⟩) closed script (1000 * config.timeout)
  | (.proved script, _), .generated =>
    logInfo m!"A macro or a default argument called `hammer`, so there is no call here to replace. \
      The proof is:{indentD script.render}"
  trace[mallet.time] "{(← IO.monoMsNow) - start} ms"

end Mallet.Frontend
