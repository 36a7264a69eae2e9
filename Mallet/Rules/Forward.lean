module
public import Mallet.Rules.Matcher
public import Mallet.Search.Rule
import Lean.Meta.AppBuilder
import Lean.Meta.SynthInstance
import Mallet.Rules.Constructions
import Mallet.Rules.Stating
import Mallet.Rules.Terms
import Mallet.Script.Print

/-! Forward reasoning: new facts from hypotheses and premises, and witnesses from the goal's terms. -/

namespace Mallet.Rules
open Lean Meta Search

/-- What follows from `fact` once hypotheses meet its assumptions. Its other arguments are taken from `terms`. -/
def consequences (fact : MetaM Expr) (terms : Array Expr) (needsHypothesis : Bool) : MetaM (Array Expr) :=
  withNewMCtxDepth do
    let fact ← fact
    let mut (holes, kinds, conclusion) ← forallMetaTelescope (← whnfCore (← inferType fact))
    if holes.isEmpty && fact.isFVar then (holes, kinds, conclusion) ← forallMetaTelescope (← whnfD conclusion)
    if holes.isEmpty || conclusion.getAppFn.isMVar then return #[]
    let (instances, others) := (holes.zip kinds).toList.partition (·.2.isInstImplicit)
    let (claims, values) ← (others.map (·.1)).partitionM fun hole => do isProp (← inferType hole)
    if needsHypothesis == claims.isEmpty then return #[]
    let proofs := (← hypotheses).reverse.map (·.toExpr)
    let choices (type : Expr) : MetaM (Array Expr) := do
      if (← isClass? type).isSome then Option.toArray <$> quietly? (synthInstance type)
      else if ← isProp type then return proofs
      else if type.hasMVar then terms.filterM fun term => return !(← isTypeFormer term)
      else candidates terms type
    -- A type is found by unification, once a value of it is chosen.
    let (types, values) ← values.partitionM fun hole => do isTypeFormerType (← inferType hole)
    fill (mkAppN fact holes) choices (claims ++ values ++ types.filter (fun _ => fact.isFVar) ++ instances.map (·.1))

