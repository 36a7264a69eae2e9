module
public import Lean.CoreM
import Lean.Parser.Extension

/-! How a script must be written where it is pasted. The command is parsed with the script in it, and everything
around the script must then be read as it was before. -/

namespace Mallet.Frontend
open Lean Parser

/-- Puts brackets around `lines`, and keeps them aligned. -/
public def enclose (opening closing : String) (lines : List String) : List String :=
  lines.mapIdx fun i line =>
    (if i == 0 then opening else "".pushn ' ' opening.length) ++ line ++ if i + 1 == lines.length then closing else ""

/-- The command at `start`, as far as it parses; where that ends; and whether it is whole. -/
def commandAt (input : InputContext) (start : String.Pos.Raw) : CoreM (Syntax × String.Pos.Raw × Bool) := do
  let env ← getEnv
  let scope := { env, options := ← getOptions, currNamespace := ← getCurrNamespace, openDecls := ← getOpenDecls }
  let parser := andthenFn whitespace (withPosition (categoryParser `command 0)).fn
  let state := parser.run input scope (getTokenTable env) ((mkParserState input.inputString).setPos start)
  return (if state.stxStack.isEmpty then .missing else state.stxStack.back, state.pos, !state.hasError)

def inputOf (text : String) : InputContext := mkInputContext text "" (normalizeLineEndings := false)

/-- The command that holds `range`. A tactic is not told of it, so each line above is tried as its beginning. -/
public partial def commandAround? (range : Syntax.Range) : CoreM (Option (String.Pos.Raw × Syntax)) := do
  let map ← getFileMap
  let input := inputOf map.source
  let rec from? (start : String.Pos.Raw) : CoreM (Option (String.Pos.Raw × Syntax)) := do
    let (command, stop, isWhole) ← commandAt input start
    if (command.find? (·.getRange? == some range)).isSome then return some (start, command)
    if isWhole && start < stop && stop ≤ range.start then from? stop else return none
  (List.range' 1 (map.toPosition range.start).line).reverse.findSomeM? fun line => from? (map.lineStart line)

/-- The nodes and tokens of `stx`, with one `none` for each run of neighbours that lies in `range`. -/
partial def outline (range : Syntax.Range) (stx : Syntax) : List (Option String) :=
  match stx.getRange?, stx with
  | none, _ => []
  | some own, .node _ kind parts =>
    if range.includes own then [none] else
      let inner := (parts.toList.flatMap (outline range)).eraseRepsBy fun one other => one.isNone && other.isNone
      some kind.toString :: inner ++ [some ""]
  | some own, token => [if range.includes own then none else some (toString token)]

/-- Whether `text` can stand in place of the syntax at `range`. None, if that is not in the file. -/
public def fits? (range : Syntax.Range) (text : String) : CoreM (Option Bool) := do
  let some (start, command) ← commandAround? range | return none
  let source := (← getFileMap).source
  let pasted := String.Pos.Raw.extract source 0 range.start ++ text ++
    String.Pos.Raw.extract source range.stop source.rawEndPos
  let (changed, _) ← commandAt (inputOf pasted) start
  return outline range command == outline ⟨range.start, ⟨range.start.byteIdx + text.utf8ByteSize⟩⟩ changed

/-- The script as it must stand in place of `call`, and the column at which each of its lines begins. -/
public def layOut (call : Syntax) (lines : List String) : CoreM (List String × Nat) := do
  let some range := call.getRange? | return (lines, 0)
  let column := ((← getFileMap).toPosition range.start).column
  let fits := (← fits? range (("\n".pushn ' ' column).intercalate lines)).getD (lines.length == 1)
  return (if fits then lines else enclose "(" ")" lines, column)

end Mallet.Frontend
