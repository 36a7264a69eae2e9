module
public import Mallet.Search.Rule
import Mallet.Rules.Closers
import Mallet.Rules.Matcher
import Mallet.Rules.Comparisons
import Mallet.Script.Print

/-! One step backwards: a hypothesis, a constructor, a premise or congruence. -/

namespace Mallet.Rules
open Lean Meta Search

/-- If `reading` concludes `target`: what that leaves to be proved or chosen. -/
def fit? (reading : Reading) (target : Expr) (transparency : TransparencyMode) : MetaM (Option Traits) :=
  withoutModifyingState do
    let (_, arguments, conclusion) ← reading.open
    if conclusion.getAppFn.isMVar || !(← unifies transparency conclusion target) then return none
    let mut (values, claims, met) := (0, 0, 0)
    for (argument, kind) in arguments do
      if ← argument.mvarId!.isAssigned then continue
      let type ← inferType argument
      if kind.isInstImplicit then
        if (← trySynthInstance type) matches .none then return none
      else if !(← isProp type) then values := values + 1
      else if ← withoutModifyingMCtx ((← hypotheses).anyM (unifies .reducible ·.type type)) then met := met + 1
      else claims := claims + 1
    return amount "values left" values ++ amount "claims left" claims ++ amount "claims met" met ++
      trait "nothing left" (values + claims == 0)

/-- Tuned: so many of the best facts are unfolded to fit a target that lacks their symbols. That is slow to fail. -/
def unfoldedToFit : Nat := 10

/-- `apply` with each of `facts` that fits. An `↔` is applied in either direction. -/
def applying (context : GoalContext) (facts : Array Known) (goal : MVarId) : MetaM (Array Proposal) := do
  let { claim := target, glance, .. } ← Place.of (← goal.getType)
  let head := (← whnfR target).getAppFn.constName
  facts.flatMapM fun fact => do
    let all ← fact.readings context
    let some ({ type, proof, .. } : Reading) := all[0]? | return #[]
    let isClose := fact.local?.isSome || fact.rank < unfoldedToFit
    let (whole, (left, right)) := (fact.outline.conclusion, fact.outline.sides?.getD default)
    let byHead (name : Name) := (all.filter (·.proof.getLambdaBody.isAppOf name)).take 1
    -- `apply` sees through a definition such as `Injective` or `⊆`.
    let plain := all.filter (·.proof.getLambdaBody.getAppFn == proof)
    #[("", plain, whole), (".mpr", byHead ``Iff.mpr, left), (".mp", byHead ``Iff.mp, right)].filterMapM
      fun (field, readings, pattern) => readings.findSomeM? fun reading => do
        let missing := pattern.missingIn glance
        unless isClose || reading.head == head && missing ≤ 1 do return none
        let transparency := if reading.head == head && (isClose || missing == 0) then .default else .instances
        let (some left, some text) := (← fit? reading target transparency, ← fact.text?) | return none
        let applied := if field.isEmpty then text else asArgument (text ++ explicitHoles type) ++ field
        return Proposal.of s!"apply {applied}" <| fact.usedFor pattern ++ left ++ amount "missing symbols" missing ++
          trait "one direction" (!field.isEmpty) ++ trait "reversed" (field == ".mp")

/-- The hypotheses, and the constructors of an inductive predicate. -/
def applyingLocals : Proposer := fun context goal => do
  let own ← (← knownHypotheses context).filterM fun fact =>
    fact.local?.elim (pure false) fun id => return (← whnfD (← id.getType)).isForall
  let info? ← isInductive? (← whnfD (← goal.getType)).getAppFn.constName
  let isLogic (name : Name) := [``Eq, ``Or, ``And, ``Iff, ``Exists, ``Nat.le, ``Int.NonNeg].contains name
  let constructors := (info?.filter fun info => !isLogic info.name && (info.numCtors > 1 || info.numIndices > 0))
  let case := (← goal.getTag).eraseMacroScopes.components
  let lemmas := (constructors.elim #[] (·.ctors.toArray)).map fun name =>
    (name, trait "constructor" ++ trait "namesake" (case.contains (name.updatePrefix .anonymous)))
  applying context (own ++ (← knownLemmas context lemmas).map ({ · with rank := 0 })) goal

public def applyingPremises (count : Nat) : Proposer := fun context goal => do
  applying context (← knownPremises context count) goal

/-- Compares the arguments of the two sides, or those of the target and of a hypothesis with the same head. -/
def congruence : Proposer := fun _ goal => do
  let target := (← instantiateMVars (← goal.getType)).cleanupAnnotations
  let comparing (one other : Expr) (texts : Array String) : Option Proposal := do
    guard (one.isApp && one.getAppFn == other.getAppFn)
    return .ofAll texts (amount "unlike arguments" ((one.getAppArgs.zip other.getAppArgs).countP fun (a, b) => a != b))
  if let some (_, left, right) := target.eq? then return (comparing left right #["congr 1"]).toArray
  if let some (left, right) := target.iff? then return (comparing left right #["apply Iff.of_eq", "congr 1"]).toArray
  (← hypotheses).reverse.filterMapM fun decl => do
    let texts := #[s!"refine Eq.mp ?_ {← printLocal decl.fvarId}", "congr 1"]
    return (comparing target (← instantiateMVars decl.type).cleanupAnnotations texts).map (·.with (trait "hypothesis"))

public def applyLocalRule : Rule :=
  { id := "apply-step", source := "hypotheses", name := "premise application", fillsHoles := true
    applies := (·.target != .data), action := .step applyingLocals }

public def applyPremiseRule : Rule :=
  { applyLocalRule with source := "premises", usesPremises := true, widths := 1, action := .step (applyingPremises 32) }

public def applyingRules : Array Rule := #[applyLocalRule, applyPremiseRule,
  { id := "congr", name := "congruence", applies := (·.target matches .equation | .iff | .other | .order)
    action := .step congruence }]

end Mallet.Rules
