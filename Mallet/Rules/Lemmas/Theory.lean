module
public import Mallet.Conjecture.Equations
public import Mallet.Script.Run
public import Lean.Meta.Tactic.Simp.Types
import Mallet.Conjecture.Statement
import Mallet.Script.Locals
import Mallet.Script.Print

/-! The lemmas that have been conjectured for one goal, what has become of them, and their place in its script. -/

public section
namespace Mallet.Rules.Lemmas
open Lean Meta Conjecture

/-- A lemma that may be used, proved or not. -/
structure Fact where
  /-- A placeholder, until it is known which lemmas the script keeps. -/
  label : Name
  statement : Expr
  title : String
  /-- The lemma is safe as a rewrite rule of `simp`. -/
  simplifies : Bool
  deriving Inhabited

instance : BEq Fact := ⟨(·.label == ·.label)⟩

/-- A script that works once the lemmas that it `uses` have been stated. -/
structure Found where
  script : Script
  uses : Array Fact := #[]
  deriving Inhabited

structure Lemma where
  fact : Fact
  /-- Its binders and its claim, as they follow the name in a `have`. -/
  signature : String
  proof : Found

structure Theory where
  facts : Std.HashMap Expr Fact := {}
  /-- The proved lemmas, each after those that it uses. -/
  proved : Array Lemma := #[]
  /-- The depth at which each attempt was given up. -/
  failed : Std.HashMap Expr Nat := {}
  laws? : Option (Array Fact) := none
  /-- Cases of the goal, each with the conjectures that would close it. The earliest first. -/
  closable : Array (MessageData × Array Fact) := #[]
  /-- The statements that have failed a test. -/
  implausible : Std.HashSet Expr := {}

structure Setting where
  runner : Runner
  theory : IO.Ref Theory
  explorer : IO.Ref Explorer
  definitions : NameMap Recursion
  /-- The definitions, and the library's lemmas about them. -/
  forSimp : Array Name
  forGrind : Array Name
  /-- The default lemmas and `forSimp`, with only the equations of a definition that is `nested`. -/
  simpTheorems : SimpTheorems
  nested : Array Name
  /-- A goal with only the type variables and instances, where lemmas are stated. -/
  base : MVarId
  /-- The statements that are being proved, which must not be assumed. -/
  pending : List Expr := []
  /-- How many lemmas are being proved. -/
  depth : Nat := 0

abbrev ProveM := ReaderT Setting MetaM

def theory : ProveM Theory := do (← read).theory.get

def changeTheory (change : Theory → Theory) : ProveM Unit := do (← read).theory.modify change

def factOf (statement : Expr) (simplifies : Bool) (ending : String := "") : ProveM Fact := do
  let facts := (← theory).facts
  if let some fact := facts[statement]? then return fact
  let name ← nameFor statement
  let title := if ending.isEmpty then name else s!"{name.dropSuffix "_eq"}_{ending}"
  let fact := { label := .mkSimple s!"conjecture_{facts.size}", statement, title, simplifies }
  changeTheory fun theory => { theory with facts := theory.facts.insert statement fact }
  return fact

/-- Gives `none` if `action` fails or outruns `millis`; but throws if the caller's own budget is spent. -/
def bounded? {α : Type} (millis : Nat) (action : ProveM (Option α)) : ProveM (Option α) := do
  let { initHeartbeats, maxHeartbeats, .. } ← readThe Core.Context
  let spent := (← IO.getNumHeartbeats) - initHeartbeats
  let left := if maxHeartbeats == 0 then millis * heartbeatsPerMilli else maxHeartbeats + 1 - spent
  let result? ← withHeartbeats? (max 1 (min left (millis * heartbeatsPerMilli))) (action (← read))
  Core.checkSystem "hammer"
  return result?.join

