module
public import MalletTools.Bench.Goal
public import Mallet.Search.Lessons
public import Mallet.Frontend.Config
import Lean.AddDecl
import Lean.Util.ReplaceLevel
import Mallet.Frontend.Memory
import Mallet.Frontend.Report
import Mallet.Frontend.Run
import Mallet.Script.Minimise
import Mallet.Premise.Options
import MalletTools.Bench.Landmarks
import MalletTools.Bench.Log

/-! One contender on one goal, where the theorem stood. Mallet is not imported there, so a script replays as pasted. -/

namespace Mallet.Bench
open Lean Elab Meta Dataset Search

/-- As in `src/mallet/bench/contenders.py`. Without a tactic, it is `hammer`. -/
public structure Contender where
  label : String
  tactic : Option String
  selector : String
  /-- The fields of `Config` that differ from their defaults. -/
  settings : Json
  seed : Option Nat
  /-- If there is one, the search is for training, and strays from the model's order by this seed. -/
  practice : Option Nat
  /-- In practice: the goal is one from the middle of the proof, and this says which. -/
  midway : Option Nat
  searches : Bool
  learns : Bool
  deriving FromJson

public def Contender.config (contender : Contender) (seconds : Nat) : Except String Config :=
  return { ← Config.ofSettings contender.settings with timeout := seconds }

/-- Picks the premises from the goal, if the selector is a ground truth. -/
public def Contender.truth? (contender : Contender) : Option (Goal → Array Name) :=
  [("truth", Goal.premises), ("naive-truth", Goal.naivePremises)].lookup contender.selector

public def Contender.options (contender : Contender) (options : Options) : Options :=
  let options := mallet.deterministic.set (Premise.mallet.model.set options contender.selector) contender.seed.isSome
  -- A theorem may rest on its library's axioms, as its real proof may.
  Frontend.mallet.acceptAxioms.set (mallet.seed.set options (contender.seed.getD 0)) true

public structure Verdict where
  /-- `proved`, or the cause of failure. -/
  outcome : String
  millis : Nat := 0
  script : Option String := none
  replayMillis : Option Nat := none
  detail : String := ""
  rules : Std.TreeMap String Tally := {}
  /-- Of a search for training. -/
  log : Option Json := none
  deriving ToJson

/-- Runs `action` just before the command, and keeps nothing that it does. -/
public def before {α : Type} (elaborated : Elaborated) (action : TermElabM α) : IO α := do
  let inScope := withoutExporting <| withOptions (Elab.async.set · false) <| Term.withDeclName `trial action
  let state := { elaborated.before with messages := {}, infoState := { enabled := false } }
  -- `hammer` reads the proofs in the file's text, so that ends before the real one.
  let above := String.Pos.Raw.extract elaborated.context.fileMap.source 0 elaborated.context.cmdPos
  let context := { elaborated.context with fileMap := above.toFileMap, ref := .missing }
  match ← (Command.liftTermElabM inScope context (← IO.mkRef state)).toBaseIO with
  | .ok value => return value
  | .error error => throw <| .userError (← error.toMessageData.toString)

def checkByKernel (goal : Goal) (start : Environment) (proof : Expr) : MetaM Unit := do
  let value := (← instantiateMVars proof).replaceLevel fun level => if level.isMVar then some .zero else none
  let env ← getEnv
  for name in constantsIn start env value do
    let isNewAxiom := !start.contains name && (env.findAsync? name).any (·.kind == .axiom)
    if isNewAxiom || [``sorryAx, `Lean.ofReduceBool, `Lean.ofReduceNat].contains name then
      throwError "the proof rests on `{privateToUserName name}`"
  addDecl <| .thmDecl { name := mkPrivateName env `trial, levelParams := goal.levels, type := goal.statement, value }

/-- The first script of a `Try this`. Lean indents its further lines, and `try?` adds its time. -/
def suggestionIn (message : String) : Option String := do
  guard (message.startsWith "Try th")
  let text := ((← (message.splitOn "[apply] ")[1]?).trimAscii.toString).replace "\n  " "\n"
  let parts := text.splitOn " ("
  let last := parts.getLastD ""
  return if parts.length > 1 && last.front.isDigit && last.endsWith "s)" then " (".intercalate parts.dropLast else text