/-- An equation between functions, morphisms or sets, at a point. -/
def pointwise (equation : Expr) (terms : Array Expr) : MetaM (Array Expr) := do
  let some (type, _, _) := (← whnfCore (← inferType equation)).eq? | return #[]
  let .forallE _ domain _ _ ← whnfD type
    | let some everywhere ← quietly? (mkAppM `DFunLike.congr_fun #[equation]) | return #[]
      consequences (pure everywhere) terms false
  ((← candidates terms domain).take maxChoices).filterMapM fun point => quietly? do
    if type.isForall then mkCongrFun equation point else withLocalDeclD `s type fun set => do
      mkAppM ``congrArg #[← mkLambdaFVars #[set] (← valueAt set point), equation]

/-- How a new `claim` bears on the goal, of which `places` has the target first. -/
public def bearingOf (places : Array Place) (claim : Expr) : MetaM Traits := do
  let glance := Glance.of (← getEnv) claim
  let inTarget := (places[0]?.map (glance.sharedWith ·.glance)).getD 0
  let new := glance.parts.fold (fun count part => count + (!places.any (·.glance.parts.contains part)).toNat) 0
  return share "terms in the target" inTarget glance.parts.size ++ amount "new terms" new

/-- Those of `proofs` that say something new. Their traits then also say how that bears on the goal. -/
def novel (goal : MVarId) (proofs : Array (Expr × Traits)) : MetaM (Array (Expr × Traits)) := do
  let places ← placesOf goal
  let mut (found, known) := (#[], (places.drop 1).map (·.claim))
  for (proof, traits) in proofs do
    let claim ← Core.betaReduce (← instantiateMVars (← inferType proof))
    if known.contains claim || claim.eq?.any fun (_, left, right) => left == right then continue
    found := found.push (proof, traits ++ (← bearingOf places claim))
    known := known.push claim
  return found

/-- Tuned: how many facts are stated at once, and how many also get a goal to themselves. -/
def batch : Nat := 8
def singles : Nat := 6

/-- Takes the first of each group, then the second of each, and so on. -/
def inTurn (groups : Array (Array Expr × Traits)) : Array (Expr × Traits) :=
  (Array.range maxPerLemma).flatMap fun place =>
    groups.filterMap fun (proofs, traits) => proofs[place]?.map (·, traits ++ amount "choice" place)

/-- The fact that came with a witness, taken at that witness. -/
def atWitness (context : GoalContext) (goal : MVarId) : MetaM (Array Step) := goal.withContext do
  let some fact := (← hypotheses).back? | return #[]
  let instances := (← consequences (pure fact.toExpr) #[] false) ++ (← pointwise fact.toExpr #[])
  Prod.fst <$> stateAll context.runner goal ((instances.take 1).map (·, none))

/-- All of the best facts at once, as closing tactics pick what they need; then each alone. -/
public def proposing (context : GoalContext) (goal : MVarId) (proofs : Array (Expr × Traits)) :
    MetaM (Array Proposal) := do
  let proofs ← novel goal proofs
  let together := ((proofs.take batch).map (·.1), trait "all at once")
  let groups := (if proofs.size > 1 then #[together] else #[]) ++ (proofs.take singles).map (Prod.map (#[·]) id)
  groups.filterMapM fun (group, traits) => withoutModifyingState do
    let (steps, stated) ← stateAll context.runner goal (group.map (·, none))
    let steps ← if steps.back?.any (·.namesWitness) then (steps ++ ·) <$> atWitness context stated else pure steps
    return guard (!steps.isEmpty) *>
      some { steps, traits := traits ++ trait "names a witness" (steps.any (·.namesWitness)) }

def forwardByHypotheses : Proposer := fun context goal => do
  let terms ← termsOf goal
  proposing context goal <| inTurn <| ← (← knownHypotheses context).mapM fun fact =>
    return (← consequences fact.proof terms true, fact.traits)

def forwardByPremises (count : Nat) : Proposer := fun context goal => do
  let (terms, facts) := (← termsOf goal, ← conditionalPremises context count)
  proposing context goal (inTurn (← facts.mapM fun fact => return (← consequences fact.proof terms true, fact.traits)))

def instantiatingHypotheses : Proposer := fun context goal => do
  let terms ← termsOf goal
  proposing context goal <| inTurn <| ← (← knownHypotheses context).flatMapM fun fact => return #[
    (← consequences fact.proof terms false, fact.traits), (← pointwise (← fact.proof) terms, trait "at a point")]

def instantiatingPremises (count : Nat) : Proposer := fun context goal => do
  -- `simp` and `grind` instantiate an equation well enough by themselves.
  let (terms, facts) := (← termsOf goal, (← knownPremises context count).filter (!·.outline.isEquation))
  proposing context goal (inTurn (← facts.mapM fun fact => return (← consequences fact.proof terms false, fact.traits)))

/-- A witness from the goal's terms; or one left open, for the proof to decide. -/
def witnessing : Proposer := fun _ goal => do
  let_expr Exists type _ := (← whnfD (← instantiateMVars (← goal.getType))) | return #[]
  let chosen ← ((← candidates (← termsOf goal) type).take 8).filterMapM (printTerm? ·)
  return #[.of "apply Exists.intro" (trait "left open")] ++ chosen.map fun text => .of s!"refine ⟨{text}, ?_⟩"

/-- A witness, or a goal that is no proposition, from a constructor or a definition. -/
def constructing : Proposer := fun context goal => do
  let target ← instantiateMVars (← goal.getType)
  let propose (type : Expr) (form : String → String) : MetaM (Array Proposal) :=
    return (← ((← constructions context type).take 10).filterMapM (printTerm? ·)).map (.of <| form ·)
  unless ← isProp target do return ← propose target (s!"exact {·}")
  let_expr Exists type _ := (← whnfD target) | return #[]
  propose type (s!"refine ⟨{·}, ?_⟩")

/-- Closes a goal that shares a metavariable in each way that the context offers: each decides it differently. -/
def filling : Proposer := fun _ goal => do
  let target ← instantiateMVars (← goal.getType)
  let values ← if ← isProp target then
      ((← hypotheses).reverse.map (·.toExpr)).filterM fun proof => withoutModifyingState do
        unifies .instances (← inferType proof) target
    else candidates (← termsOf goal) target
  return (← (values.take 6).filterMapM (printTerm? ·)).map fun text => .of s!"exact {text}"

public def fillingRules : Array Rule := #[
  { id := "witness", source := "terms", name := "witnesses", fillsHoles := true
    applies := (·.target matches .exists | .other), action := .step witnessing },
  { id := "witness", source := "built", name := "witnesses", usesPremises := true, fillsHoles := true
    applies := (·.target matches .data | .exists | .other), action := .step constructing },
  { id := "witness", source := "holes", name := "witnesses", fillsHoles := true, applies := (·.hasHoles)
    action := .step filling }]

def forwardRule (source : String) (proposer : Proposer) : Rule :=
  { id := "forward", source, name := "forward reasoning", applies := (·.hasHypotheses), action := .step proposer }

public def forwardRules : Array Rule := #[
  forwardRule "hypotheses" forwardByHypotheses, forwardRule "at terms" instantiatingHypotheses,
  { forwardRule "premises" (forwardByPremises 16) with usesPremises := true, widths := 1 },
  { forwardRule "premises at terms" (instantiatingPremises 12) with usesPremises := true, applies := fun _ => true }]

end Mallet.Rules
