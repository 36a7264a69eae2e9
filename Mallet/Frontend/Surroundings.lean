module
public import Lean.Meta.Basic
import Lean.Meta.Instances
import Lean.Parser.Extension
import Lean.Util.FoldConsts
import Mallet.Compat.Declared
import Mallet.Premise.Definitions

/-! A digest of what a search could use of the open file. Comments, layout, other proofs, and declarations about other
definitions are not part of it. -/

namespace Mallet.Frontend
open Lean Meta Parser

/-- The file's own constants that a goal leads to: through definitions, and through the lemmas about those. A lemma or
an instance that is only about imported things may serve any goal. -/
def relevantDeclarations (goal : MVarId) : MetaM (Array (Name × Array Expr)) := do
  let env := (← getEnv).setExporting false
  let own (terms : Array Expr) := (terms.flatMap (·.getUsedConstants)).filter (!env.isImportedConst ·)
  let declared := (← Compat.declaredHere env).filter fun constant => !isReservedName env constant.name
  let all ← declared.filterMapM fun constant => do
    let (name, type) := (constant.name, constant.toConstantVal.type)
    if constant.kind == .thm && (privateToUserName name).isInternalDetail then return none
    let terms := if constant.kind == .defn then constant.toConstantInfo.value?.toArray.push type else #[type]
    let isOffered := constant.kind matches .thm | .axiom | .ctor || isInstanceCore env name
    return some (name, terms, if isOffered then some (own #[type]) else none)
  let mut (reached, kept) := (NameSet.ofArray (own (← Premise.goalExprs goal)), ({} : NameSet))
  repeat
    let new := all.filter fun (name, _, topics?) => !kept.contains name &&
      (reached.contains name || topics?.any fun topics => topics.isEmpty || topics.any reached.contains)
    if new.isEmpty then break
    (reached, kept) := (reached.insertMany (new.flatMap (own ·.2.1)), kept.insertMany (new.map (·.1)))
  return all.filterMap fun (name, terms, _) => guard (kept.contains name) *> some (name, terms)

def declaring : List String := ["theorem", "lemma", "example", "def", "abbrev", "instance", "structure", "inductive",
  "class", "axiom", "opaque", "private", "protected", "noncomputable", "partial"]

/-- They begin a line inside a declaration. -/
def continuing : List String := ["|", "termination_by", "decreasing_by", "where", "by", ":="]

/-- The tokens before `stop` that are not in a declaration, and the name that an attribute is put on. Attributes,
macros and the like are kept in too many places to be read from the environment. -/
def otherTokens (stop : String.Pos.Raw) : CoreM (Array String) := do
  let (env, map, options) := (← getEnv, ← getFileMap, ← getOptions)
  let input := mkInputContext map.source "" (normalizeLineEndings := false)
  let run (parser : ParserFn) (state : ParserState) := parser.run input { env, options } (getTokenTable env) state
  let fresh := mkParserState map.source
  let mut (position, tokens, isKept, isMarked) := ((run whitespace fresh).pos, #[], true, false)
  while position < stop && !input.atEnd position do
    let state := run (tokenFn []) (fresh.setPos position)
    if state.hasError then
      position := (run whitespace (fresh.setPos (position.next map.source))).pos
      continue
    let token := state.stxStack.back
    let text := if token.isAtom then token.getAtomVal else toString token
    let startsLine := position == 0 || (position.prev map.source).get map.source == '\n'
    position := state.pos
    if text == "/--" || text == "/-!" then
      position := (run (andthenFn (finishCommentBlock (pushMissingOnError := false) 1) whitespace) state).pos
    else if declaring.contains text || startsLine && text.startsWith "#" then isKept := false
    else
      isKept := isKept || startsLine && !continuing.contains text || ["@[", "attribute", "grind_pattern"].contains text
      if isKept || isMarked then tokens := tokens.push text
      isMarked := isKept && text == "]"
  return tokens

public def digestOfSurroundings (goal : MVarId) : MetaM UInt64 :=
  return hash (← relevantDeclarations goal, ← otherTokens ((← getRef).getPos?.getD 0), toString (← getOptions),
    toString (← getOpenDecls), ← getCurrNamespace, (← getEnv).header.imports.map (·.module))

end Mallet.Frontend
