module

/-! Proof scripts as text, with the parts that may prove unnecessary marked. -/

public section
namespace Mallet
open Lean

/-- An entry in a tactic's list of lemmas. -/
structure Citation where
  text : String
  name : Name
  deriving Inhabited

/-- One tactic, printed as `head flags keyword [citations] tail`. Flags and citations may be dropped. -/
structure Step where
  head : String
  flags : Array String := #[]
  keyword : String := ""
  citations : Array Citation := #[]
  brackets : String × String := ("[", "]")
  tail : String := ""
  /-- The whole step may be dropped. -/
  isOptional : Bool := false
  deriving Inhabited

/-- Steps on the main goal; then one script for each goal that the last step leaves. -/
structure Script where
  steps : Array Step
  branches : Array Script := #[]
  deriving Inhabited

def Step.render (step : Step) : String :=
  let list := if step.citations.isEmpty then ""
    else step.brackets.1 ++ ", ".intercalate (step.citations.toList.map (·.text)) ++ step.brackets.2
  " ".intercalate <| ([step.head] ++ step.flags.toList ++ [step.keyword, list, step.tail]).filter (!·.isEmpty)

def Script.of (step : Step) : Script := { steps := #[step] }

def Script.after (steps : Array Step) (script : Script) : Script := { script with steps := steps ++ script.steps }

partial def Script.lines (script : Script) : List String :=
  let steps := script.steps.toList.flatMap (·.render.splitOn "\n")
  match script.branches.toList.map lines with
  | [] => steps
  | [only] => steps ++ only
  | branches@(first :: _) =>
    if first.length == 1 && branches.all (· == first) then
      steps.dropLast ++ [s!"{steps.getLastD "skip"} <;> {first.headD ""}"]
    else steps ++ branches.flatMap (·.mapIdx fun i line => (if i == 0 then "· " else "  ") ++ line)

def Script.render (script : Script) : String := "\n".intercalate script.lines

/-- Something that a script may do without. -/
inductive Part where
  | step | flag | citation (name : Name)
  deriving Inhabited

/-- Asks `keep` about every part, always in the same order. -/
partial def Script.filterM {σ : Type} (keep : Part → StateM σ Bool) (script : Script) : StateM σ Script := do
  let steps ← script.steps.filterMapM fun step => do
    let kept ← if step.isOptional then keep .step else pure true
    let flags ← step.flags.filterM fun _ => keep .flag
    let citations ← step.citations.filterM (keep <| .citation ·.name)
    return if kept then some { step with flags, citations } else none
  return { steps, branches := ← script.branches.mapM (filterM keep) }

def Script.parts (script : Script) : Array Part :=
  ((script.filterM fun part => modifyGet fun (parts : Array Part) => (true, parts.push part)).run #[]).2

/-- Keeps the parts at these positions of `parts`. -/
def Script.keep (script : Script) (positions : Array Nat) : Script :=
  ((script.filterM fun _ => modifyGet fun (next : Nat) => (positions.contains next, next + 1)).run 0).1

end Mallet
