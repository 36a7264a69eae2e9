module
public import Mallet.Search.Rule
import Lean.Meta.KAbstract
import Lean.Util.CollectMVars
import Lean.Util.FindExpr
import Mallet.Rules.Closers
import Mallet.Rules.Comparisons
import Mallet.Rules.Readings
import Mallet.Rules.Terms
import Mallet.Script.Print
import Mallet.Unfinished

/-! A fact that almost fits: up to an argument, a cast, a step of transitivity, an order of operands or an instance. -/

namespace Mallet.Rules
open Lean Meta Search

/-- The hypotheses, the latest first, and then the premises. Each with its text. -/
def factsOf (context : GoalContext) (count : Nat) : MetaM (Array (String × MetaM Expr)) := do
  let own ← (← hypotheses).reverse.mapM fun decl => return (← printLocal decl.fvarId, pure decl.toExpr)
  return own ++ (← citeAll (← context.premises count)).map fun { name, text } => (text, freshConstant name)

/-- Whether every value that a fact speaks of is known. Proofs, types and instances follow from those. -/
def areDetermined (holes : Array Expr) : MetaM Bool :=
  holes.allM fun hole => hole.mvarId!.isAssigned <||> do
    let type ← inferType hole
    isProp type <||> pure type.getForallBody.isSort <||> Option.isSome <$> isClass? type

/-- `convert`, where all explicit arguments of a conclusion but one are the target's. -/
def converting (count : Nat) : Proposer := fun context goal => do
  let target ← targetOf goal
  unless target.getAppFn.isConst do return #[]
  let { paramInfo, .. } ← getFunInfoNArgs target.getAppFn target.getAppNumArgs
  (← factsOf context count).flatMapM fun (text, fact) => withoutModifyingState do
    let type ← instantiateMVars (← inferType (← fact))
    let (holes, _, conclusion) ← forallMetaTelescope type
    unless conclusion.isAppOfArity target.getAppFn.constName target.getAppNumArgs do return #[]
    let pairs := (conclusion.getAppArgs.zip target.getAppArgs).zip paramInfo
    let unlike ← pairs.filterM fun ((one, other), _) => notM (unifies .instances one other)
    let #[((one, other), info)] := unlike | return #[]
    let isAlike := one.isLambda || one.getAppFn.constName == other.getAppFn.constName
    let isBare := (pairs.filter (·.2.isExplicit)).size == 1
    unless info.isExplicit && (isAlike || !isBare) && (← areDetermined holes) do return #[]
    let odds := if holes.isEmpty then 1.5 else 1
    return #[.of s!"convert {text}{explicitHoles type} using {if isAlike then 2 else 1}" odds]

