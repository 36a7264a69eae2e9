module
public import Lean.Elab.InfoTree.Main
public import Mallet.Premise.Text
import Lean.Parser.Term
import Mallet.Limits

/-! The state before every tactic, and the constants that each tactic names. -/

namespace Mallet.Dataset
open Lean Elab Meta Premise

public structure Step where
  «theorem» : String
  line : Nat
  column : Nat
  tactic : String
  /-- One for each printing that was asked for. -/
  states : Array String
  /-- The constants that this tactic names. -/
  mentioned : Array String := #[]
  /-- The constants that it names as rules of `rw` or `simp`. A definitional step leaves no other trace. -/
  rules : Array String := #[]
  deriving ToJson

def isOriginal (stx : Syntax) : Bool := stx.getHeadInfo matches .original ..

/-- Whether `stx` is a tactic that someone wrote, rather than a block of them or what a macro made. -/
public def isStep (env : Environment) (stx : Syntax) : Bool :=
  isOriginal stx && ![``Parser.Tactic.paren, ``Lean.cdot, ``Parser.Tactic.tacticSeqBracketed].contains stx.getKind &&
    (Parser.getParserCategory? env `tactic).any (·.kinds.contains stx.getKind)

/-- Where the head of each `rw` and `simp` rule begins. -/
partial def ruleHeads (stx : Syntax) : Array String.Pos.Raw :=
  let isRule := stx.isOfKind ``Parser.Tactic.simpLemma || stx.isOfKind ``Parser.Tactic.rwRule
  let head? := guard isRule *> stx.getArgs.back? >>= (·.find? (·.isIdent)) >>= (·.getPos?)
  head?.toArray ++ stx.getArgs.flatMap ruleHeads

structure Found where
  context : ContextInfo
  info : TacticInfo
  constants : Array (Name × String.Pos.Raw) := #[]

/-- A constant belongs to the innermost step around it. -/
partial def gather (context? : Option ContextInfo) (step? : Option Nat) : InfoTree → StateM (Array Found) Unit
  | .context inner tree => gather (inner.mergeIntoOuter? context?) step? tree
  | .hole _ => pure ()
  | .node info children => do
    let mut step? := step?
    match context?, info, step? with
    | some context, .ofTacticInfo info, _ =>
      if isStep context.env info.stx && !info.goalsBefore.isEmpty then
        step? ← modifyGet fun found => (some found.size, found.push { context, info })
    | _, .ofTermInfo { stx, expr, .. }, some step =>
      let isWritten := stx.isIdent && isOriginal stx
      if let (true, some name, some position) := (isWritten, expr.getAppFn.constName?, stx.getPos?) then
        modify (·.modify step fun found => { found with constants := found.constants.push (name, position) })
    | _, _, _ => pure ()
    children.forM (gather (info.updateContext? context?) step?)

/-- The main goal before each step, with what it takes to read it. -/
public def goalsOf (trees : PersistentArray InfoTree) : Array (ContextInfo × TacticInfo) :=
  ((trees.forM (gather none none)).run #[]).2.map fun { context, info, .. } =>
    ({ context with mctx := info.mctxBefore }, info)

public def stepsOf (printings : Array Printing) (command : Syntax) (trees : PersistentArray InfoTree) :
    IO (Array Step) := do
  let heads := ruleHeads command
  let found := ((trees.forM (gather none none)).run #[]).2
  found.zipIdx.filterMapM fun ({ context, info, constants }, index) => do
    let (some owner, some range, goal :: _) := (context.parentDecl?, info.stx.getRange?, info.goalsBefore) | return none
    -- In `simp <;> rfl`, the whole has the state of its first part.
    if constants.isEmpty && found[index + 1]?.any (·.info.goalsBefore.head? == some goal) then return none
    let print := quietly? <| withCurrHeartbeats <| printings.mapM (printState · goal)
    let some states ← { context with mctx := info.mctxBefore }.runMetaM {} print | return none
    let names (among : Array (Name × String.Pos.Raw)) := (among.toList.map (·.1.toString)).eraseDups.toArray
    let { line, column } := context.fileMap.toPosition range.start
    return some {
      «theorem» := owner.toString, line, column, states
      tactic := String.Pos.Raw.extract context.fileMap.source range.start range.stop
      mentioned := names constants, rules := names (constants.filter (heads.contains ·.2)) }

end Mallet.Dataset
