module
public import Mallet.Prover.Instances
public import Mallet.Search.Rule
import Mallet.Compat
import Mallet.Rules.Backward
import Mallet.Rules.Closers
import Mallet.Rules.Mathematics.Inequalities
import Mallet.Rules.Stating
import Mallet.Script.Print

/-! Rebuilds a prover's proof with the file's tactics: first from the facts that it used, then from their instances. -/

namespace Mallet.Rules
open Lean Meta Prover Search

/-- The definition, if `proof` is an instance of one of its equations. -/
def definitionOf? (definitions : Array Name) (proof : Expr) : Option Name :=
  let name := privateToUserName proof.getLambdaBody.getAppFn.constName
  definitions.find? (privateToUserName · == name.getPrefix && name.isInternalDetail)

/-- By default `grind` never splits on an implication, so it misses some purely propositional proofs. -/
def exhaustive (step : Step) : Step := { step with flags := step.flags ++ #["+splitImp", Compat.moreSplits 40] }

/-- Mathlib's arithmetic, where the file has it. -/
def byArithmetic : Closer := fun context goal => do
  unless ← canParse "linarith" do return none
  let steps := ((← linear context goal) ++ (← nonlinear context goal).take 1).flatMap (·.steps)
  firstOf (steps.toList.map ofStep) context goal

/-- States the instances that the prover took from inside hypotheses. `grind` then does without the definitions that hid
those quantifiers, with which it may instantiate them without end. -/
def byInnerInstances (problem : Problem) (used : Array Axiom) (instances : Array Substitution) (names : Array Name) :
    Closer := fun context goal => do
  let opened ← (used.filterMap (·.proof?.filter (·.isFVar))).filterMapM fun hypothesis => do
    let (claim, found) := (← instantiateMVars (← inferType hypothesis), ← innerInstances problem instances hypothesis)
    return guard (!found.isEmpty) *> some (claim.getAppFn.constName, found)
  let (steps, current) ← stateAll context.runner goal ((opened.flatMap (·.2)).toList.eraseDups.toArray.map (·, none))
  if steps.isEmpty then return none
  current.withContext do
    let step ← grindStep context (names.filter fun name => !opened.any (·.1 == name))
    return (← ofStep step context current).map (·.after steps)

/-- `again` is tried last, if the instances named a witness that the prover could not. -/
public def rebuildFrom (problem : Problem) (used : Array Axiom) (instances : Array Substitution) (again : Closer) :
    Closer := fun context goal => do
  let distinct (names : Array Name) := names.toList.eraseDups.toArray
  let lemmas := distinct <| used.filterMap fun | { origin := .lemma name, .. } => some name | _ => none
  let definitions := distinct <| used.filterMap fun | { origin := .definition name, .. } => some name | _ => none
  let split := distinct <| used.filterMap fun | { origin := .cases name, .. } => some name | _ => none
  let running (step : MetaM Step) : Closer := fun context goal => do ofStep (← step) context goal
  let names := lemmas ++ definitions
  let byNames := running (grindStep context (names ++ split))
  let fromNames := firstOf [(running do simpStep context (← simpHead) names).within 100,
    (byInnerInstances problem used instances (names ++ split)).within 300, byNames.within 300,
    (backwardFrom lemmas .instances).within 150,
    (running (exhaustive <$> grindStep context (names ++ split) true)).within 150]
  if let some script ← fromNames context goal then return script
  let special ← (joinNested problem instances).filterMapM (instanceProof? problem)
  let whole := used.filterMap fun fact =>
    if instances.any (·.any (binds ·.1 fact.formula)) then none else fact.proof?.filter (!·.isFVar)
  let proofs := (special ++ whole).toList.eraseDups.toArray
  let inOneLine : MetaM Step := do
    let step ← grindStep context (definitions ++ split) true
    let terms ← (proofs.filter (definitionOf? definitions · |>.isNone)).filterMapM (printTerm? ·)
    let citations := step.citations ++ terms.map ({ text := ·, name := .anonymous })
    return exhaustive { step with flags := #["+lax"], citations }
  if let some script ← (running inOneLine).within 400 context goal then return script
  let (steps, current) ← stateAll context.runner goal <| ← proofs.mapM fun proof => do
    let citation? ← (definitionOf? definitions proof).bindM (cite? ·)
    return (proof, citation?.map (s!"grind [{·.text}]"))
  trace[mallet.prover] "with {steps.size} facts stated:\n{current}"
  let finish := firstOf <| [(running (exhaustive <$> grindStep context split true)).within 700,
    byArithmetic.within 500, byNames.within 500,
    (running (simpStep context "simp_all" #[] true)).within 200, omegaOrLia.within 100,
    (backwardFrom lemmas .default).within 300] ++ if steps.any (·.namesWitness) then [again] else []
  if let some script ← finish context current then return script.after steps
  unless steps.isEmpty do context.effort.modify fun effort => { effort with leads := effort.leads.push { steps } }
  return none

end Mallet.Rules
