module
public import MalletTools.Dataset.Source
import Mallet.Premise.Indexer
import Mallet.Frontend.Search
import MalletTools.Worker.Layout
import MalletTools.Worker.Proving

/-! Keeps one file elaborated, and answers questions about its goals: one JSON line in, JSON lines out. -/

namespace Mallet.Worker
open Lean Elab Meta Dataset Premise

/-- `src/mallet/api/project.py` sends these. -/
inductive Request where
  | outline
  | select (target : Target) (count : Nat)
  | prove (target : Target) (settings : Json) (filled : Array Declaration)
  /-- Ends the request before it, and has no answer of its own. -/
  | cancel
  deriving FromJson

def selectAt (token : IO.CancelToken) (site : Site) (count : Nat) : IO Premise.Selection := do
  let some first := site.goals[0]? | throw <| .userError "There is no goal here."
  first.run token fun goal => Premise.select goal count Frontend.fullPatience

def proveAt (token : IO.CancelToken) (site : Site) (config : Config) (filled : Array Declaration) : IO Json := do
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
  let mut found := #[]
  for caught in site.goals do
    match ← caught.run token (proveOne config filled) with
    | .ok one => found := found.push one
    | .error message => return answer "failed" (json% { message: $message, warning: $warning? })
  let lines ← first.run token fun _ => site.fit (found.toList.map (·.lines))
  let indent? ← first.run token fun _ => site.indent? lines
  let doubted? := found.find? (!·.lemmas.isEmpty)
  return answer (if doubted?.isSome then "conditional" else "proved") <| json% {
    script: $("\n".intercalate lines), indent: $indent?, message: $(doubted?.elim "" (·.message)), warning: $warning?,
    lemmas: $((found.flatMap (·.lemmas)).toList.eraseDups.map privateToUserName),
    assumed: $(found.flatMap (·.assumed)) }

def respond (document : Document) (token : IO.CancelToken) : Request → IO Json
  | .outline => return json% {
    module: $(document.module), sorries: $(document.sorries), holes: $(document.holes),
    unfinished: $(document.unfinished) }
  | .select target count => do
    let { suggestions, notice?, .. } ← selectAt token (← document.site target) count
    let premises := suggestions.map fun { name, score, .. } => json% { name: $name, score: $score }
    return json% { premises: $premises, warning: $(← notice?.mapM (·.2.toString)) }
  | .prove target settings filled => do
    proveAt token (← document.site target) (← IO.ofExcept (Config.ofSettings settings)) filled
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
