module
public import Mallet.Frontend.Config
public import Mallet.Frontend.Placement
public import Mallet.Frontend.Trust
public import Mallet.Search.Run

/-! What the user is told. -/

namespace Mallet.Frontend
open Lean Meta Search

/-- The moves that ran, and the rules that threw when they were asked for some. -/
def movesOf (result : Result) : Array Attempt :=
  result.state.attempts.toArray.filter fun attempt => attempt.fault?.isSome || attempt.didRun && !attempt.asks

public def traceAttempts (result : Result) : CoreM Unit := do
  for { node, rule, estimate, millis, text, edge?, children, traces, fault?, .. } in movesOf result do
    modifyTraces (· ++ traces)
    let outcome := if edge?.isNone then "fails" else if children.isEmpty then "closes" else s!"leaves {children.toList}"
    let chance := estimate.closes + (1 - estimate.closes) * estimate.opens * estimate.leads
    trace[mallet.attempt] "goal {node}, {rule.label}, {(100 * chance).toUInt64}%, {millis.toUInt64} ms, \
      {outcome}{if text.isEmpty then "" else ": "}{text}{fault?.elim .nil (m!", and throws: {·}")}"
  trace[mallet.rules] "{(toJson (talliesOf result.state.lessons)).compress}"

def describeWanted (stuck : MessageData) (statements : Array MessageData) : MessageData :=
  m!"This case is stuck:{indentD stuck}\n{if statements.size == 1 then "A lemma" else "Lemmas"} that would close it, \
    and that held in every test:{indentD (.joinSep statements.toList "\n")}"

public def describeFinding : Finding → Option MessageData
  | .notReplayed slice facts =>
    m!"The prover {slice} found a proof, but Lean's tactics could not rebuild it. \
      It used: {if facts.isEmpty then m!"no lemma" else MessageData.joinSep facts.toList ", "}."
  | .proverFailed reason => m!"A prover failed: {reason}"
  | .refuted [] => m!"The goal is false."
  | .refuted values => m!"The goal is false for {MessageData.joinSep values ", "}."
  | .wanted stuck statements _ => describeWanted stuck statements
  | .tooLarge term wasHidden =>
    m!"Computing `{term}` could end Lean, so " ++ if wasHidden
      then m!"it was tried only with variables in place of the numbers that make it large."
      else m!"nothing was tried. Use `generalize` to put a variable in place of what makes it large."
  | .replayed | .untranslated | .unproved => none

/-- The finding that matters most to the user. -/
public def chiefFinding? (findings : Array Finding) : Option Finding :=
  findings.find? (· matches .refuted _ | .tooLarge ..) <|> findings.find? (· matches .wanted ..) <|>
    findings.find? (· matches .notReplayed ..) <|> findings.find? (· matches .proverFailed _)

/-- Tuned: with these, a failure fits on a screen. -/
def maxGoalLines : Nat := 6
def maxTried : Nat := 12

/-- A goal in at most `room` lines: its hypotheses give way first. The editor has the whole of it, folded. -/
public def abridge (goal : MessageData) (room : Nat) : CoreM MessageData := do
  let lines := (← goal.toString).splitOn "\n"
  if lines.length ≤ room then return goal
  let target := lines.dropWhile (!·.startsWith "⊢")
  let shown := "\n".intercalate (target.take (room - 1)) ++ if target.length < room then "" else " …"
  let whole := if Elab.inServer.get (← getOptions) then .trace { cls := `goal } "in full" #[goal] else m!"…"
  return m!"{whole}\n{shown}"

public def refusalOfData (target : Expr) : MessageData :=
  m!"`hammer` proves propositions, but this goal asks for data of the type{indentExpr target}\n\
    It matters which value that is, so write it yourself. `hammer` can prove what it must satisfy."

public def failure (config : Config) (hints : Hints) (result : Result) (premises : Array Name) :
    CoreM MessageData := do
  let finding? ← (chiefFinding? result.findings).mapM fun
    | .wanted stuck statements holds => return .wanted (← abridge stuck maxGoalLines) statements holds
    | other => pure other
  let findings := (finding? >>= describeFinding).toList
  if finding? matches some (.refuted _) | some (.tooLarge ..) then
    let clears := finding? matches some (.refuted _) && hints.steps.any (·.head.startsWith "clear")
    let without := if clears then [m!"That is without the hypotheses excluded."] else []
    return .joinSep (m!"`hammer` found no proof." :: findings ++ without) " "
  let headline :=
    if result.ranOutOfTime then m!"`hammer` found no proof in {config.timeout} s." else m!"`hammer` found no proof."
  let names := ((movesOf result).toList.map (·.rule.name)).eraseDups
  let others := if names.length > maxTried then s!", and {names.length - maxTried} more" else ""
  let tried := if !names.isEmpty then m!"Tried: {", ".intercalate (names.take maxTried)}{others}."
    else if result.ranOutOfTime then m!"No attempt came to its end." else m!"No rule of the schedule applies."
  let best := if premises.isEmpty then [] else
    [m!"Best premises: {MessageData.joinSep ((premises.take 8).toList.map (.ofConstName ·)) ", "}."]
  let advice := m!"Check that the goal is true. Then name a lemma or definition that it needs, as in `hammer [foo]`; \
    or take a first step by hand; or allow more time, as in `hammer (timeout := {3 * config.timeout})`."
  return .joinSep ([headline, tried] ++ best ++ findings ++ [advice]) "\n"

/-- The message for a conditional proof. `result` is of the search that did without the lemmas in doubt. -/
public def conditional (script : Script) (doubts : Array Doubt) (result : Result) : MetaM MessageData := do
  let names ← doubts.toList.mapM fun doubt => return toString (← unresolveNameGlobal doubt.name)
  let refutation := ((result.findings.find? (· matches .refuted _)) >>= describeFinding).toList
  let axioms := if doubts.any (·.isAxiom) then " The option `mallet.acceptAxioms` accepts a project's axioms." else ""
  return (MessageData.joinSep · "\n") <| [
    m!"`hammer` found only a conditional proof. It uses {MessageData.joinSep (doubts.toList.map (·.describe)) "; "}:\
      {indentD script.render}"] ++ refutation ++
    [m!"To accept that, write `hammer [{", ".intercalate names}]`, or `hammer +conditional` to accept all.{axioms}"]

end Mallet.Frontend
