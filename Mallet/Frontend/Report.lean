module
public import Mallet.Frontend.Config
public import Mallet.Search.Race
import Lean.Meta.Tactic.TryThis

/-! What the user is told. -/

namespace Mallet.Frontend
open Lean Meta Search

/-- The script as it must stand in the source. Several steps get brackets where `<;>` or `;` would take just one. -/
def layOut (call : Syntax) (script : Script) : CoreM (List String × Nat) := do
  let map ← getFileMap
  let some range := call.getRange? | return (script.lines, 0)
  let before := (String.Pos.Raw.extract map.source 0 range.start).trimAsciiEnd
  let rest := ((String.Pos.Raw.extract map.source range.stop map.source.rawEndPos).takeWhile (· != '\n')).trimAscii
  let column := (map.toPosition range.start).column
  let isChained := before.endsWith "<;>" || before.endsWith ";" || rest.startsWith "<;>" || rest.startsWith ";"
  let lines := script.lines
  unless isChained && (lines.length > 1 || script.render.contains "<;>") do return (lines, column)
  return (lines.mapIdx fun i line => (if i == 0 then "(" else " ") ++ line ++
    (if i + 1 == lines.length then ")" else ""), column)

public def suggest (call : Syntax) (script : Script) : MetaM Unit := do
  let (lines, column) ← layOut call script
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
  | .replayed | .untranslated | .unproved => none

/-- The one that the user should hear of. -/
public def chiefRemark? (remarks : Array Remark) : Option Remark :=
  remarks.find? (· matches .notReplayed ..) <|> remarks.find? (· matches .proverFailed ..)

public def failure (config : Config) (result : Result) (premises : Array Name) (remarks : Array Remark) : MessageData :=
  let headline :=
    if result.ranOutOfTime then m!"`hammer` found no proof in {config.timeout} s." else m!"`hammer` found no proof."
  let tried := m!"Tried: {", ".intercalate result.tried.toList.eraseDups}."
  let best := if premises.isEmpty then [] else
    [m!"Best premises: {MessageData.joinSep ((premises.take 8).toList.map (.ofConstName ·)) ", "}."]
  let advice := m!"Check that the goal is true. Then name a lemma or definition that it needs, as in `hammer [foo]`; \
    or take a first step by hand; or allow more time, as in `hammer (timeout := {3 * config.timeout})`."
  MessageData.joinSep ([headline, tried] ++ best ++ (chiefRemark? remarks >>= describeRemark).toList ++ [advice]) "\n"

end Mallet.Frontend
