module
public import Mallet.Script.Locals
public import Mallet.Script.Run
public import Mallet.Premise.Definitions
public import Mallet.Premise.Marks
public import Mallet.Premise.Selector
public import Mallet.Search.Traits

/-! What a rule is given: the user's hints, and the facts of one goal. -/

public section
namespace Mallet.Search
open Lean Meta

/-- What the user said in `hammer only [foo, -bar]`. -/
structure Hints where
  lemmas : Array Name := #[]
  definitions : Array Name := #[]
  inductives : Array Name := #[]
  excluded : Array Name := #[]
  /-- What the project has marked `@[hammer_always]`. -/
  favoured : Array Name := #[]
  only : Bool := false
  /-- Steps that state the terms given, and clear the hypotheses excluded. -/
  steps : Array Step := #[]
  /-- The constants of the terms given. -/
  mentioned : Array Name := #[]
  /-- Declarations whose own `sorry`s have been proved since. -/
  filled : Array Name := #[]

/-- What became of a call of the provers, or of the search for a counterexample. -/
inductive Finding where
  | replayed
  | untranslated
  | unproved
  | notReplayed (slice : String) (facts : Array MessageData)
  | proverFailed (reason : MessageData)
  | refuted (values : List MessageData)
  /-- Lemmas that would close the `stuck` case, but were not proved. `holds` tests them at length. -/
  | wanted (stuck : MessageData) (statements : Array MessageData) (holds : MetaM Bool)
  /-- A term that no tactic may compute. Unless it `wasHidden`, there has been no search. -/
  | tooLarge (term : MessageData) (wasHidden : Bool)

/-- Steps that are worth running at a goal. The goals that they leave are searched in their turn. -/
structure Proposal where
  steps : Array Step
  /-- What the rule saw that may bear on its chance. The model learns what each is worth. -/
  traits : Traits := []
  /-- It counts only if it leaves no goal. -/
  mustClose : Bool := false
  /-- For steps that belong in a sequence: its own mark, and those of the steps that should come before it. -/
  mark? : Option UInt64 := none
  after : List UInt64 := []
  /-- Is given each goal left, with its position. It may clear locals, which the script then does not use. -/
  narrow : Nat → MVarId → MetaM MVarId := fun _ goal => pure goal

/-- What a rule tells the search about one of its runs. -/
structure Effort where
  /-- It met a limit of its own, and may do better in the next round. -/
  wantsMore : Bool := false
  /-- There are more premises than it took. -/
  leftPremises : Bool := false
  /-- How sure the selector was of the premises. -/
  confidence : Traits := []
  /-- It found that it cannot run here, as when a prover is not installed. -/
  didNotRun : Bool := false
  /-- Time that heartbeats do not count. -/
  proverMillis : Nat := 0
  /-- It could not close the goal, but knows that these steps lead to one that can be proved. -/
  leads : Array Proposal := #[]
  /-- What the rule's own code threw, as opposed to a tactic that it tried. -/
  fault? : Option MessageData := none

/-- Where the user's goal stands. -/
structure Setting where
  /-- The text of the open file, up to the call. -/
  above : String := ""
  /-- The constants of the goal. -/
  symbols : NameSet := {}

structure GoalContext where
  setting : Setting
  runner : Runner
  hints : Hints
  vocabulary : Premise.Vocabulary
  /-- The goal's premises. They are selected at the first use, or inherited. -/
  selection : MetaM Premise.Selection
  /-- What rules have computed about the goal, each with the environment that this left. -/
  cache : IO.Ref (Array (Name × Dynamic × Environment))
  /-- What rules have computed about a constant, for all the goals of the search. By its name and the result's type. -/
  premiseCache : IO.Ref (PersistentHashMap (Name × Name) Dynamic)
  /-- Only those about the user's own goal are reported. -/
  findings : IO.Ref (Array Finding)
  /-- Only safe steps lie between the user's goal and this one. -/
  isRoot : Bool := true
  /-- How often this rule has run out of its budget at this goal. -/
  round : Nat := 0
  /-- Each step up gives the rule four times as many premises as it asks for. -/
  width : Nat := 0
  effort : IO.Ref Effort
  /-- Whether a refutation of the goal may rest on these constants. -/
  trusts : MVarId → Array Name → MetaM Bool

/-- Runs a rule's code, and notes what it throws. -/
def GoalContext.watching {α : Type} (context : GoalContext) (action : MetaM α) : MetaM α := do
  try action catch error =>
    let fault? := some (← addMessageContext error.toMessageData)
    context.effort.modify ({ · with fault? })
    throw error

