module
public import Mallet.Search.Rule
import Lean.Meta.Instances
import Lean.Meta.Transform
import Lean.Meta.WHNF
import Lean.Util.FoldConsts
import Mallet.Premise.Usage
import Mallet.Script.Print

/-! Sees through the notation that a project gives its own types, as in `instance : Add Vec := ⟨Vec.add⟩`. No tactic
does, until the project has lemmas for it. -/

namespace Mallet.Rules
open Lean Meta Search

/-- An instance of the open file, or one for a type that has few lemmas. -/
def isBareInstance (name : Name) : MetaM Bool := do
  let env ← getEnv
  unless isInstanceCore env name do return false
  unless env.isImportedConst name do return true
  let types := (← getConstVal name).type.getForallBody.getAppArgs.filterMap (·.getAppFn.constName?)
  types.anyM fun type => pure (!Premise.isBuiltIn env type && !isInstanceCore env type) <&&> Premise.isBare type

/-- `claim`, with the operations of those instances replaced by what they stand for. -/
def withoutNotation (instances : Array Name) (claim : Expr) : MetaM Expr :=
  Meta.transform claim (pre := fun (term : Expr) => do
    let some { fromClass := true, numParams, .. } ← term.getAppFn.constName?.bindM getProjectionFnInfo?
      | return .continue
    unless term.getAppArgs[numParams]?.any (·.getUsedConstants.any instances.contains) do return .continue
    if (← isProof term) || (← isClass? (← inferType term)).isSome then return .done term
    return (← unfoldProjInst? term).elim .continue (.visit ·.headBeta))

/-- A field that Lean has wrapped, in an instance that a type takes over from another. -/
def isUnnameable : Name → Bool
  | .str _ last => last.startsWith "_aux"
  | _ => false

def seeingThrough : Proposer := fun context goal => do
  if context.hints.only then return #[]
  let own ← (← hypotheses).mapM fun decl => return (s!"at {← printLocal decl.fvarId}", ← instantiateMVars decl.type)
  let places := own.push ("", ← instantiateMVars (← goal.getType))
  let instances ← (places.flatMap (·.2.getUsedConstants)).filterM isBareInstance
  if instances.isEmpty then return #[]
  let steps ← places.filterMapM fun (tail, claim) => do
    let plain ← withoutNotation instances claim
    if plain == claim || plain.getUsedConstants.any isUnnameable then return none
    Style.all.findSomeM? fun style => withoutModifyingState do
      let some text ← printTerm? plain style | return none
      let step : Step := { head := s!"change {text}", tail, isOptional := true }
      return (← context.runner.run? goal step.render).map fun _ => step
  return if steps.isEmpty then #[] else #[{ steps }]

public def notationRule : Rule :=
  { id := "unfold", source := "notation", name := "unfolding", applies := (·.target != .forall)
    action := .step seeingThrough }

end Mallet.Rules
