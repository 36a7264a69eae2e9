module
public import Mallet.Search.Rule
import Mallet.Rules.Logic
import Mallet.Script.Print

/-! Adds a proof term to the hypotheses, as a step of the script. -/

namespace Mallet.Rules
open Lean Meta Search

/-- States `proof` in the plainest way that gives it the same type, and gives the goal that this leaves. An existential
is taken apart at once. `byName?` is a tactic that proves it without naming an equation of a definition. -/
public def state? (runner : Runner) (goal : MVarId) (proof : Expr) (byName? : Option String := none) :
    MetaM (Option (Step × MVarId)) := goal.withContext do
  let type ← Core.betaReduce (← instantiateMVars (← inferType proof))
  let pattern? ← if type.isAppOf ``And then pure none else pattern? (← whnfD type)
  let start := pattern?.elim s!"have {← freshName `h}" (s!"obtain {·}")
  let forms := [(none, Style.plain), (some Style.plain, .plain), (some .typedBinders, .typedBinders), (none, .explicit)]
  (forms.filter (byName?.isNone || ·.1.isSome)).findSomeM? fun (typeStyle?, style) => orUndo do
    let some value ← byName?.elim (printTerm? proof style) (pure s!"by {·}") | return none
    let ascribe (style : Style) : MetaM (Option String) := return (← printTerm? type style).map (s!" : {·}")
    let some ascription ← typeStyle?.elim (pure (some "")) ascribe | return none
    let some (head, next) ← runner.advance? goal #[s!"{start}{ascription} := {value}"] | return none
    next.withContext do
      let some stated := (← getLCtx).lastDecl | return none
      let isFaithful := pattern?.isSome || (← withReducible (isDefEq stated.type type))
      return guard isFaithful *> some ({ head, isOptional := true }, next)

/-- States those of `proofs` that can be printed, one after another. -/
public def stateAll (runner : Runner) (goal : MVarId) (proofs : Array (Expr × Option String)) :
    MetaM (Array Step × MVarId) :=
  proofs.foldlM (init := (#[], goal)) fun (steps, goal) (proof, byName?) => do
    let some (step, next) ← state? runner goal proof byName? | return (steps, goal)
    return (steps.push step, next)

end Mallet.Rules
