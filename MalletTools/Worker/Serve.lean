module
public import MalletTools.Dataset.Source
import Mallet.Premise.Indexer
import Mallet.Frontend.Search
import MalletTools.Worker.Commands
import MalletTools.Worker.Edit
import MalletTools.Worker.Layout
import MalletTools.Worker.Proving
import MalletTools.Worker.Repair.Mend
import MalletTools.Worker.Signatures

/-! Keeps one file elaborated, and answers questions about its goals: one JSON line in, JSON lines out. -/

namespace Mallet.Worker
open Lean Elab Meta Dataset Premise

/-- `src/mallet/api/project.py` sends these. -/
inductive Request where
  | outline
  /-- The answer says too whether `hammer` would refuse these settings. -/
  | commands (settings : Json)
  | select (target : Target) (count : Nat)
  | prove (target : Target) (settings : Json) (hints : Array String) (known : Known)
  /-- Mends the command that begins at `start`. If it `renames`, it replaces deprecated names that do no harm too. -/
  | mend (start : Position) (settings : Json) (known : Known) (renames : Bool)
  | refute (name : String) (timeout : Nat)
  /-- Gives the file another text. The answer says at once whether this worker can follow. -/
  | edit (text : String)
  /-- Ends the request before it, and has no answer of its own. -/
  | cancel
  deriving FromJson

/-- The last line that the answer depends on, unless it needs the whole file. -/
def Request.line? : Request → Option Nat
  | .select (.position line _) .. | .prove (.position line _) .. | .mend ⟨line, _⟩ .. => some line
  | _ => none

def selectAt (token : IO.CancelToken) (site : Site) (count : Nat) : IO Premise.Selection := do
  let some first := site.goals[0]? | throw <| .userError "There is no goal here."
  first.run token fun goal => Premise.select goal count Frontend.fullPatience

