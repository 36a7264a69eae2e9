module
public import Mallet.Frontend.Config
public import Mallet.Frontend.Trust
public import Mallet.Search.Run

/-! What the user is told. -/

namespace Mallet.Frontend
open Lean Meta Search

/-- Puts brackets around `lines`, and keeps them aligned. -/
public def enclose (opening closing : String) (lines : List String) : List String :=
  lines.mapIdx fun i line =>
    (if i == 0 then opening else "".pushn ' ' opening.length) ++ line ++ if i + 1 == lines.length then closing else ""

/-- The script as it must stand in the source. Several steps get brackets where `<;>` or `;` would take just one. -/
public def layOut (call : Syntax) (lines : List String) : CoreM (List String × Nat) := do
  let map ← getFileMap
  let some range := call.getRange? | return (lines, 0)
  let before := (String.Pos.Raw.extract map.source 0 range.start).trimAsciiEnd
  let rest := ((String.Pos.Raw.extract map.source range.stop map.source.rawEndPos).takeWhile (· != '\n')).trimAscii
  let column := (map.toPosition range.start).column
  let isChained := before.endsWith "<;>" || before.endsWith ";" || rest.startsWith "<;>" || rest.startsWith ";"
  let needsBrackets := isChained && (lines.length > 1 || lines.any (·.contains "<;>"))
  return (if needsBrackets then enclose "(" ")" lines else lines, column)

public def traceAttempts (result : Result) : CoreM Unit := do
  for ({ node, estimate, millis, text, edge?, children, traces, .. }, _) in result.attempts do
    modifyTraces (· ++ traces)
    let outcome := if edge?.isNone then "fails" else if children.isEmpty then "closes" else s!"leaves {children.toList}"
    trace[mallet.attempt] "goal {node}, {estimate.rule}, {(100 * estimate.chance).toUInt64}%, {millis.toUInt64} ms, \
      {outcome}{if text.isEmpty then "" else ": "}{text}"

public def describeFinding : Finding → Option MessageData
  | .notReplayed slice facts =>
    m!"The prover {slice} found a proof, but Lean's tactics could not rebuild it. \
      It used: {if facts.isEmpty then m!"no lemma" else MessageData.joinSep facts.toList ", "}."
  | .proverFailed reason => m!"A prover failed: {reason}"
  | .refuted [] => m!"The goal is false."
  | .refuted values => m!"The goal is false for {MessageData.joinSep values ", "}."
  | .wanted stuck statement =>
    m!"This case is stuck:{indentD stuck}\nA lemma that would close it, and that held in every test:{indentD statement}"
  | .replayed | .untranslated | .unproved => none

/-- The finding that matters most to the user. -/
public def chiefFinding? (findings : Array Finding) : Option Finding :=
  findings.find? (· matches .refuted _) <|> findings.find? (· matches .wanted ..) <|>
    findings.find? (· matches .notReplayed ..) <|> findings.find? (· matches .proverFailed _)

def describePartial (found : Partial) : MessageData :=
  m!"It got this far:{indentD found.script.render}\nThat leaves:{indentD (.joinSep found.goals.toList "\n\n")}"

public def failure (config : Config) (hints : Hints) (result : Result) (premises : Array Name) :
    MessageData := Id.run do
  let finding? := chiefFinding? result.findings
  let findings := (finding? >>= describeFinding).toList
  if finding? matches some (.refuted _) then
    let clears := hints.steps.any (·.head.startsWith "clear")
    let without := if clears then [m!"That is without the hypotheses excluded."] else []
    return .joinSep (m!"`hammer` found no proof." :: findings ++ without) " "
  let headline :=
    if result.ranOutOfTime then m!"`hammer` found no proof in {config.timeout} s." else m!"`hammer` found no proof."
  let names := (result.attempts.toList.map (·.1.name)).eraseDups
  let tried := if names.isEmpty then m!"No rule of the schedule applies." else m!"Tried: {", ".intercalate names}."
  let best := if premises.isEmpty then [] else
    [m!"Best premises: {MessageData.joinSep ((premises.take 8).toList.map (.ofConstName ·)) ", "}."]
  let advice := m!"Check that the goal is true. Then name a lemma or definition that it needs, as in `hammer [foo]`; \
    or take a first step by hand; or allow more time, as in `hammer (timeout := {3 * config.timeout})`."
  let progress := (result.partial?.map describePartial).toList
  return .joinSep ([headline, tried] ++ best ++ findings ++ progress ++ [advice]) "\n"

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
