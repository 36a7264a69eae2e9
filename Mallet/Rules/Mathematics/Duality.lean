module
public import Mallet.Search.Priority
import Lean.Meta.DecLevel
import Lean.Util.CollectFVars
import Mallet.Premise.Fact
import Mallet.Rules.Comparisons
import Mallet.Script.Print
import Mallet.Unfinished

/-! Uses a lemma about orders at the dual order. -/

namespace Mallet.Rules
open Lean Meta Search

def isOrderedType (term : Expr) : MetaM Bool := do
  pure (← inferType term).isSort <&&> (isInstanceOf term ``LE <||> isInstanceOf term ``LT)

/-- The positions of the types that the lemma takes an order on. -/
def orderedArguments (type : Expr) : MetaM (List Nat) := forallTelescope type fun arguments _ =>
  (List.range arguments.size).filterM (isOrderedType arguments[·]!)

/-- The named arguments that make `name` conclude `target`, when the types at `positions` are dual orders.
With a `base?`, they are the dual of that type. -/
def dualArguments? (name : Name) (positions : List Nat) (target : Expr) (base? : Option Expr := none) :
    MetaM (Option String) :=
  withoutModifyingState do
    let type ← inferType (← freshConstant name)
    let (holes, kinds, conclusion) ← forallMetaTelescope type
    for position in positions do
      let level ← getDecLevel holes[position]!
      let base ← base?.getDM (mkFreshExprMVar (some (.sort level.succ)))
      unless ← isDefEq (← inferType base) (.sort level.succ) do return none
      holes[position]!.mvarId!.assign (.app (.const `OrderDual [level]) base)
    let fits? ← withHeartbeats? (3 * heartbeatsPerMatch) (withDefault (isDefEq conclusion target))
    unless fits? == some true do return none
    for hole in holes, kind in kinds do
      if kind.isInstImplicit && !(← hole.mvarId!.isAssigned) then
        if (← trySynthInstance (← inferType hole)) matches .none then return none
    let texts ← positions.mapM fun position => do
      let dual ← instantiateMVars holes[position]!
      let binder := type.getForallBinderNames[position]!
      if dual.hasExprMVar || binder.hasMacroScopes then return none
      return (← printTerm? dual).map (s!"({binder} := {·})")
    return (texts.mapM id).map " ".intercalate

/-- The variables and constants of the target that are types with an order. Tuned: the first two. -/
def orderedTypesOf (target : Expr) : MetaM (List Expr) := do
  let variables := (collectFVars {} target).fvarIds.map Expr.fvar
  let constants ← target.getUsedConstants.filterM fun name => do
    return !Premise.isBuiltIn (← getEnv) name && (← getConstVal name).type == .sort 1
  return ((← (variables ++ constants.map mkConst).filterM isOrderedType).take 2).toList

/-- Tuned: a lemma that does not fit is slow to show it, so no further one is begun after this time. -/
def dualMillis : Nat := 120

def dualising (count : Nat) : Proposer := fun context goal => do
  unless (← getEnv).contains `OrderDual do return #[]
  let target ← targetOf goal
  let bases ← orderedTypesOf target
  if bases.isEmpty then return #[]
  let enough := (← IO.getNumHeartbeats) + dualMillis * growth ^ context.round * heartbeatsPerMilli
  (← context.rankedPremises count).filterMapM fun (name, traits) => do
    if (← IO.getNumHeartbeats) > enough then context.askForMore; return none
    let ordered := (← orderedArguments (← getConstVal name).type).take 3
    if ordered.isEmpty then return none
    -- A lemma that fits as it stands fits the dual too, if the target does not speak of the order.
    if ordered.length == 1 && (← quietly? (dualArguments? name [] target)).join.isSome then return none
    -- `⊔` unifies with `⊓` only once the type is known, as that takes its instance.
    let choices := (ordered :: ordered.map ([·])).eraseDups.map (·, none) ++
      ordered.flatMap fun position => bases.map ([position], some ·)
    let arguments? ← choices.findSomeM? fun (positions, base?) =>
      Option.join <$> quietly? (dualArguments? name positions target base?)
    let (some arguments, some { text, .. }) := (arguments?, ← cite? name) | return none
    return Proposal.of s!"apply {text} {arguments}" traits

/-- A hypothesis, as it reads in the dual order. -/
def byDualHypothesis : Proposer := fun _ goal => do
  let env ← getEnv
  unless mentions (← targetOf goal) [`OrderDual] do return #[]
  (← hypotheses).reverse.flatMapM fun decl => do
    let (name, head) := (← printLocal decl.fvarId, (← instantiateMVars decl.type).getAppFn.constName)
    return (#[`dual, `dual_left, `dual_right].filter (env.contains <| head ++ ·)).map (.of s!"exact {name}.{·}")

public def dualityRules : Array Rule := #[
  { id := "apply-step", source := "dual", name := "premise application", needs? := "convert x", usesPremises := true
    applies := (·.target != .forall), action := .step (dualising 16) },
  { id := "apply-step", source := "dual hypotheses", name := "premise application", needs? := "convert x"
    fillsHoles := true, applies := (·.hasHypotheses), action := .finish byDualHypothesis }]

end Mallet.Rules
