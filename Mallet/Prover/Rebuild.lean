module
public import Mallet.Prover.Instances
public import Mallet.Search.Basic
import Mallet.Script.Print
import Mallet.Search.Backward
import Mallet.Search.Closers
import Mallet.Search.Openings

/-! Rebuilds a prover's proof with core tactics: first from the facts that it used, then from their instances. -/

namespace Mallet.Prover
open Lean Meta Search

/-- States `proof` as a hypothesis, in the plainest way that gives it the same type. -/
def state? (runner : Runner) (goal : MVarId) (proof : Expr) : MetaM (Option (String × MVarId)) := goal.withContext do
  let type ← Core.betaReduce (← instantiateMVars (← inferType proof))
  let shadows := ((← getLCtx).findFromUserName? `this).any fun decl => proof.containsFVar decl.fvarId
  let start ← match ← witnessPattern? type with
    | some pattern => pure s!"obtain {pattern}"
    | none => if shadows then pure s!"have {← freshName `h}" else pure "have"
  let forms := [(none, Style.plain), (some Style.plain, .plain), (some .typedBinders, .typedBinders), (none, .explicit)]
  forms.findSomeM? fun (typeStyle?, style) => orUndo do
    let some value ← printTerm? proof style | return none
    let ascribe (style : Style) : MetaM (Option String) := return (← printTerm? type style).map (s!" : {·}")
    let some ascription ← typeStyle?.elim (pure (some "")) ascribe | return none
    let some (text, next) ← runner.advance? goal #[s!"{start}{ascription} := {value}"] | return none
    next.withContext do
      let some stated := (← getLCtx).lastDecl | return none
      let isFaithful := start.startsWith "obtain" || (← withReducible (isDefEq stated.type type))
      return if isFaithful then some (text, next) else none

public def stating (proof : Expr) (next : Strategy) : Strategy := fun context goal => orUndo do
  let some (head, stated) ← state? context.runner goal proof | return none
  return (← stated.withContext (next context stated)).map (·.after #[{ head, isOptional := true }])

/-- `again` is tried last, if the instances named a witness that the prover could not. -/
public def rebuildFrom (problem : Problem) (used : Array Axiom) (instances : Array Substitution) (again : Strategy) :
    Strategy :=
  fun context goal => do
  let distinct (names : Array Name) := names.toList.eraseDups.toArray
  let lemmas := distinct <| used.filterMap fun | { origin := .lemma name, .. } => some name | _ => none
  let definitions := distinct <| used.filterMap fun | { origin := .definition name, .. } => some name | _ => none
  let split := distinct <| used.filterMap fun | { origin := .cases name, .. } => some name | _ => none
  let grind (names : Array Name) (only : Bool) : Strategy := fun context goal => do
    ofStep (← grindStep context names only) context goal
  let simp (names : Array Name) (only : Bool) : Strategy := fun context goal => do
    ofStep (← simpStep context "simp_all" names only) context goal
  let names := lemmas ++ definitions
  let fromNames := firstOf [(simp names false).within 100, (grind (names ++ split) false).within 300,
    (backwardFrom lemmas .instances).within 150]
  if let some script ← fromNames context goal then return script
  let special ← (joinNested problem instances).filterMapM (instanceProof? problem)
  let whole := used.filterMap fun fact =>
    if instances.any (·.any (binds ·.1 fact.formula)) then none else fact.proof?.filter (!·.isFVar)
  let mut (steps, current) := ((#[] : Array Step), goal)
  for proof in (special ++ whole).toList.eraseDups do
    if let some (head, next) ← state? context.runner current proof then
      (steps, current) := (steps.push { head, isOptional := true }, next)
  trace[mallet.prover] "with {steps.size} facts stated:\n{current}"
  -- By default `grind` never splits on an implication, so it misses some purely propositional proofs.
  let exhaustive : Strategy := fun context goal => do
    let step ← grindStep context split true
    ofStep { step with flags := step.flags ++ #["+splitImp", "(splits := 40)"] } context goal
  let finish := firstOf <| [exhaustive.within 700, (grind (names ++ split) false).within 500,
    (simp #[] true).within 200, (tactic "omega").within 100, (backwardFrom lemmas .default).within 300] ++
      if steps.any (·.head.startsWith "obtain") then [again] else []
  return (← finish context current).map (·.after steps)

end Mallet.Prover
