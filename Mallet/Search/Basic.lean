module
public import Mallet.Script.Run
public import Mallet.Premise.Definitions
public import Mallet.Premise.Selector
import Mallet.Script.Print

/-! What a strategy is, and the ways to combine strategies. -/

public section
namespace Mallet.Search
open Lean Meta

/-- What the user said in `hammer only [foo, -bar]`. -/
structure Hints where
  lemmas : Array Name := #[]
  definitions : Array Name := #[]
  excluded : Array Name := #[]
  only : Bool := false
  /-- Steps that state the terms given, and clear the hypotheses excluded. -/
  steps : Array Step := #[]

/-- What became of a call of the provers, or of the search for a counterexample. -/
inductive Remark where
  | replayed
  | untranslated
  | unproved
  | notReplayed (slice : String) (facts : Array MessageData)
  | proverFailed (reason : MessageData)
  | refuted (values : List MessageData)

structure Context where
  runner : Runner
  hints : Hints
  vocabulary : Premise.Vocabulary
  /-- Runs beside the first strategies, which need no premise. -/
  selection : Task Premise.Selection
  /-- Selects anew, for a subgoal. -/
  select : MVarId → MetaM (Task Premise.Selection)
  /-- Multiplies every strategy's time, when there is more of it than the schedule was tuned for. -/
  stretch : Nat
  remarks : IO.Ref (Array Remark)

/-- Lean proves a file's theorems in parallel, so several calls may share the cores. -/
initialize runningSearches : IO.Ref Nat ← IO.mkRef 0

/-- The time to allow for `millis` of the schedule's. In a crowd it is doubled, and no more,
to leave time for the later attempts. -/
def Context.allow (context : Context) (millis : Nat) : CoreM Nat := do
  let isCrowded := (← runningSearches.get) > 1 && !(← isDeterministic)
  return millis * context.stretch * if isCrowded then 2 else 1

/-- The user's lemmas, then the best `count` others. -/
def Context.premises (context : Context) (count : Nat) : CoreM (Array Name) := do
  let { lemmas, excluded, .. } := context.hints
  if count == 0 then return lemmas
  let selected := (← await context.selection).suggestions.map (·.name)
  return lemmas ++ (selected.filter fun name => !lemmas.contains name && !excluded.contains name).take count

/-- Which of the goal's definitions are unfolded. -/
inductive Unfolding where
  | nothing | own | all

def Context.definitions (context : Context) : Unfolding → Array Name
  | .nothing => #[]
  | .own => context.hints.definitions ++ context.vocabulary.own
  | .all => context.hints.definitions ++ context.vocabulary.own ++ context.vocabulary.imported

/-- Closes the goal and gives the script that did, or gives `none` and changes nothing. -/
@[expose] def Strategy := Context → MVarId → MetaM (Option Script)

instance : Inhabited Strategy := ⟨fun _ _ => pure none⟩

def Strategy.within (strategy : Strategy) (millis : Nat) : Strategy := fun context goal => do
  orUndo <| attempt? (← context.allow millis) (goal.withContext (strategy context goal))

def firstOf (strategies : List Strategy) : Strategy := fun context goal =>
  strategies.findSomeM? fun strategy => orUndo (goal.withContext (strategy context goal))

def ofStep (step : Step) : Strategy := fun context goal => do
  return if ← context.runner.closes goal step.render then some (.of step) else none

/-- Fails at once if the file does not import the tactic. -/
def tactic (text : String) : Strategy := ofStep { head := text }

/-- More branches than this make a script that nobody wants to read. -/
def maxBranches : Nat := 9

/-- Runs `step`, then `next` on each goal that it leaves. -/
def after (step : Step) (next : Strategy) : Strategy := fun context goal => orUndo do
  let some goals ← context.runner.run? goal step.render | return none
  if goals.length > maxBranches then return none
  let mut branches := #[]
  for subgoal in goals do
    if ← subgoal.isAssigned then continue
    let some branch ← subgoal.withContext (next context subgoal) | return none
    branches := branches.push branch
  return some { steps := #[step], branches }

/-- The first steps of one kind that are worth trying at a goal, best first. -/
@[expose] def Offer := Context → MVarId → MetaM (Array Step)

def Offer.andThen (offer : Offer) (next : Strategy) : Strategy := fun context goal => do
  (← offer context goal).findSomeM? (after · next context goal)

/-- The locals that a script cannot name. -/
def hiddenLocals : MetaM (Array FVarId) := do
  let locals ← getLCtx
  return locals.getFVarIds.filter fun id =>
    let decl := locals.get! id
    !decl.isImplementationDetail &&
      (decl.userName.hasMacroScopes || (locals.findFromUserName? decl.userName).any (·.fvarId != id))

/-- For a strategy that prints the names of locals: makes them all accessible, if it turns out to matter. -/
def naming (next : Strategy) : Strategy := fun context goal => goal.withContext do
  let hidden ← hiddenLocals
  if hidden.isEmpty then return ← next context goal
  orUndo do
    let some (head, named) ← context.runner.advance? goal #["expose_names"] | return none
    named.withContext do
      let some script ← next context named | return none
      let exposed ← hidden.mapM printLocal
      let text := script.render
      return if exposed.any (text.contains ·) then script.after #[{ head, isOptional := true }] else script

def hypotheses : MetaM (Array LocalDecl) :=
  return (← getLCtx).foldl (init := #[]) fun all decl => if decl.isImplementationDetail then all else all.push decl

end Mallet.Search
