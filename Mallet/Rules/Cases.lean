module
public import Mallet.Search.Rule
import Lean.Meta.AppBuilder
import Lean.Meta.Match.MatcherInfo
import Lean.Structure
import Lean.Util.FindExpr
import Mallet.Rules.Terms
import Mallet.Script.Print

/-! Case analysis on a variable, on a condition, or on the branches of a `match`. -/

namespace Mallet.Rules
open Lean Meta Search

public def inductiveOf? (decl : LocalDecl) : MetaM (Option InductiveVal) := do
  if decl.isLet || (← isClass? decl.type).isSome then return none
  isInductive? (← whnfD decl.type).getAppFn.constName

/-- The values that the target speaks of, latest first. Nobody takes a real number apart. -/
public def variablesOf (goal : MVarId) : MetaM (Array LocalDecl) := do
  let target ← instantiateMVars (← goal.getType)
  (← locals).reverse.filterM fun decl => do
    return target.containsFVar decl.fvarId && !decl.isLet && !(← isProp decl.type) &&
      !(← isTypeFormerType decl.type) && (← isClass? decl.type).isNone &&
      !(decl.type.isConstOf `Real && (← getEnv).isImportedConst `Real)

/-- A structure that bundles laws, such as a homomorphism or a filter, is used through its lemmas. -/
def isBundle (decl : LocalDecl) : MetaM Bool := do
  let some info ← inductiveOf? decl | return false
  if !isStructure (← getEnv) info.name || Premise.isBuiltIn (← getEnv) info.name then return false
  forallTelescope (← getConstVal info.ctors.head!).type fun fields _ => (fields.drop info.numParams).anyM isProof

/-- Takes apart the variables that are pairs, options, quotients and the like: all at once, then each alone. -/
def onVariables : Proposer := fun _ goal => do
  let (bundles, plain) ← (← variablesOf goal).toList.partitionM isBundle
  let split (decl : LocalDecl) : MetaM (Option Step) := do
    let name ← printLocal decl.fvarId
    if (← whnfD decl.type).isAppOf ``Quot then return some { head := s!"obtain ⟨{name}⟩ := {name}" : Step }
    return (← inductiveOf? decl).map fun info =>
      { head := s!"cases {name}", layout := if info.numIndices == 0 then .alternatives else .cases }
  let splits ← plain.toArray.filterMapM split
  let unlikely := (← (bundles.toArray.take 2).filterMapM split).map fun step => { steps := #[step], odds := 0.25 }
  let together := " <;> ".intercalate ((splits.take 3).toList.map (·.head))
  return (if splits.size > 1 then #[Proposal.of together] else #[]) ++ (splits.take 4).map .ofStep ++ unlikely

public def hasBranches (env : Environment) (term : Expr) : Bool :=
  (term.find? fun part => part.isAppOf ``ite || part.isAppOf ``dite || isMatcherAppCore env part).isSome

def onBranches : Proposer := fun _ goal => do
  let env ← getEnv
  let inTarget := if hasBranches env (← instantiateMVars (← goal.getType)) then #[Proposal.of "split"] else #[]
  let places ← (← hypotheses).reverse.filterM fun decl => hasBranches env <$> instantiateMVars decl.type
  return inTarget ++ (← places.mapM fun decl => return .of s!"split at {← printLocal decl.fvarId}")

/-- The claims that `term` branches on, or joins with a connective. -/
def conditionsOf (term : Expr) : Array Expr :=
  match_expr term with
  | ite _ condition _ _ _ => #[condition]
  | dite _ condition _ _ _ => #[condition]
  | Decidable.decide condition _ => #[condition]
  | Or left _ => #[left]
  | _ => #[]

/-- `0 ≤ x`, for the factors of a product that is not linear. Lemmas about its sign need to know theirs. -/
def signsOf (term : Expr) : MetaM (Array Expr) := do
  let_expr HMul.hMul type _ _ _ left right := term | return #[]
  if type.isConstOf ``Nat || left.int?.isSome || right.int?.isSome then return #[]
  #[left, right].filterMapM fun factor => quietly? do mkLE (← mkNumeral type 0) factor

/-- On the goal's conditions, on what a hypothesis assumes, on a sign, and on whether two variables are equal. -/
def onConditions : Proposer := fun _ goal => do
  let known ← (← hypotheses).mapM (instantiateMVars ·.type)
  let target ← instantiateMVars (← goal.getType)
  let terms ← subtermsOf #[target]
  let stated := terms.flatMap conditionsOf
  let signs ← if (← Target.of target) == .order then terms.flatMapM signsOf else pure #[]
  let assumed ← ((known.filter (·.isArrow)).map (·.bindingDomain!)).filterM isProp
  let variables := (← variablesOf goal).take 4
  let equalities ← variables.zipIdx.flatMapM fun (one, index) => (variables.take index).filterMapM fun other => do
    if one.type == other.type && !one.type.isForall then some <$> mkEq one.toExpr other.toExpr else return none
  let name ← freshName `h
  let weighted := (stated ++ signs).map (·, 1.0) ++ assumed.map (·, 0.5) ++ equalities.map (·, 0.15)
  (weighted.toList.eraseDupsBy (·.1 == ·.1)).toArray.filterMapM fun (claim, odds) => do
    if claim.hasLooseBVars || known.contains claim || known.contains (mkNot claim) then return none
    return (← printTerm? claim).map fun text => { Proposal.of s!"by_cases {name} : {text}" with odds }

public def branchRule : Rule :=
  { id := "branches", name := "cases", prior := fun _ => 0.35, millis := 8, followsForm := true
    losesNothing := fun _ => true, action := .step onBranches }

public def casesRules : Array Rule := #[branchRule,
  { id := "cases", prior := fun shape => if shape.follows "cases" then 0.05 else 0.1, millis := 3
    -- Under a recursive function, the case that is left would lack an induction hypothesis.
    followsForm := true, losesNothing := (!·.hasRecursion), action := .step onVariables },
  { id := "by-cases", name := "cases", prior := fun _ => 0.12, action := .step onConditions }]

end Mallet.Rules
