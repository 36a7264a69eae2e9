module
public import Mallet.Frontend.Config
public import Mallet.Search.Partial
public import Mallet.Search.Race
import Lean.Meta.Tactic.TryThis

/-! What the user is told. -/

namespace Mallet.Frontend
open Lean Meta Search

/-- Keeps the lines aligned. -/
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

public def suggest (call : Syntax) (script : Script) : MetaM Unit := do
  let (lines, column) ← layOut call script.lines
  Tactic.TryThis.addSuggestion call {
    suggestion := ("\n".pushn ' ' column).intercalate lines
    messageData? := toMessageData ("\n".intercalate lines) }

public def traceTrials (trials : Array Trial) : CoreM Unit := do
  for trial in trials do
    modifyTraces (· ++ trial.traces)
    let outcome := (trial.found?.map (·.render)).getD "no proof"
    trace[mallet.attempt] "{trial.id}, {trial.millis} ms: {outcome}"

public def describeRemark : Remark → Option MessageData
  | .notReplayed slice facts =>
    m!"The prover {slice} found a proof, but Lean's tactics could not rebuild it. \
      It used: {if facts.isEmpty then m!"no lemma" else MessageData.joinSep facts.toList ", "}."
  | .proverFailed reason => m!"A prover failed: {reason}"
  | .refuted [] => m!"The goal is false."
  | .refuted values => m!"The goal is false for {MessageData.joinSep values ", "}."
  | .replayed | .untranslated | .unproved => none

/-- The one that the user should hear of. -/
public def chiefRemark? (remarks : Array Remark) : Option Remark :=
  remarks.find? (· matches .refuted _) <|> remarks.find? (· matches .notReplayed ..) <|>
    remarks.find? (· matches .proverFailed _)

def describePartial (found : Partial) : MessageData :=
  m!"It got this far:{indentD found.script.render}\nThat leaves:{indentD (.joinSep found.goals.toList "\n\n")}"

public def failure (config : Config) (result : Result) (premises : Array Name) (remark? : Option Remark)
    (partial? : Option Partial) : MessageData := Id.run do
  let remarks := (remark? >>= describeRemark).toList
  if remark? matches some (.refuted _) then return .joinSep (m!"`hammer` found no proof." :: remarks) " "
  let headline :=
    if result.ranOutOfTime then m!"`hammer` found no proof in {config.timeout} s." else m!"`hammer` found no proof."
  let tried := m!"Tried: {", ".intercalate result.tried.toList.eraseDups}."
  let best := if premises.isEmpty then [] else
    [m!"Best premises: {MessageData.joinSep ((premises.take 8).toList.map (.ofConstName ·)) ", "}."]
  let advice := m!"Check that the goal is true. Then name a lemma or definition that it needs, as in `hammer [foo]`; \
    or take a first step by hand; or allow more time, as in `hammer (timeout := {3 * config.timeout})`."
  return .joinSep ([headline, tried] ++ best ++ remarks ++ (partial?.map describePartial).toList ++ [advice]) "\n"

end Mallet.Frontend
