module
public import Mallet.Search.Rule

/-! The tactics that a project lends to the search. -/

namespace Mallet.Rules
open Lean Meta Search

public register_option mallet.tactics : String := {
  defValue := ""
  descr := "Tactics of your own that `hammer` tries at every goal, with commas between them." }

/-- A comma inside brackets belongs to its tactic. -/
public def splitTactics (text : String) : List String :=
  let read : Nat × String × List String → Char → Nat × String × List String
    | (0, current, earlier), ',' => (0, "", current :: earlier)
    | (depth, current, earlier), char =>
      (depth + ("([{⟨".contains char).toNat - (")]}⟩".contains char).toNat, current.push char, earlier)
  let (_, last, earlier) := text.foldl read (0, "", [])
  ((last :: earlier).reverse.map (·.trimAscii.toString)).filter (!·.isEmpty)

/-- Those that the file can parse, and the others. A project's first files cannot yet import its tactics. -/
def projectTactics : CoreM (List String × List String) := do
  (splitTactics (mallet.tactics.get (← getOptions))).partitionM canParse

public def adviceOnTactics : CoreM MessageData := do
  let (_, unknown) ← projectTactics
  return if unknown.isEmpty then m!"" else m!"\n`mallet.tactics` names {", ".intercalate (unknown.map (s!"`{·}`"))}, \
    which this file cannot parse. Import the tactic, or correct the option."

/-- Each may close the goal, or leave goals to the search. -/
public def projectRule : Rule :=
  { id := "project", name := "your tactics", millis := 20, budget := 500
    prior := fun shape => if shape.follows "project" then 0.2 else 0.6
    action := .step fun context _ => do
      if context.hints.only then return #[] else return (← projectTactics).1.toArray.map (.of ·) }

end Mallet.Rules
