module
public import Mallet.Search.Rule
public import Mallet.Script.Print
import Mallet.Rules.Comparisons
import Mallet.Rules.Logic

/-! Adds a fact to the hypotheses, as a step of the script. -/

public section
namespace Mallet.Rules
open Lean Meta Search

/-- States `claim` in the plainest way that Lean reads back, and gives the goal that this leaves. An existential is
taken apart at once. `proof` gives the text of its proof, which says nothing of the claim if that `isTactic`. The
`trusted` parts of that text are not run, so with any of them the goal serves only to plan further steps. -/
def stateAs? (runner : Runner) (goal : MVarId) (claim : Expr) (proof : Style → MetaM (Option String))
    (isTactic := false) (trusted : List String := []) : MetaM (Option (Step × MVarId)) := goal.withContext do
  let claim ← Core.betaReduce (← instantiateMVars claim)
  let pattern? ← if claim.isAppOf ``And then pure none else pattern? (← whnfD claim)
  let name ← freshName `h
  let start := pattern?.elim s!"have {name}" (s!"obtain {·}")
  let casts := if mentions claim [``Nat.cast, ``Int.cast] then [(some Style.typedCasts, Style.typedCasts)] else []
  let forms := [(none, Style.plain), (some Style.plain, .plain)] ++ casts ++
    [(some .typedBinders, .typedBinders), (none, .annotated), (none, .explicit)]
  (forms.filter (!isTactic || ·.1.isSome)).findSomeM? fun (claimStyle?, style) => orUndo do
    let some value ← proof style | return none
    let ascribe (style : Style) : MetaM (Option String) := return (← printTerm? claim style).map (s!" : {·}")
    let some ascription ← claimStyle?.elim (pure (some "")) ascribe | return none
    let head := s!"{start}{ascription} := {value}"
    let some (_, next) ← runner.advance? goal #[trusted.foldl (·.replace · "sorry") head] | return none
    next.withContext do
      let some stated := (← getLCtx).lastDecl | return none
      let isFaithful := pattern?.isSome || (← withTransparency .instances (isDefEq stated.type claim))
      let step : Step := { head, isOptional := true, states? := guard pattern?.isNone *> some name
                           namesWitness := pattern?.isSome }
      return guard isFaithful *> some (step, next)

/-- The plainest text that Lean reads back as a proof of what `proof` proves, with no statement to go by. -/
def printAlone? (runner : Runner) (goal : MVarId) (proof : Expr) : MetaM (Option String) :=
  [Style.plain, .typedBinders].findSomeM? fun style => withoutModifyingState do
    let some text ← printTerm? proof style | return none
    let some (_, next) ← runner.advance? goal #[s!"have := {text}"] | return none
    let some stated := (← next.getDecl).lctx.lastDecl | return none
    return guard (← next.withContext (unifies .default stated.type (← inferType proof))) *> some text

/-- `byName?` is a tactic that proves the same without naming an equation of a definition. -/
def state? (runner : Runner) (goal : MVarId) (proof : Expr) (byName? : Option String := none) :
    MetaM (Option (Step × MVarId)) := goal.withContext do
  let print (style : Style) := byName?.elim (printTerm? proof style) (pure s!"by {·}")
  stateAs? runner goal (← inferType proof) print byName?.isSome

/-- States those of `proofs` that can be printed, one after another. -/
def stateAll (runner : Runner) (goal : MVarId) (proofs : Array (Expr × Option String)) : MetaM (Array Step × MVarId) :=
  proofs.foldlM (init := (#[], goal)) fun (steps, goal) (proof, byName?) => do
    let some (step, next) ← state? runner goal proof byName? | return (steps, goal)
    return (steps.push step, next)

end Mallet.Rules
