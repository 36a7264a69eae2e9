module

/-! Proof scripts as trees of text, with the parts that may prove unnecessary marked. -/

public section
namespace Mallet
open Lean

/-- An entry in a tactic's list of lemmas. -/
structure Citation where
  text : String
  name : Name
  deriving Inhabited

/-- How the goals that a step leaves are written. -/
inductive Layout where
  | bullets
  /-- `with | cons x xs ih => …`, for a tactic whose new locals are just the fields of each case. -/
  | alternatives
  /-- `case cons x xs => …` -/
  | cases
  /-- The step is `have name : claim`. Its first goal is the claim, and its second is the rest of the proof. -/
  | lemma
  /-- The step states a fact with `?_` for its assumptions. Its first goal is the rest of the proof. -/
  | holes
  /-- The step ran beside other goals, which are now among its own. So `<;>` would not reach them all. -/
  | shared
  deriving Inhabited, BEq

/-- One end of a chain, as lines of a `calc`. -/
structure ChainLink where
  isFirst : Bool
  /-- As `_ ≤ b := h`. -/
  proved : String
  /-- As `_ ≤ c`: the claim that the step leaves. -/
  left : String

/-- One tactic, printed as `head flags keyword [citations] tail`. Flags and citations may be dropped. -/
structure Step where
  head : String
  flags : Array String := #[]
  keyword : String := ""
  citations : Array Citation := #[]
  brackets : String × String := ("[", "]")
  tail : String := ""
  layout : Layout := .bullets
  /-- The whole step may be dropped. -/
  isOptional : Bool := false
  /-- The hypothesis that the step states, if it does nothing else. -/
  states? : Option Name := none
  /-- It takes an existential apart. -/
  namesWitness : Bool := false
  link? : Option ChainLink := none
  /-- It is known to need all its parts. -/
  isMinimal : Bool := false
  deriving Inhabited

/-- A name for a local that a step left inaccessible. -/
structure Binder where
  name : String
  isExplicit : Bool := true
  /-- A pattern has `_` for it. -/
  isHidden : Bool := false

/-- How a script takes up its goal. -/
structure Entry where
  tag : String := ""
  /-- As `rename_i` would take them. An instance is `_`. -/
  binders : Array Binder := #[]
  /-- The script proves several goals that share a metavariable, and so gets no bullet. -/
  isCluster : Bool := false
  deriving Inhabited

/-- Steps on the main goal; then one script for each goal that the last step leaves. -/
structure Script where
  steps : Array Step
  branches : Array Script := #[]
  entry : Entry := {}
  deriving Inhabited

def Step.render (step : Step) : String :=
  let list := if step.citations.isEmpty then ""
    else step.brackets.1 ++ ", ".intercalate (step.citations.toList.map (·.text)) ++ step.brackets.2
  " ".intercalate <| ([step.head] ++ step.flags.toList ++ [step.keyword, list, step.tail]).filter (!·.isEmpty)

def Script.of (step : Step) : Script := { steps := #[step] }

def Script.after (steps : Array Step) (script : Script) : Script := { script with steps := steps ++ script.steps }

def Script.layout (script : Script) : Layout := (script.steps.back?.map (·.layout)).getD .shared

partial def Script.allSteps (script : Script) : Array Step := script.steps ++ script.branches.flatMap allSteps

partial def Script.mapSteps (change : Step → Step) (script : Script) : Script :=
  { script with steps := script.steps.map change, branches := script.branches.map (mapSteps change) }

/-- Something that a script may do without. -/
inductive Part where
  | step (states? : Option Name) | flag (text : String) | citation (name : Name)
  deriving Inhabited

/-- Asks `keep` about every part, always in the same order. -/
partial def Script.filterM {σ : Type} (keep : Part → StateM σ Bool) (script : Script) : StateM σ Script := do
  let steps ← script.steps.mapM fun step => do
    if step.isMinimal then return some step
    let kept ← if step.isOptional then keep (.step step.states?) else pure true
    let flags ← step.flags.filterM (keep <| .flag ·)
    let citations ← step.citations.filterM (keep <| .citation ·.name)
    return if kept then some { step with flags, citations } else none
  let branches ← script.branches.mapM (filterM keep)
  let losesLemma := script.layout == .lemma && steps.back?.any (·.isNone)
  return { script with steps := steps.reduceOption, branches := if losesLemma then branches.drop 1 else branches }

def Script.parts (script : Script) : Array Part :=
  ((script.filterM fun part => modifyGet fun (parts : Array Part) => (true, parts.push part)).run #[]).2

/-- Keeps the parts at these positions of `parts`. -/
def Script.keep (script : Script) (positions : Array Nat) : Script :=
  ((script.filterM fun _ => modifyGet fun (next : Nat) => (positions.contains next, next + 1)).run 0).1

end Mallet
