module
public import Mallet.Search.Rule
import Lean.Meta.Tactic.Simp.Attr
import Lean.Util.CollectMVars
import Lean.Util.FindExpr
import Mallet.Rules.Closers
import Mallet.Rules.Comparisons
import Mallet.Rules.Matcher
import Mallet.Script.Print

/-! Rewriting by an equation or along an order, and unfolding, in the target and in hypotheses. -/

namespace Mallet.Rules
open Lean Meta Search

/-- Whether a term under a binder has the head of `pattern`. `rw` cannot reach there, and `simp only` can. -/
def occursBound (pattern place : Expr) : Bool :=
  pattern.isApp && (place.find? fun term => term.hasLooseBVars && term.getAppNumArgs == pattern.getAppNumArgs &&
    (term.getAppFn == pattern.getAppFn || pattern.getAppFn.constName?.any term.isAppOf)).isSome

/-- Whether every value that a fact speaks of is known. Proofs, types and instances follow from those. -/
public def areDetermined (holes : Array Expr) : MetaM Bool :=
  holes.allM fun hole => hole.mvarId!.isAssigned <||> do
    let type ← inferType hole
    isProp type <||> pure type.getForallBody.isSort <||> Option.isSome <$> isClass? type

/-- Where the side of a match stands in its place. -/
inductive Occurrence where
  | open (isDetermined : Bool)
  | underBinder

/-- `within` picks the part of the place that is searched, and `sidesOf` reads the fact. -/
def Match.find? (found : Match) (sidesOf : Expr → Option (Expr × Expr)) (within : Expr) :
    MetaM (Option (Occurrence × Expr)) := withoutModifyingState do
  let some { arguments, conclusion, pattern, occurs } ← found.unify? sidesOf within | return none
  if occurs then return some (.open (← areDetermined (arguments.map (·.1))), conclusion)
  return guard (occursBound pattern within) *> some (.underBinder, conclusion)

def Occurrence.traits : Occurrence → Traits
  | .open isDetermined => trait "invents a value" (!isDetermined)
  | .underBinder => trait "under a binder"

def rewriting (facts : Array Known) (places : Array Place) : MetaM (Array Proposal) := do
  let defaults ← getSimpTheorems
  (matchSides (facts.filter (·.outline.isEquation)) places).filterMapM fun found => do
    let some (occurrence, _) ← found.find? equationSides? found.place.claim | return none
    let some text ← found.fact.text? | return none
    let head := if occurrence matches .underBinder then "simp only" else "rw"
    let citation := { text := (if found.isReversed then "← " else "") ++ text, name := found.fact.name }
    return some { steps := #[{ head, citations := #[citation], tail := ← found.place.location, isMinimal := true }]
                  traits := found.traits ++ occurrence.traits ++
                    trait "for simp" (defaults.isLemma (.decl found.fact.name)) }

/-- Tuned: how many of the latest hypotheses are rewritten. -/
def rewrittenHypotheses : Nat := 5

def rewritingByHypotheses : Proposer := fun context goal => do
  rewriting (← knownHypotheses context) ((← placesOf goal).take (1 + rewrittenHypotheses))

def rewritingTarget (count : Nat) : Proposer := fun context goal => do
  rewriting (← knownPremises context count) #[← Place.of (← goal.getType)]

def rewritingHypotheses (count : Nat) : Proposer := fun context goal => do
  rewriting (← knownPremises context count) (((← placesOf goal).drop 1).take rewrittenHypotheses)

