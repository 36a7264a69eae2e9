module
public import Mallet.Rules.Habits.Neighbours
import Mallet.Script.Print

/-! Cuts a neighbour's proof into steps, each with gaps for the locals that it uses. -/

namespace Mallet.Rules
open Lean Meta Search

public inductive Piece where
  | text (text : String)
  /-- A local of the neighbour's proof, with the head of its type if its statement gives that. -/
  | «local» (name : Name) (head? : Option Name)

public structure Habit where
  pieces : Array Piece
  /-- Its first token. -/
  word : String
  constants : Array Name
  layout : Layout
  /-- The hash of its text, and those of the steps that came just before it. -/
  mark : UInt64
  after : List UInt64
  opensProof : Bool
  endsBlock : Bool
  /-- It is all of the proof. -/
  isWhole : Bool := false

/-- Tuned: the most lines of a step, and of a proof that is tried whole. -/
def maxStepLines : Nat := 4
def maxProofLines : Nat := 20

/-- These prove nothing, trust native code, run programs, cannot be stopped, or are searches of their own. -/
def refusedWords : List String :=
  ["sorry", "admit", "hammer", "native_decide", "native", "bv_decide", "run_tac", "sleep", "stop"]

def isRefused (stx : Syntax) : Bool := Option.isSome <| stx.find? fun token =>
  let word := if token.isIdent then token.getId.toString else token.getAtomVal
  refusedWords.contains word || token.isAtom && word.length > 2 && word.endsWith "?" && word.front.isAlpha

/-- The names that `stx` refers to or binds. Fields, options and the names of arguments are none. -/
partial def namesIn (stx : Syntax) : Array Syntax :=
  if stx.isIdent then #[stx].filter (·.getHeadInfo matches .original ..)
  else if stx.isOfKind ``Parser.Term.proj then namesIn stx[0]
  else if stx.isOfKind ``Parser.Term.namedArgument then namesIn stx[3]
  else if stx.isOfKind ``Parser.Term.dotIdent || stx.isOfKind ``Parser.Tactic.configItem then #[]
  else if stx.isOfKind choiceKind then namesIn stx[0]
  else stx.getArgs.flatMap namesIn

/-- The outermost blocks of tactics inside `stx`. -/
partial def blocksIn (stx : Syntax) : Array (Array Syntax) :=
  if stx.isOfKind ``Parser.Tactic.tacticSeq1Indented then #[stx[0].getSepArgs]
  else if stx.isOfKind ``Parser.Tactic.tacticSeqBracketed then #[stx[1].getSepArgs]
  else if stx.isOfKind choiceKind then blocksIn stx[0]
  else stx.getArgs.flatMap blocksIn

/-- What a step of the proof can see. -/
structure Scope where
  neighbour : Neighbour
  locals : NameMap (Option Name)
  previous? : Option UInt64 := none

/-- The constant that `name` meant in the neighbour's namespace, or else means here; and whether that is the same. -/
def Scope.resolve? (scope : Scope) (name : Name) : MetaM (Option (Name × Bool)) := do
  let (env, here) := (← getEnv, (← resolveGlobalName name).map (·.1))
  let namespaces := scope.neighbour.scope.components.foldl (fun all part => (all.headD .anonymous ++ part) :: all) []
  return ((namespaces.map (· ++ name)).find? env.contains <|> here.head?).map fun found => (found, here.contains found)

/-- The scope after `stx`, in which its new names are locals. -/
def Scope.after (scope : Scope) (names : Array Syntax) : MetaM Scope :=
  names.foldlM (init := scope) fun scope ident => do
    let name := ident.getId
    if !name.isAtomic || scope.locals.contains name || (← scope.resolve? name).isSome then return scope
    return { scope with locals := scope.locals.insert name none }