def GoalContext.askForMore (context : GoalContext) : BaseIO Unit := context.effort.modify ({ · with wantsMore := true })

def GoalContext.didNotRun (context : GoalContext) : BaseIO Unit := context.effort.modify ({ · with didNotRun := true })

/-- Computes a fact about the goal once. It must hold no metavariable. -/
def GoalContext.cached {α : Type} [TypeName α] (context : GoalContext) (key : Name) (compute : MetaM α) : MetaM α := do
  if let some (_, stored, env) := (← context.cache.get).find? (·.1 == key) then
    if let some value := stored.get? α then
      setEnv env
      return value
  let value ← compute
  -- What was cut short is not worth keeping.
  Core.checkSystem "hammer"
  let env ← getEnv
  context.cache.modify (·.push (key, .mk value, env))
  return value

/-- Computes a fact about a premise once. It must hold no local and no metavariable. -/
def GoalContext.cachedFor {α : Type} [TypeName α] (context : GoalContext) (premise : Name) (compute : MetaM α) :
    MetaM α := do
  let key := (premise, TypeName.typeName α)
  if let some value := ((← context.premiseCache.get).find? key).bind (·.get? α) then return value
  let value ← compute
  Core.checkSystem "hammer"
  context.premiseCache.modify (·.insert key (.mk value))
  return value

/-- The user's lemmas, then the best `count` others. Each with the selector's score. -/
def GoalContext.scoredPremises (context : GoalContext) (count : Nat) : MetaM (Array (Name × Float)) := do
  let { lemmas, excluded, .. } := context.hints
  if count == 0 then return lemmas.map (·, 1)
  let lemmas := lemmas ++ (← context.hints.favoured.filterM fun name =>
    pure (!excluded.contains name) <&&> do isProp (← getConstVal name).type)
  let (count, all) := (count * 4 ^ context.width, (← context.selection).suggestions)
  let scoreAt (rank : Nat) := scoreOf s!"score {rank}" ((all[rank]?.map (·.score)).getD 0)
  context.effort.modify fun effort => { effort with
    leftPremises := effort.leftPremises || all.size > count, confidence := [0, 3, 15].flatMap scoreAt }
  let others := (all.take (count + lemmas.size + excluded.size)).filter fun { name, .. } =>
    !lemmas.contains name && !excluded.contains name
  return lemmas.map (·, 1) ++ (others.take count).map fun { name, score, .. } => (name, score)

def GoalContext.premises (context : GoalContext) (count : Nat) : MetaM (Array Name) :=
  return (← context.scoredPremises count).map (·.1)

/-- The premises, each with the traits that it gives to a move. -/
def GoalContext.rankedPremises (context : GoalContext) (count : Nat) : MetaM (Array (Name × Traits)) :=
  return (← context.scoredPremises count).mapIdx fun rank (name, score) =>
    (name, trait "premise" ++ amount "premise rank" (rank / 2) ++ scoreOf "premise score" score)

/-- Which of the goal's definitions are unfolded. -/
inductive Unfolding where
  | nothing | own | all
  deriving BEq

def GoalContext.definitions (context : GoalContext) : Unfolding → Array Name
  | .nothing => #[]
  | .own => context.vocabulary.own
  | .all => context.vocabulary.own ++ context.vocabulary.imported

/-- Adds what the project has marked. What the call itself says comes first. -/
def Hints.withMarks (hints : Hints) (env : Environment) : Hints :=
  let said := hints.lemmas ++ hints.definitions ++ hints.mentioned ++ hints.excluded
  let marked (mark : Premise.Mark) := (Premise.marked env mark).filter fun name => !said.contains name &&
    env.contains name
  { hints with excluded := hints.excluded ++ marked .never, favoured := if hints.only then #[] else marked .always }

/-- The goal's vocabulary, as the hints change it. -/
def Hints.steer (hints : Hints) (found : Premise.Vocabulary) : Premise.Vocabulary :=
  let named := hints.excluded ++ hints.definitions ++ hints.inductives
  let keep (names : Array Name) := if hints.only then #[] else names.filter (!named.contains ·)
  let (favoured, imported) := (keep found.imported).partition hints.favoured.contains
  { own := hints.definitions ++ keep found.own ++ favoured, imported
    inductives := hints.inductives ++ keep found.inductives, laws := keep found.laws }

end Mallet.Search
