module
public import Mallet.Search.Rule
import Mallet.Rules.Closers
import Mallet.Rules.Comparisons
import Mallet.Rules.Matcher
import Mallet.Rules.Rewriting
import Mallet.Rules.Terms
import Mallet.Script.Print

/-! A fact that almost fits: up to an argument, a cast or an instance. -/

namespace Mallet.Rules
open Lean Meta Search

def factsOf (context : GoalContext) (count : Nat) : MetaM (Array Known) :=
  return (← knownHypotheses context) ++ (← knownPremises context count)

/-- `convert`, where all explicit arguments of a conclusion but one are the target's. -/
def converting (count : Nat) : Proposer := fun context goal => do
  let target ← targetOf goal
  unless target.getAppFn.isConst do return #[]
  let { paramInfo, .. } ← getFunInfoNArgs target.getAppFn target.getAppNumArgs
  let glance := Glance.of (← getEnv) target
  (← factsOf context count).flatMapM fun fact => withoutModifyingState do
    let type ← instantiateMVars (← inferType (← fact.proof))
    unless type.getForallBody.isAppOf target.getAppFn.constName do return #[]
    let (holes, _, conclusion) ← forallMetaTelescope type
    unless conclusion.isAppOfArity target.getAppFn.constName target.getAppNumArgs do return #[]
    let pairs := (conclusion.getAppArgs.zip target.getAppArgs).zip paramInfo
    let unlike ← pairs.filterM fun ((one, other), _) => notM (unifies .instances one other)
    let #[((one, other), info)] := unlike | return #[]
    let isAlike := one.isLambda || one.getAppFn.constName == other.getAppFn.constName
    let isBare := (pairs.filter (·.2.isExplicit)).size == 1
    unless info.isExplicit && (isAlike || !isBare) && (← areDetermined holes) do return #[]
    let pattern := fact.outline.conclusion
    let traits := fact.usedFor pattern ++ amount "missing symbols" (pattern.missingIn glance) ++ trait "alike" isAlike
    return (← fact.text?).toArray.map (.of s!"convert {·}{explicitHoles type} using {if isAlike then 2 else 1}" traits)

def castNames : List Name := [``Nat.cast, ``Int.cast, `Rat.cast, `NNReal.toReal, `ENNReal.ofNNReal, `WithTop.some,
  `WithBot.some, `SetLike.coe, ``Subtype.val, ``Fin.val, `Units.val]

def upToCasts (count : Nat) : Proposer := fun context goal => do
  let target ← targetOf goal
  (← factsOf context count).filterMapM fun fact => do
    let type ← instantiateMVars (← inferType (← fact.proof))
    let isAlike := type.getForallBody.getAppFn.constName == target.getAppFn.constName
    unless isAlike && (mentions target castNames || mentions type.getForallBody castNames) do return none
    return (← fact.text?).map (.of s!"exact_mod_cast {·}{explicitHoles type}" fact.traits)

/-- How a type gets an instance that it lacks: by a definition, or by cases on a lemma. -/
def instanceMakers : List (Name × Name) := [(`Fintype, `Fintype.ofFinite), (`Encodable, `Encodable.ofCountable),
  (``DecidableEq, `Classical.decEq), (``Inhabited, `Classical.inhabited_of_nonempty')]

def instanceCases : List (Name × Name) :=
  [(``Nonempty, `isEmpty_or_nonempty), (`Nontrivial, `subsingleton_or_nontrivial), (`Finite, `finite_or_infinite)]

/-- Gives the local types an instance that one of the best premises asks for. -/
def supplyingInstances (count : Nat) : Proposer := fun context _ => do
  let statements ← (← context.premises count).mapM fun name => (·.type) <$> getConstVal name
  let rec asks (name : Name) : Expr → Bool
    | .forallE _ domain body kind => kind.isInstImplicit && domain.isAppOf name || asks name body
    | _ => false
  let types := ((← locals).filter fun decl => decl.type.isSort && !decl.type.isProp).map (·.toExpr)
  let supplies (name maker : Name) : MetaM (Array String) := do
    unless statements.any (asks name) do return #[]
    (← types.filterM (notM <| isInstanceOf · name)).filterMapM fun type => do
      (← quietly? (atType maker type)).bindM (printTerm? ·)
  let name ← freshName `h
  let made ← instanceMakers.toArray.mapM supplies.uncurry
  let split ← instanceCases.toArray.flatMapM supplies.uncurry
  let stating (texts : Array String) : Proposal :=
    { steps := texts.map ({ head := s!"have := {·}", isOptional := true }), traits := trait "all at once" }
  return (made.filter (!·.isEmpty)).map stating ++ split.map (.of s!"rcases {·} with {name} | {name}")

public def fittingRules : Array Rule := #[
  { id := "apply-step", source := "converted", name := "congruence", needs? := "convert x", usesPremises := true
    widths := 1, action := .step (converting 12) },
  { id := "apply-step", source := "cast", name := "casts", usesPremises := true, action := .finish (upToCasts 6) },
  { id := "by-cases", source := "instances", name := "cases", needs? := "convert x", usesPremises := true
    applies := (·.target != .forall), action := .step (supplyingInstances 12) }]

end Mallet.Rules