/-- The text of `tactics` up to `stop`, as one step. -/
def Scope.habit? (scope : Scope) (tactics : Syntax) (stop : String.Pos.Raw) (maxLines : Nat) (layout : Layout) :
    MetaM (Option Habit) := do
  let (map, some start) := (scope.neighbour.input.fileMap, tactics.getPos?) | return none
  let indentation := "\n".pushn ' ' (map.toPosition start).column
  let between (one other : String.Pos.Raw) := (String.Pos.Raw.extract map.source one other).replace indentation "\n"
  let text := between start stop
  if (text.splitOn "\n").length > maxLines || isRefused tactics then return none
  let mut (pieces, constants, position) := ((#[] : Array Piece), #[], start)
  for ident in namesIn tactics do
    let (name, some range) := (ident.getId, ident.getRange?) | continue
    if range.stop > stop || range.start < position then continue
    if let some head? := scope.locals.find? name.getRoot then
      let fields := name.components.tail.map (s!".{·}")
      pieces := pieces ++ #[.text (between position range.start), .local name.getRoot head?, .text (.join fields)]
      position := range.stop
    else if let some (constant, isVisible) ← scope.resolve? name then
      constants := constants.push constant
      if let (false, some citation) := (isVisible, ← cite? constant) then
        (pieces, position) := (pieces ++ #[.text (between position range.start), .text citation.text], range.stop)
  -- `<;>` after it would be read as a part of its last block.
  let layout := if layout == .bullets && (text.contains '\n' || !(blocksIn tactics).isEmpty) then .shared else layout
  return some { pieces := pieces.push (.text (between position stop)), constants, layout, mark := hash text
                word := (tactics.getHead?.getD .missing).getAtomVal, after := scope.previous?.toList
                opensProof := scope.previous?.isNone, endsBlock := false }

/-- They only choose the goals that their block runs on. -/
def framingWords : List String := ["·", ".", "case", "case'", "next", "all_goals", "any_goals", "focus", "(", "{"]

/-- The last position before the token that follows `part` of `tactic`. -/
def endBefore (tactic part : Syntax) : Option String.Pos.Raw := do
  let start ← part.getPos?
  let ends := Id.run do
    let mut ends := #[]
    for token in tactic.topDown do
      if token.isAtom || token.isIdent then ends := ends ++ (token.getTailPos?.filter (· ≤ start)).toArray
    return ends
  ends.back?

/-- How `tactic` begins, if its blocks prove the goals that this beginning leaves. -/
def openingOf? (tactic : Syntax) : Option (String.Pos.Raw × Layout) :=
  if let some alternatives := tactic.getArgs.findSome? (·.getArgs.find? (·.isOfKind ``Parser.Tactic.inductionAlts)) then
    (endBefore tactic alternatives).map (·, .bullets)
  else do
    let declaration ← guard ((tactic.getHead?.getD .missing).getAtomVal == "have") *>
      tactic.find? (·.isOfKind ``Parser.Term.letIdDecl)
    guard (declaration[4].isOfKind ``Parser.Term.byTactic && declaration[1].isNone && !declaration[2].isNone)
    return (← declaration[2].getTailPos?, .lemma)

partial def habitsOfBlock (scope : Scope) (block : Array Syntax) : MetaM (Array Habit) := do
  let mut (found, scope) := (#[], scope)
  for (tactic, index) in block.zipIdx do
    let tactic := if tactic.isOfKind choiceKind then tactic[0] else tactic
    let some stop := tactic.getTailPos? | continue
    let isFrame := framingWords.contains (tactic.getHead?.getD .missing).getAtomVal
    let whole? ← if isFrame then pure none else scope.habit? tactic stop maxStepLines .bullets
    let opening? ← (openingOf? tactic).bindM fun (stop, layout) => scope.habit? tactic stop maxStepLines layout
    let inner := { ← scope.after (namesIn tactic) with previous? := (opening?.map (·.mark)) <|> scope.previous? }
    let parts := if tactic.isOfKind ``Parser.Tactic.«tactic_<;>_» then #[#[tactic[0], tactic[2]]] else #[]
    found := found ++ (whole?.map ({ · with endsBlock := index + 1 == block.size })).toArray ++ opening?.toArray ++
      (← parts.flatMapM (habitsOfBlock scope)) ++
      (← if parts.isEmpty then (blocksIn tactic).flatMapM (habitsOfBlock inner) else pure #[])
    unless isFrame do scope := { inner with previous? := some ((whole? <|> opening?).elim 0 (·.mark)) }
  return found

def bindersOf : Expr → NameMap (Option Name)
  | .forallE name domain body _ => (bindersOf body).insert name domain.getForallBody.getAppFn.constName
  | _ => {}

/-- All of the proof, if it is one block of several tactics; and then its steps. -/
public def habitsOf (neighbour : Neighbour) : MetaM (Array Habit) := do
  let some command ← neighbour.command? | return #[]
  let (scope, blocks) := ({ neighbour, locals := bindersOf neighbour.statement : Scope }, blocksIn command)
  let whole? ← blocks[0]?.bindM fun block => do
    let (true, some stop) := (blocks.size == 1 && block.size > 1, (mkNullNode block).getTailPos?) | return none
    scope.habit? (mkNullNode block) stop maxProofLines .shared
  return (whole?.map ({ · with isWhole := true, endsBlock := true })).toArray ++
    (← blocks.flatMapM (habitsOfBlock scope))

end Mallet.Rules
