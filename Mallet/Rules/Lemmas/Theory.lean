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
def casesAfter? (goal : MVarId) (step : Step) (inducts := false) : ProveM (Option (List (MVarId × Entry))) := do
  (← (← read).runner.run? (← copyWith goal) step.render).mapM (·.mapM (nameLocals · inducts))

def Found.after (found : Found) (before : Found) : Found :=
  { script := found.script.after before.script.steps, uses := before.uses ++ found.uses }

def Found.ofCases (step : Step) (cases : List (Entry × Found)) : Found :=
  { script := { steps := #[step], branches := (cases.map fun (entry, found) => { found.script with entry }).toArray }
    uses := cases.toArray.flatMap (·.2.uses) }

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
