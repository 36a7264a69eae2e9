module
public import Mallet.Search.Rule
import Lean.Meta.KAbstract
import Lean.Util.CollectMVars
import Lean.Util.FindExpr
import Mallet.Rules.Closers
import Mallet.Script.Print
import Mallet.Unfinished

/-! Rewriting, simplifying and unfolding, in the target and in hypotheses. -/

namespace Mallet.Rules
open Lean Meta Search

/-- Whether a term under a binder has the head of `pattern`. `rw` cannot reach there, and `simp only` can. -/
def occursBound (pattern place : Expr) : Bool :=
  pattern.getAppFn.isConst && (place.find? fun term =>
    term.hasLooseBVars && term.isAppOfArity pattern.getAppFn.constName pattern.getAppNumArgs).isSome

/-- The steps that rewrite `place` with `fact`, in each direction that fits. `location` is as in `at h`. -/
def rewrites (text : String) (fact : MetaM Expr) (place : Expr) (location : String) : MetaM (Array Proposal) := do
  #["", "← "].filterMapM fun direction => withoutModifyingState do
    let (_, _, conclusion) ← forallMetaTelescope (← instantiateMVars (← inferType (← fact)))
    let conclusion := conclusion.cleanupAnnotations
    let some (left, right) := (conclusion.eq?.map (·.2)) <|> conclusion.iff? | return none
    let pattern := if direction.isEmpty then left else right
    if pattern.getAppFn.isMVar then return none
    -- The other side must not bring a value out of nowhere, as `0` to `?a * 0` would.
    let bound := (pattern.collectMVars {}).result
    let isFree (hole : MVarId) : MetaM Bool := do
      let type ← hole.getType
      if bound.contains hole then return false
      notM (isProp type <||> pure type.getForallBody.isSort <||> Option.isSome <$> isClass? type)
    let odds := if ← (conclusion.collectMVars {}).result.anyM isFree then 0.1 else 1
    let abstracted? ← withHeartbeats? 200000 (withTransparency .instances (kabstract place pattern))
    let step (head : String) : Step := { head := s!"{head} [{direction}{text}]", tail := location }
    if abstracted?.any (·.hasLooseBVars) then return some { steps := #[step "rw"], odds }
    return guard (occursBound pattern place) *> some { steps := #[step "simp only"], odds := 0.6 * odds }

/-- The hypotheses and then the premises, each as it is written. -/
def equations (context : GoalContext) (count : Nat) : MetaM (Array (String × MetaM Expr)) := do
  let own ← (← hypotheses).reverse.mapM fun decl => return (← printLocal decl.fvarId, pure decl.toExpr)
  let premises ← citeAll (← ((← context.premises count) ++ context.vocabulary.laws.take 8).filterM isEquation)
  return own ++ premises.map fun { name, text } => (text, freshConstant name)

def rewritingTarget (count : Nat) : Proposer := fun context goal => do
  let target ← instantiateMVars (← goal.getType)
  (← equations context count).flatMapM fun (text, fact) => rewrites text fact target ""

def rewritingHypotheses (count : Nat) : Proposer := fun context _ => do
  let places ← ((← hypotheses).reverse.take 4).mapM fun decl =>
    return (← printLocal decl.fvarId, ← instantiateMVars decl.type)
  (← equations context count).flatMapM fun (text, fact) => (places.filter (·.1 != text)).flatMapM fun (name, place) =>
    rewrites text fact place s!"at {name}"

/-- Shows the bodies of the goal's definitions, one at a time, wherever they stand. -/
def unfolding : Proposer := fun context goal => do
  let target ← instantiateMVars (← goal.getType)
  (← citeAll (context.definitions .all)).filterMapM fun { name, text } => do
    let occursIn (term : Expr) := (term.find? (·.isConstOf name)).isSome
    let places ← (← hypotheses).filterM fun decl => occursIn <$> instantiateMVars decl.type
    if places.isEmpty && !occursIn target then return none
    let names := (← places.mapM (printLocal ·.fvarId)).toList ++ if occursIn target then ["⊢"] else []
    let tail := if places.isEmpty then "" else " ".intercalate ("at" :: names)
    let odds := if context.vocabulary.own.contains name then 1.5 else 1
    return some { steps := #[{ head := s!"unfold {text}", tail }], odds }

/-- Simplifies as far as the definitions go; or by their lemmas alone, which unfolding would keep from matching. -/
public def simplifying : Proposer := fun context _ =>
  return distinct #[← simpWith context 0 .own, ← simpWith context 0]

def simplifyingWithPremises : Proposer := fun context _ => do
  let steps := [← simpWith context 4 .own, ← simpWith context 6 (only := true), ← simpWith context 0 .all]
  return (steps.filter (!·.citations.isEmpty)).toArray.map .ofStep

public def simplifyRule : Rule :=
  { id := "simplify", name := "simp", millis := 12, action := .step simplifying
    prior := fun shape => if shape.follows "simplify" then 0 else if shape.hasDefinitions then 0.3 else 0.2 }

public def rewritingRules : Array Rule := #[simplifyRule,
  { id := "simplify-premises", name := "simp", usesPremises := true, millis := 20
    prior := fun shape => if shape.follows "simplify-premises" then 0 else 0.07
    action := .step simplifyingWithPremises },
  { id := "rewrite", name := "rewriting", usesPremises := true, prior := (0.1 * ·.trustInLibrary), millis := 3
    action := .step (rewritingTarget 24) },
  { id := "rewrite-hypothesis", name := "rewriting", usesPremises := true, millis := 4
    prior := fun shape => if shape.hasHypotheses then 0.04 else 0, action := .step (rewritingHypotheses 16) },
  { id := "unfold", name := "unfolding", prior := fun _ => 0.08, action := .step unfolding }]

end Mallet.Rules
