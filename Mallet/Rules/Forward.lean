module
public import Mallet.Search.Rule
import Lean.Meta.AppBuilder
import Lean.Meta.SynthInstance
import Mallet.Rules.Constructions
import Mallet.Rules.Stating
import Mallet.Rules.Terms
import Mallet.Script.Print
import Mallet.Unfinished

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

/-- Those of `proofs` that say something new. -/
public def novel (proofs : Array Expr) : MetaM (Array Expr) := do
  let known ← (← hypotheses).mapM (instantiateMVars ·.type)
  let add (found : Array Expr × Array Expr) (proof : Expr) : MetaM (Array Expr × Array Expr) := do
    let type ← Core.betaReduce (← instantiateMVars (← inferType proof))
    let isIdle := found.2.contains type || type.eq?.any fun (_, left, right) => left == right
    return if isIdle then found else (found.1.push proof, found.2.push type)
  Prod.fst <$> proofs.foldlM add (#[], known)

/-- Tuned: how many facts are stated at once, and how many also get a goal to themselves. -/
def batch : Nat := 8
def singles : Nat := 6

/-- Takes the first of each group, then the second of each, and so on. -/
def inTurn (groups : Array (Array Expr)) : Array Expr :=
  (Array.range maxPerLemma).flatMap fun place => groups.filterMap (·[place]?)

/-- The fact that came with a witness, taken at that witness. -/
def atWitness (context : GoalContext) (goal : MVarId) : MetaM (Array Step) := goal.withContext do
  let some fact := (← hypotheses).back? | return #[]
  let instances := (← consequences (pure fact.toExpr) #[] false) ++ (← pointwise fact.toExpr #[])
  Prod.fst <$> stateAll context.runner goal ((instances.take 1).map (·, none))

/-- All of the best facts at once, as closing tactics pick what they need; then each alone. -/
public def proposing (context : GoalContext) (goal : MVarId) (proofs : Array Expr) : MetaM (Array Proposal) := do
  let proofs := (← novel proofs).map (·, none)
  let groups := (if proofs.size > 1 then #[proofs.take batch] else #[]) ++ (proofs.take singles).map (#[·])
  groups.filterMapM fun group => withoutModifyingState do
    let (steps, stated) ← stateAll context.runner goal group
    let steps ← if steps.back?.any (·.head.startsWith "obtain") then (steps ++ ·) <$> atWitness context stated
      else pure steps
    -- No closing tactic names a witness, or takes a function at a point.
    let isBeyondThem := steps.any fun step => step.head.startsWith "obtain" || step.head.contains "congr"
    return guard (!steps.isEmpty) *> some { steps, odds := if isBeyondThem then 3 else 1 }

def forwardFrom (count : Nat) : Proposer := fun context goal => do
  let terms ← termsOf goal
  let own := (← hypotheses).reverse.map (pure ·.toExpr)
  let facts := own ++ ((← context.premises count) ++ context.vocabulary.laws.take 8).map freshConstant
  proposing context goal (inTurn (← facts.mapM (consequences · terms true)))

def instantiating (count : Nat) : Proposer := fun context goal => do
  let terms ← termsOf goal
  let own ← (← hypotheses).reverse.mapM fun decl =>
    return (← consequences (pure decl.toExpr) terms false) ++ (← pointwise decl.toExpr terms)
  -- `simp` and `grind` instantiate an equation well enough by themselves.
  let premises ← (← context.premises count).filterM fun name => do
    let conclusion := (← getConstVal name).type.getForallBody
    return !conclusion.isEq && !conclusion.isAppOf ``Iff
  let general ← premises.mapM fun name => consequences (freshConstant name) terms false
  return (← proposing context goal (inTurn own)) ++
    (← proposing context goal (inTurn general)).map fun proposal => { proposal with odds := proposal.odds / 2 }

/-- A witness from the goal's terms; or one left open, for the proof to decide. -/
def witnessing : Proposer := fun _ goal => do
  let_expr Exists type _ := (← whnfD (← instantiateMVars (← goal.getType))) | return #[]
  let chosen ← ((← candidates (← termsOf goal) type).take 8).filterMapM (printTerm? ·)
  return #[.of "apply Exists.intro"] ++ chosen.map fun text => .of s!"refine ⟨{text}, ?_⟩"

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

public def forwardRules : Array Rule := #[
  { id := "forward", name := "forward reasoning", usesPremises := true, millis := 25, budget := 200
    prior := fun shape => if !shape.hasHypotheses then 0
      else shape.trustInLibrary * if shape.follows "forward" then 0.08 else 0.15
    action := .step (forwardFrom 16) },
  { id := "instantiate", name := "forward reasoning", usesPremises := true, millis := 25, budget := 200
    prior := fun shape => if shape.hasUniversal && shape.target == .false then 0.4
      else if shape.hasUniversal then 0.12 else 0.05
    action := .step (instantiating 12) },
  { id := "witness", name := "witnesses", fillsHoles := true, action := .step witnessing
    prior := fun shape => match shape.target with | .exists => 0.3 | .other => 0.1 | _ => 0 },
  { id := "construct", name := "witnesses", usesPremises := true, fillsHoles := true, action := .step constructing
    prior := fun shape => match shape.target with | .data => 0.4 | .exists => 0.15 | .other => 0.05 | _ => 0 },
  { id := "fill", name := "witnesses", fillsHoles := true, prior := fun shape => if shape.hasHoles then 0.5 else 0
    millis := 1, action := .step filling }]

end Mallet.Rules
