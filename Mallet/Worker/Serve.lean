module
public import Mallet.Dataset.Source
import Lean.Meta.Closure
import Mallet.Premise.Indexer
import Mallet.Frontend.Run
import Mallet.Frontend.Search
import Mallet.Worker.Layout

/-! Keeps one file elaborated, and answers questions about its goals: one JSON line in, JSON lines out. -/

namespace Mallet.Worker
open Lean Elab Meta Dataset Premise

/-- `src/mallet/api/project.py` sends these. -/
inductive Request where
  | outline
  | select (target : Target) (count : Nat)
  | prove (target : Target) (settings : Json)
  /-- Ends the request before it, and has no answer of its own. -/
  | cancel
  deriving FromJson

def selectAt (token : IO.CancelToken) (site : Site) (count : Nat) : IO Premise.Selection := do
  let some first := site.goals[0]? | throw <| .userError "There is no goal here."
  first.run token fun goal => Premise.select goal count Frontend.fullPatience

/-- The script's lines, once the kernel has accepted its proof; or else what `hammer` would say. -/
def proveOne (config : Config) (goal : MVarId) : TermElabM (Except String (List String)) :=
  tryCatchRuntimeEx (handler := fun error => .error <$> error.toMessageData.toString) do
    let script ← match ← Frontend.solve config {} goal with
      | .proved script => pure script
      | .conditional _ _ message | .failed message => throwError message
    discard <| mkAuxTheorem (← goal.getType) (← instantiateMVars (.mvar goal)) (zetaDelta := true) (cache := false)
    return .ok script.lines

def proveAt (token : IO.CancelToken) (site : Site) (config : Config) : IO Json := do
  let some first := site.goals[0]? | return json% {
    status: "skipped", goal: "", message: "It has no goal here: it is a default for later uses, or is never reached." }
  let shown ← first.run token fun goal => do
    discard <| Frontend.planOf config
    return toString (← ppGoal goal)
  let answer (status : String) (fields : Json) := fields.mergeObj (json% { status: $status, goal: $shown })
  unless ← site.goals.allM (·.run token fun goal => do isProp (← goal.getType)) do
    return answer "skipped" (json% { message: "It stands for data, not for a proof." })
  -- The time limit is for the search, not for an index that is still being made.
  let warning? ← (← selectAt token site 1).notice?.mapM (·.2.toString)
  printLine (json% { searching: $(site.goals.size * config.timeout) })
  let mut scripts := []
  for caught in site.goals do
    match ← caught.run token (proveOne config) with
    | .ok lines => scripts := scripts ++ [lines]
    | .error message => return answer "failed" (json% { message: $message, warning: $warning? })
  let lines ← first.run token fun _ => site.fit scripts
  let indent? ← first.run token fun _ => site.indent? lines
  return answer "proved" (json% { script: $("\n".intercalate lines), indent: $indent?, warning: $warning? })

def respond (document : Document) (token : IO.CancelToken) : Request → IO Json
  | .outline => return json% {
    module: $(document.module), sorries: $(document.sorries), holes: $(document.holes), unfinished: $(document.unfinished) }
  | .select target count => do
    let { suggestions, notice?, .. } ← selectAt token (← document.site target) count
    let premises := suggestions.map fun { name, score, .. } => json% { name: $name, score: $score }
    return json% { premises: $premises, warning: $(← notice?.mapM (·.2.toString)) }
  | .prove target settings => do proveAt token (← document.site target) (← IO.ofExcept (Config.ofSettings settings))
  | .cancel => pure .null

/-- Ends when its input does, so it does not outlive its caller. -/
public def serve (module : Name) (source : Source) : IO Unit := do
  let loading ← IO.asTask (Document.load module source) .dedicated
  let mut token ← IO.CancelToken.new
  repeat
    let line ← (← IO.getStdin).getLine
    if line.isEmpty then IO.Process.forceExit 0
    let request : Request ← IO.ofExcept (Json.parse line >>= fromJson?)
    if request matches .cancel then
      token.set
      continue
    token ← IO.CancelToken.new
    let answering := do respond (← IO.ofExcept (← IO.wait loading)) token request
    discard <| IO.asTask (prio := .dedicated) do
      printLine (← try answering catch error => pure (json% { error: $(toString error) }))

end Mallet.Worker
