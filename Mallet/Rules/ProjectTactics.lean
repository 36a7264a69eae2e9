module
public import Mallet.Search.Rule

/-! The tactics and rules that a project lends to the search. -/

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

def ruleOf (id name : String) (moves : Moves) : Rule :=
  { id, name, action := .step fun context goal => do
      if context.hints.only then return #[] else return (← moves goal).map (.of ·) }

/-- It has no proposals unless the option is set, so the model never learns of it, and it starts as a new rule. -/
public def projectRule : Rule := ruleOf "project" "your tactics" fun _ => return (← projectTactics).1.toArray

unsafe def movesOfUnsafe (name : Name) : CoreM Moves := evalConst Moves name

/-- The attribute has checked its type. -/
@[implemented_by movesOfUnsafe] def movesOf (_ : Name) : CoreM Moves := throwError "unreachable"

/-- Those with `@[hammer_rule]`. Each has its full name as its id. -/
public def registeredRules : CoreM (Array Rule) := do
  (Premise.marked (← getEnv) .rule).mapM fun name => do
    let id := (privateToUserName name).toString
    return { ruleOf id id (← movesOf name) with source := "registered" }

end Mallet.Rules
