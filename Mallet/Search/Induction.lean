module
public import Mallet.Search.Basic
import Lean.Meta.RecExt
import Lean.Structure
import Mallet.Script.Print
import Mallet.Search.Openings

/-! Induction and case analysis as a first step. -/

public section
namespace Mallet.Search
open Lean Meta

private def inductiveOf? (decl : LocalDecl) : MetaM (Option InductiveVal) := do
  if decl.isLet || (← isClass? decl.type).isSome then return none
  isInductive? (← whnfD decl.type).getAppFn.constName

/-- The values that the target speaks of, latest first. -/
private def variablesOf (goal : MVarId) : MetaM (Array LocalDecl) := do
  let target ← instantiateMVars (← goal.getType)
  (← hypotheses).reverse.filterM fun decl => do
    return target.containsFVar decl.fvarId && !decl.isLet && !(← isProp decl.type) &&
      !(← isTypeFormerType decl.type) && (← isClass? decl.type).isNone

/-- Structural induction, with the other variables fixed and then generalised; and the induction of the
user's recursive functions. -/
def inductionSteps : Offer := fun context goal => do
  let variables ← variablesOf goal
  let isRecursive (decl : LocalDecl) := return (← inductiveOf? decl).any (·.isRec)
  let derivations ← (← hypotheses).filterM fun decl => do
    isProp decl.type <&&> return (← inductiveOf? decl).any fun info =>
      info.isRec && context.vocabulary.inductives.contains info.name
  let mut (structural, generalised) := ((#[] : Array Step), (#[] : Array Step))
  for subject in derivations ++ (← variables.reverse.filterM isRecursive) do
    let head := s!"induction {← printLocal subject.fvarId}"
    let type ← instantiateMVars subject.type
    let isFree (other : LocalDecl) := other.fvarId != subject.fvarId && !type.containsFVar other.fvarId
    let others ← (variables.reverse.filter isFree).mapM (printLocal ·.fvarId)
    structural := structural.push { head }
    unless others.isEmpty do
      generalised := generalised.push { head, flags := #[" ".intercalate ("generalizing" :: others.toList)] }
  let functions ← citeAll (← (context.definitions .own).filterM (isRecursiveDefinition ·))
  let functional := functions.map fun { text, .. } => { head := s!"fun_induction {text}" }
  return structural.take 1 ++ functional ++ generalised ++ structural.drop 1

def inductionThen (next : Strategy) : Strategy := introducing <| naming <| inductionSteps.andThen next

/-- Induction by a premise that is an eliminator, such as `Finset.induction_on`. -/
def eliminatorThen (count : Nat) (next : Strategy) : Strategy := introducing <| naming fun context goal => do
  let eliminators ← (← context.premises count).filterM fun name => do
    let conclusion := (← getConstVal name).type.getForallBody
    return conclusion.isApp && conclusion.getAppFn.isBVar
  let variables ← variablesOf goal
  (← citeAll (eliminators.take 3)).findSomeM? fun { text, .. } => variables.findSomeM? fun subject => do
    after { head := s!"induction {← printLocal subject.fvarId} using {text}" } next context goal

/-- Takes apart the variables that are pairs, options, quotients and the like: all at once, then each alone. -/
def casesSteps : Offer := fun _ goal => do
  let splits ← (← variablesOf goal).filterMapM fun decl => do
    let name ← printLocal decl.fvarId
    if (← whnfD decl.type).isAppOf ``Quot then return some s!"obtain ⟨{name}⟩ := {name}"
    return (← inductiveOf? decl).map fun _ => s!"cases {name}"
  let together := if splits.size > 1 then #[" <;> ".intercalate splits.toList] else #[]
  return (together ++ splits.take 3).map ({ head := · })

def casesThen (next : Strategy) : Strategy := introducing <| naming <| casesSteps.andThen next

end Mallet.Search