/-- A script that would change a declaration's type is sought once more, without the hypotheses that it would add. -/
partial def proveAt (document : Document) (token : IO.CancelToken) (site : Site) (config : Config)
    (hints : Array String) (known : Known) (retyped? : Option Retyped := none) : IO Json := do
  let some first := site.goals[0]? | return json% {
    status: "skipped", goal: "", message: "It has no goal here: it is a default for later uses, or is never reached." }
  let shown ← first.run token fun goal => do
    discard <| Frontend.planOf config
    return toString (← ppGoal goal)
  let place? := (site.call.getPos? (canonicalOnly := true)).map first.core.1.fileMap.toPosition
  let answer (status : String) (fields : Json) :=
    fields.mergeObj (json% { status: $status, goal: $shown, place: $place? })
  unless ← site.goals.allM (·.run token fun goal => do isProp (← goal.getType)) do
    return answer "skipped" (json% { message: "It stands for data, not for a proof." })
  site.goals.forM (·.run token fun _ => discard (readHints hints))
  -- The time limit is for the search, not for an index that is still being made.
  let warning? ← (← selectAt token site 1).notice?.mapM (·.2.toString)
  printLine (json% { searching: $(site.goals.size * config.timeout) })
  let mut (found, values?) := (#[], none)
  for caught in site.goals do
    let { outcome, counterexample?, partial? } ← caught.run token (proveOne config (readHints hints) known)
    values? := counterexample? <|> values?
    match outcome with
    | .ok one => found := found.push one
    | .error message =>
      if let some retyped := retyped? then return answer "failed" (json% { message: $(retyped.message) })
      -- Steps for one of several goals could not be pasted.
      let partial? ← (partial?.filter fun _ => site.goals.size == 1).mapM fun (lines, goals) => do
        let lines ← first.run token fun _ => site.fit [lines]
        return json% { script: $("\n".intercalate lines), goals: $goals }
      return answer "failed" <| json% {
        message: $message, warning: $warning?, counterexample: $values?, "partial": $partial? }
  let lines ← first.run token fun _ => site.fit (found.toList.map (·.lines))
  if let some retyped ← document.retypedBy? token site lines then
    let unwanted ← first.run token fun _ => retyped.unwanted
    if unwanted.all hints.contains then return answer "failed" (json% { message: $((retyped?.getD retyped).message) })
    return ← proveAt document token site config (hints ++ unwanted) known (retyped?.getD retyped)
  let indent? ← first.run token fun _ => site.indent? lines
  let doubted? := found.find? (!·.lemmas.isEmpty)
  return answer (if doubted?.isSome then "conditional" else "proved") <| json% {
    script: $("\n".intercalate lines), indent: $indent?, message: $(doubted?.elim "" (·.message)), warning: $warning?,
    lemmas: $((found.flatMap (·.lemmas)).toList.eraseDups.map privateToUserName),
    assumed: $(found.flatMap (·.assumed)), counterexample: $values? }

def faultIn? (document : Document) (settings : Json) : IO (Option String) := do
  let some step := document.steps[0]? | return none
  try
    let planning := Frontend.planOf (← IO.ofExcept (Config.ofSettings settings))
    planning.toIO { fileName := "", fileMap := default } { env := step.before.env } *> pure none
  catch error => return s!"The options cannot be used. {error}"

def respond (document : Document) (token : IO.CancelToken) : Request → IO Json
  | .outline => return json% {
    module: $(document.module), sorries: $(document.sorries), holes: $(document.holes),
    unfinished: $(document.unfinished) }
  | .commands settings => return json% {
    module: $(document.module), commands: $(document.commands), badOptions: $(← faultIn? document settings) }
  | .select target count => do
    let { suggestions, notice?, .. } ← selectAt token (← document.site target) count
    let premises := suggestions.map fun { name, score, .. } => json% { name: $name, score: $score }
    return json% { premises: $premises, warning: $(← notice?.mapM (·.2.toString)) }
  | .prove target settings hints known => do
    proveAt document token (← document.site target) (← IO.ofExcept (Config.ofSettings settings)) hints known
  | .mend start settings known renames => do
    Repair.mend document token start (← IO.ofExcept (Config.ofSettings settings)) known renames
  | .refute name timeout => return json% { "false": $(← document.refutes token name.toName timeout) }
  | .edit _ | .cancel => pure .null

/-- A request that is cancelled while the file is read leaves that work to the next. -/
def awaitDocument (loading : Task (Except IO.Error Document)) (cancelled : IO.Promise Unit) : IO Document := do
  let loaded? ← IO.waitAny [loading.map (sync := true) some, cancelled.result?.map (sync := true) fun _ => none]
  IO.ofExcept (loaded?.getD (.error (.userError "It was cancelled.")))

/-- A file that is still being read may never end, so an edit does not wait for it. -/
def followEdit? (loading : Task (Except IO.Error Document)) (text : String) : IO (Option Document) := do
  unless ← IO.hasFinished loading do return none
  let .ok document := loading.get | return none
  document.edit? text

/-- Ends when its input does, so it does not outlive its caller. -/
public def serve (module : Name) (source : Source) : IO Unit := do
  let mut loading ← IO.asTask (Document.load module source) .dedicated
  let mut token ← IO.CancelToken.new
  let mut cancelled ← IO.Promise.new (α := Unit)
  repeat
    let line ← (← IO.getStdin).getLine
    if line.isEmpty then IO.Process.forceExit 0
    -- To throw would hang the process: Lean would wait for the task that reads the file.
    let .ok (request : Request) := Json.parse line >>= fromJson?
      | printLine (json% { error: "Mallet's Python and Lean parts are of different versions. Build it again." })
    match request with
    | .cancel =>
      token.set
      cancelled.resolve ()
    | .edit text =>
      let edited? ← followEdit? loading text
      if let some edited := edited? then loading := .pure (.ok edited)
      printLine (json% { followed: $(edited?.isSome) })
    | _ =>
      token ← IO.CancelToken.new
      cancelled ← IO.Promise.new
      loading ← IO.mapTask (fun loaded => do (← IO.ofExcept loaded).advance request.line?) loading .dedicated
      let answering := do respond (← awaitDocument loading cancelled) token request
      discard <| IO.asTask (prio := .dedicated) do
        printLine (← try answering catch error => pure (json% { error: $(toString error) }))

end Mallet.Worker