/-- A goal like `goal` that also has `facts`. Only scripts are kept, so nothing links the two. -/
def copyWith (goal : MVarId) (facts : Array Fact := #[]) : MetaM MVarId := goal.withContext do
  withLocalDeclsDND (facts.map fun fact => (fact.label, fact.statement)) fun _ =>
    return (← mkFreshExprSyntheticOpaqueMVar (← goal.getType)).mvarId!

/-- The goals that `step` leaves, each with its locals named. -/
def casesAfter? (goal : MVarId) (step : Step) : ProveM (Option (List (MVarId × Entry))) := do
  (← (← read).runner.run? (← copyWith goal) step.render).mapM (·.mapM (nameLocals · (step.head.contains "induction")))

def Found.after (found : Found) (before : Found) : Found :=
  { script := found.script.after before.script.steps, uses := before.uses ++ found.uses }

def Found.ofCases (step : Step) (cases : List (Entry × Found)) : Found :=
  { script := { steps := #[step], branches := (cases.map fun (entry, found) => { found.script with entry }).toArray }
    uses := cases.toArray.flatMap (·.2.uses) }

/-- As `(xs ys : List α) (h : p xs) : claim`. If it `ascribes`, an equation shows its type. -/
private def signatureText? (statement : Expr) (style : Style) (ascribes : Bool) :
    MetaM (Option String) := OptionT.run do
  forallTelescope statement fun locals conclusion => do
    let mut groups : Array (List String × String) := #[]
    let mut premises := 0
    for x in locals do
      let type ← OptionT.mk (printTerm? (← inferType x) style)
      if ← isProof x then
        premises := premises + 1
        let name := if (← locals.filterM (isProof ·)).size == 1 then "h" else s!"h{premises.toSubscriptString}"
        groups := groups.push ([name], type)
      else
        let name ← printLocal x.fvarId!
        groups := if groups.back?.any (·.2 == type)
          then groups.modify (groups.size - 1) fun (names, type) => (names ++ [name], type)
          else groups.push ([name], type)
    let binders := groups.toList.map fun (names, type) => s!"({" ".intercalate names} : {type}) "
    let print (term : Expr) := OptionT.mk (printTerm? term style)
    let claim ← match conclusion.eq?, ascribes with
      | some (type, left, right), true => pure s!"{← print left} = ({← print right} : {← print type})"
      | _, _ => print conclusion
    return s!"{String.join binders}: {claim}"

/-- Text that Lean reads back as the statement, and the goal that it opens. -/
def state? (fact : Fact) : ProveM (Option (String × MVarId)) := do
  let { base, runner, .. } ← read
  let printings := Style.all.flatMap fun style => [(style, false), (style, true)]
  base.withContext <| printings.findSomeM? fun (style, ascribes) => do
    let some text ← signatureText? fact.statement style ascribes | return none
    let some goals ← runner.run? (← copyWith base) s!"have {fact.label} {text} := ?_" | return none
    let ([rest], [claim]) ← goals.partitionM fun goal => return (← goal.getDecl).lctx.usesUserName fact.label
      | return none
    let isSame ← rest.withContext do
      withReducibleAndInstances (isDefEq (← getLocalDeclFromUserName fact.label).type fact.statement)
    return if isSame then some (text, claim) else none

/-- The script of `found`, after a named `have` for each lemma that it rests on. -/
def withLemmas (found : Found) : ProveM Script := do
  let needed := (← theory).proved.foldr (init := (found.uses, [])) fun lemma (uses, kept) =>
    if uses.contains lemma.fact then (uses ++ lemma.proof.uses, lemma :: kept) else (uses, kept)
  let mut (names, taken) := ([], #[])
  for lemma in needed.2 do
    let name ← freshName (.mkSimple lemma.fact.title) taken
    (names, taken) := ((lemma.fact.label.toString, name.toString) :: names, taken.push name)
  let script := needed.2.foldr (init := found.script) fun (lemma : Lemma) rest =>
    { steps := #[{ head := s!"have {lemma.fact.label} {lemma.signature}", layout := .lemma }]
      branches := #[lemma.proof.script, rest] }
  return script.rename names

end Mallet.Rules.Lemmas
