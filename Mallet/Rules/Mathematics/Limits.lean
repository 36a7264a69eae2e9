module
public import Mallet.Search.Rule
import Lean.Meta.AppBuilder
import Lean.Meta.Tactic.Assumption
import Lean.Util.FindExpr
import Mallet.Compat.Mathlib
import Mallet.Rules.Comparisons
import Mallet.Rules.Readings
import Mallet.Rules.Stating
import Mallet.Script.Print

/-! The algebra of limits: a function's limit is computed from its form, and then compared with the one claimed. -/

namespace Mallet.Rules
open Lean Meta Search

def tendsto : Name := `Filter.Tendsto

/-- `f` and `g`, where `function` is `fun x => f (g x)`. -/
def decomposed? (function : Expr) : Option (Expr × Expr) := do
  let .lam name domain (.app outer inner) kind := function | none
  guard (!outer.hasLooseBVars && inner.hasLooseBVars && !inner.isBVar)
  return (outer, Expr.eta (.lam name domain inner kind))

/-- Like `mkAppOptM`, but the arguments may have holes, and those not given may stay open. -/
def withHoles (name : Name) (arguments : Array (Option Expr)) : MetaM Expr := do
  let function ← mkConstWithFreshMVarLevels name
  let (holes, _, _) ← forallMetaBoundedTelescope (← inferType function) arguments.size
  for hole in holes, argument? in arguments do
    if let some argument := argument? then guard (← isDefEq hole argument)
  instantiateMVars (mkAppN function holes)

/-- Proves `claim`, a `Tendsto` whose limit may be open. Side conditions that are no hypothesis are left as holes. -/
partial def limit? (rules : Array Reading) (claim : Expr) : (depth : Nat) → MetaM (Option Expr)
  | 0 => pure none
  | depth + 1 => do
    let byRule (rule : Reading) : MetaM (Option Expr) := orUndo do
      let (proof, arguments, conclusion) ← rule.open
      unless ← unifies .instances conclusion claim do return none
      for (argument, kind) in arguments do
        if ← argument.mvarId!.isAssigned then continue
        let type ← Core.betaReduce (← instantiateMVars (← inferType argument))
        if type.isAppOf tendsto then
          let some inner ← limit? rules type depth | return none
          argument.mvarId!.assign inner
        else if kind.isInstImplicit then
          unless ← isDefEq argument (← synthInstance type) do return none
        else if ← isProp type then discard <| argument.mvarId!.assumptionCore
      return proof
    let byComposition : MetaM (Option Expr) := orUndo do
      let #[_, _, function, source, limit] := (← instantiateMVars claim).getAppArgs | return none
      let some (outer, inner) := decomposed? function | return none
      let range := (← whnfForall (← inferType outer)).bindingDomain!
      let middle ← mkFreshExprMVar (← mkAppM `Filter #[range])
      let stating (function source limit : Expr) := withHoles tendsto #[none, none, function, source, limit]
      let some first ← limit? rules (← stating inner source middle) depth | return none
      let some second ← limit? rules (← stating outer middle limit) depth | return none
      withHoles `Filter.Tendsto.comp #[none, none, none, none, none, none, none, none, second, first]
    (← rules.findSomeM? byRule).elim byComposition (pure ∘ some)

/-- The facts that conclude a `Tendsto` of a particular function. A continuous function's is one. -/
def limitReadings (context : GoalContext) : MetaM (Array Reading) := do
  let own ← (← hypotheses).reverse.flatMapM fun decl => do
    let derived ← #[`Continuous.tendsto, `ContinuousAt.tendsto].filterMapM (quietly? <| mkAppM · #[decl.toExpr])
    (#[decl.toExpr] ++ derived).flatMapM fun proof => (·.take 1) <$> readingsOf proof 0
  let known ← Compat.Mathlib.available (Compat.Mathlib.knownLimits ++ Compat.Mathlib.limitLaws)
  let names := known ++ (← context.premises 24).filter (← getEnv).contains
  let general ← names.flatMapM fun name => (·.take 1) <$> readingsOfPremise context name 0
  return (own ++ general).filter fun { type, .. } =>
    type.getForallBody.isAppOfArity tendsto 5 && !(type.getForallBody.getArg! 2).isBVar

/-- Tuned: the deepest nesting of operations. -/
def maxNesting : Nat := 6

def simpaFrom (term : String) : Proposal := .ofStep { head := "simpa", tail := s!"using {term}" }

def computingLimit : Proposer := fun context goal => do
  let target ← targetOf goal
  unless target.isAppOfArity tendsto 5 do return #[]
  let limit := target.appArg!
  let claim ← if limit.isAppOfArity `nhds 3 then
      pure (target.appFn!.app (limit.appFn!.app (← mkFreshExprMVar (limit.getArg! 0))))
    else pure target
  let some proof ← limit? (← limitReadings context) claim maxNesting | return #[]
  let proof ← instantiateMVars proof
  if proof.isFVar then return #[]
  let texts ← (← printAlone? context.runner goal proof).elim
    (List.eraseDups <$> [Style.plain, .typedBinders].filterMapM (printTerm? proof ·)) (pure [·])
  return texts.toArray.flatMap fun text => #[.of s!"convert {text} using 2", simpaFrom text]

/-- The target's function as a sum, difference, product or quotient of two that have the same property. -/
def pairing : Proposer := fun _ goal => do
  let target ← targetOf goal
  let property := target.getAppFn.constName
  unless (← getEnv).contains (property ++ `add) && (comparison? target).isNone do return #[]
  let known ← (← hypotheses).filterMapM fun decl => do
    let claim ← instantiateMVars decl.type
    return guard (claim.isAppOf property) *> some (decl.toExpr, claim)
  let inverses := [(``HSub.hSub, `add), (``HAdd.hAdd, `sub), (``HDiv.hDiv, `mul), (``HMul.hMul, `div)]
  known.flatMapM fun (one, claim) => (known.filter (·.1 != one)).flatMapM fun (other, _) => do
    let undoing := inverses.filter fun (operation, _) => mentions claim [operation]
    let sums := if claim.getAppArgs.any (·.isLambda) && mentions claim [``HSub.hSub] then [(other, `sub, one)] else []
    let terms ← (undoing.map (one, ·.2, other) ++ sums).filterMapM fun (left, name, right) =>
      quietly? (mkAppM (property ++ name) #[left, right])
    return (← terms.toArray.filterMapM (printTerm? ·)).flatMap fun text =>
      #[simpaFrom text, .of s!"convert {text} using 2" (trait "says convert")]

public def limitRules : Array Rule := #[
  { id := "limit", name := "limits", needs? := "filter_upwards", usesPremises := true, applies := (·.target == .other)
    action := .step computingLimit },
  { id := "limit", source := "pairs", name := "limits", needs? := "convert x"
    applies := fun shape => shape.target == .other && shape.hasHypotheses, action := .step pairing }]

end Mallet.Rules