def castNames : List Name := [``Nat.cast, ``Int.cast, `Rat.cast, `NNReal.toReal, `ENNReal.ofNNReal, `WithTop.some,
  `WithBot.some, `SetLike.coe, ``Subtype.val, ``Fin.val, `Units.val]

def upToCasts (count : Nat) : Proposer := fun context goal => do
  let target ← targetOf goal
  (← factsOf context count).filterMapM fun (text, fact) => do
    let type ← instantiateMVars (← inferType (← fact))
    let isAlike := type.getForallBody.getAppFn.constName == target.getAppFn.constName
    return guard (isAlike && (mentions target castNames || mentions type.getForallBody castNames)) *>
      some (.of s!"exact_mod_cast {text}{explicitHoles type}")

/-- The sides of a claim that may stand in a chain, the smaller first. -/
def chainSides? (claim : Expr) : Option (Expr × Expr) :=
  if claim.isAppOfArity ``Dvd.dvd 4 || claim.isAppOfArity ``HasSubset.Subset 4 then
    (claim.appFn!.appArg!, claim.appArg!)
  else ((comparison? claim).filter fun comparison => comparison.isOrder && !claim.isAppOf ``Not).map
    fun { left, right, .. } => (left, right)

/-- `grw`: replaces a part of the target's smaller side by something larger, or the other way round. -/
def chaining (count : Nat) : Proposer := fun context goal => do
  let some (smaller, larger) := chainSides? (← targetOf goal) | return #[]
  (← factsOf context count).flatMapM fun (text, fact) => #[true, false].filterMapM fun isUpward =>
    withoutModifyingState do
      let fact ← fact
      let (holes, _, conclusion) ← forallMetaTelescope (← instantiateMVars (← inferType fact))
      let some (small, large) := chainSides? conclusion | return none
      let (pattern, place) := if isUpward then (small, smaller) else (large, larger)
      if pattern.getAppFn.isMVar || pattern.int?.isSome then return none
      let abstracted? ← withHeartbeats? (2 * heartbeatsPerMatch) (withTransparency .instances (kabstract place pattern))
      let isBound := fact.isFVar && pattern.isApp && isAtom pattern &&
        (place.find? fun term => term.hasLooseBVars && term.getAppFn == pattern.getAppFn).isSome
      unless isBound || abstracted?.any (·.hasLooseBVars) && (← areDetermined holes) do return none
      let isFlipped := conclusion.isAppOf ``GE.ge || conclusion.isAppOf ``GT.gt
      return some (.of s!"grw [{if isUpward == isFlipped then "← " else ""}{text}]" (if fact.isFVar then 3 else 1))

def commutations : List (Name × String × List Name) := [(``HMul.hMul, "_ * _", [`mul_comm]),
  (``HAdd.hAdd, "_ + _", [`add_comm]), (``Max.max, "_ ⊔ _", [`sup_comm]), (``Min.min, "_ ⊓ _", [`inf_comm]),
  (``Union.union, "_ ∪ _", [`Set.union_comm, `Finset.union_comm]),
  (``Inter.inter, "_ ∩ _", [`Set.inter_comm, `Finset.inter_comm])]

/-- Swaps the operands of the first operation of each kind, under a binder too. -/
def commuting : Proposer := fun _ goal => do
  let (env, target) := (← getEnv, ← targetOf goal)
  commutations.toArray.flatMapM fun (operation, pattern, laws) => do
    let isUse (term : Expr) :=
      term.isAppOfArity operation (env.findConstVal? operation |>.elim 0 (·.type.getForallArity))
    let some first := target.find? isUse | return #[]
    let place := if first.hasLooseBVars then s!"conv in {pattern} => " else ""
    return (← citeAll (laws.toArray.filter env.contains)).map (.of s!"{place}rw [{·.text}]")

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
    { steps := texts.map ({ head := s!"have := {·}", isOptional := true }), odds := 2 }
  return (made.filter (!·.isEmpty)).map stating ++ split.map (.of s!"rcases {·} with {name} | {name}")

public def fittingRules : Array Rule := #[
  { id := "convert", name := "congruence", needs? := "convert x", usesPremises := true, millis := 15, budget := 250
    prior := fun shape => if shape.follows "convert" then 0 else if shape.target == .other then 0.2 else 0.08
    action := .step (converting 12) },
  { id := "mod-cast", name := "casts", usesPremises := true, millis := 10, budget := 80, prior := fun _ => 0.03
    action := .finish (upToCasts 6) },
  { id := "chain", name := "rewriting", needs? := "grw []", usesPremises := true, millis := 12, budget := 300
    prior := fun shape => if shape.target matches .order | .other then 0.3 else 0, action := .step (chaining 24) },
  { id := "commute", name := "rewriting", needs? := "convert x", millis := 3, action := .step commuting
    prior := fun shape => if shape.path.isEmpty && shape.target != .forall then 0.15 else 0 },
  { id := "instances", name := "cases", needs? := "convert x", usesPremises := true, followsForm := true
    prior := fun shape => if shape.path.length > 1 || shape.target == .forall then 0 else 0.1
    action := .step (supplyingInstances 12) }]

end Mallet.Rules