/-- Runs a tactic, and lets the kernel decide. The verdict's script is what the tactic suggested. -/
def certify (elaborated : Elaborated) (goal : Goal) (millis : Nat) (tactic : String) : IO Verdict :=
  before elaborated <| Term.withLevelNames goal.levels do
    let (runner, env, start) := (← Runner.here, ← getEnv, ← IO.monoMsNow)
    let (root, main) ← goal.start
    let run : MetaM Verdict := do
      discard <| parseScript tactic
      unless ← runner.closes main tactic do return { outcome := "no proof" }
      let messages ← (← Core.getMessageLog).toList.mapM (·.data.toString)
      checkByKernel goal env root
      return { outcome := "proved", script := messages.findSome? suggestionIn }
    -- `try?` is measured as a peer, so it must not call Mallet.
    let run := withOptions (Frontend.mallet.tryFallback.set · false) run
    let verdict? ← within? millis <| tryCatchRuntimeEx run fun error =>
      return { outcome := "no proof", detail := ← error.toMessageData.toString }
    let spent := (← IO.monoMsNow) - start
    return { (verdict?.filter fun _ => spent ≤ millis).getD { outcome := "time" } with millis := spent }

/-- After appendix D.5 of the paper: the furthest that any attempt got. -/
def causeOf (result : Result) : String :=
  match Frontend.chiefFinding? result.findings with
  | some (.notReplayed ..) => "replay"
  | some (.refuted _) => "no proof"
  | some (.proverFailed _) => "crash"
  | _ =>
    if !result.findings.isEmpty && result.findings.all (· matches .untranslated) then "translation"
    else if result.ranOutOfTime then "time" else "no proof"

def hammer (elaborated : Elaborated) (goal : Goal) (config : Config) (contender : Contender) : IO Verdict := do
  let practice? ← contender.practice.mapM fun seed => return {
    seed := hash (seed, goal.statement), landmarks := ← landmarksOf elaborated, wantsScript := contender.learns
    searches := contender.searches }
  before elaborated <| Term.withLevelNames goal.levels <| withOptions contender.options do
    let (start, env, (_, main)) := (← IO.monoMsNow, ← getEnv, ← goal.start)
    let (answer, result, _) ← Frontend.investigate config {} main (contender.truth?.map (· goal)) practice?
    let verdict : Verdict := {
      outcome := "proved", millis := (← IO.monoMsNow) - start, rules := talliesOf result.state.lessons
      log := practice?.map fun _ => logOf result.state }
    if let .proved script := answer then
      if contender.learns then main.withContext (Frontend.remember main env script)
      return { verdict with script := script.render }
    if let .conditional _ _ message := answer then
      return { verdict with outcome := "no proof", detail := ← message.toString }
    if practice?.isSome && result.state.graph.nodes[0]?.any (·.provedBy?.isSome) then return verdict
    let detail ← (Frontend.chiefFinding? result.findings >>= Frontend.describeFinding).elim (pure "") (·.toString)
    return { verdict with outcome := causeOf result, detail }

public def trial (elaborated : Elaborated) (goal : Goal) (seconds : Nat) (contender : Contender) : IO Verdict := do
  let limit := 1000 * seconds
  let found ← match contender.tactic with
    | some tactic => certify elaborated goal limit tactic
    | none => hammer elaborated goal (← IO.ofExcept (contender.config seconds)) contender
  unless found.outcome == "proved" && contender.practice.isNone do return found
  let some script := found.script | return { found with script := contender.tactic, replayMillis := found.millis }
  let replay ← certify elaborated goal limit script
  unless replay.outcome == "proved" do return { found with outcome := "replay", detail := replay.detail }
  let isLate := found.millis > limit && contender.seed.isNone
  return { found with outcome := if isLate then "time" else "proved", replayMillis := replay.millis }

end Mallet.Bench