/-- `grw`: replaces a part of the target's smaller side by something larger, or the other way round. -/
def chaining (count : Nat) : Proposer := fun context goal => do
  let some (smaller, larger) := chainSides? (← targetOf goal) | return #[]
  let facts := ((← knownHypotheses context) ++ (← knownPremises context count)).filter (!·.outline.isEquation)
  (matchSides facts #[← Place.of (← targetOf goal)]).filterMapM fun found => do
    let some (occurrence, conclusion) ← found.find? chainSides? (if found.isReversed then larger else smaller)
      | return none
    let isNumeral := (chainSides? conclusion).any fun (small, large) =>
      (if found.isReversed then large else small).int?.isSome
    if isNumeral || occurrence matches .open false || occurrence matches .underBinder && found.fact.local?.isNone then
      return none
    let isFlipped := conclusion.isAppOf ``GE.ge || conclusion.isAppOf ``GT.gt
    return (← found.fact.text?).map fun text =>
      .of s!"grw [{if found.isReversed != isFlipped then "← " else ""}{text}]" (found.traits ++ occurrence.traits)

def commutations : List (Name × String × List Name) := [(``HMul.hMul, "_ * _", [`mul_comm]),
  (``HAdd.hAdd, "_ + _", [`add_comm]), (``Max.max, "_ ⊔ _", [`sup_comm]), (``Min.min, "_ ⊓ _", [`inf_comm]),
  (``Union.union, "_ ∪ _", [`Set.union_comm, `Finset.union_comm]),
  (``Inter.inter, "_ ∩ _", [`Set.inter_comm, `Finset.inter_comm])]

/-- Swaps the operands of the first operation of each kind, under a binder too. -/
def commuting : Proposer := fun _ goal => do
  let (env, target) := (← getEnv, ← targetOf goal)
  commutations.toArray.flatMapM fun (operation, pattern, laws) => do
    let arity := (env.findConstVal? operation).elim 0 (·.type.getForallArity)
    let some first := target.find? (·.isAppOfArity operation arity) | return #[]
    let place := if first.hasLooseBVars then s!"conv in {pattern} => " else ""
    return (← citeAll (laws.toArray.filter env.contains)).map
      (.of s!"{place}rw [{·.text}]" (trait "under a binder" first.hasLooseBVars))

/-- Shows the bodies of the goal's definitions wherever they stand: one at a time, and its own all at once. -/
def unfolding : Proposer := fun context goal => do
  let (places, own) := (← placesOf goal, context.vocabulary.own)
  let located (names : Array Name) : MetaM (Option (String × Traits)) := do
    let found := places.filter fun place => names.any place.glance.symbols.contains
    let (claims, inTarget) := (← (found.filterMap (·.local?)).reverse.mapM printLocal, found.any (·.local?.isNone))
    let tail := if claims.isEmpty then "" else " ".intercalate ("at" :: claims.toList ++ if inTarget then ["⊢"] else [])
    return guard (!found.isEmpty) *>
      some (tail, trait "in a hypothesis" (!claims.isEmpty) ++ trait "in the target" inTarget ++
      trait "on a constructor" (found.any fun place => names.any place.glance.onConstructors.contains))
  let each ← (context.definitions .all).filterMapM fun name => do
    let (some (tail, traits), some { text, .. }) := (← located #[name], ← cite? name) | return none
    return some { steps := #[{ head := s!"unfold {text}", tail }]
                  traits := traits ++ trait "its own" (own.contains name) ++
                    trait "recursive" (← isRecursiveDefinition name) }
  let together ← (← located own).mapM fun (tail, traits) =>
    return { steps := #[{ ← simpStep context "simp" own (only := true) with tail }], traits := trait "all at once" ++
               traits }
  return together.toArray ++ each

public def rewritingRules : Array Rule := #[
  { id := "rewrite", source := "hypotheses", name := "rewriting", applies := (·.hasHypotheses)
    action := .step rewritingByHypotheses },
  { id := "rewrite", source := "target", name := "rewriting", usesPremises := true, widths := 1
    action := .step (rewritingTarget 32) },
  { id := "rewrite", source := "context", name := "rewriting", usesPremises := true, widths := 1
    applies := (·.hasHypotheses), action := .step (rewritingHypotheses 24) },
  { id := "rewrite", source := "order", name := "rewriting", needs? := "grw []", usesPremises := true, widths := 1
    applies := (·.target matches .order | .other), action := .step (chaining 24) },
  { id := "rewrite", source := "commuting", name := "rewriting", needs? := "convert x", applies := (·.target != .forall)
    action := .step commuting },
  { id := "unfold", name := "unfolding", losesNothing := fun _ => true, action := .step unfolding }]

end Mallet.Rules
