module
public import Mallet.Search.Rule
import Lean.Meta.AppBuilder
import Lean.Meta.Match.MatcherInfo
import Lean.Structure
import Lean.Util.FindExpr
import Mallet.Rules.Schemes
import Mallet.Rules.Terms
import Mallet.Script.Print

/-! Case analysis on a variable, on a condition, or on the branches of a `match`. -/

namespace Mallet.Rules
open Lean Meta Search

public def inductiveOf? (decl : LocalDecl) : MetaM (Option InductiveVal) := do
  if decl.isLet || (← isClass? decl.type).isSome then return none
  isInductive? (← whnfD decl.type).getAppFn.constName

/-- The values that `claims` speak of, latest first. Nobody takes a real number apart. -/
public def variablesIn (claims : Array Expr) : MetaM (Array LocalDecl) := do
  (← locals).reverse.filterM fun decl => do
    return claims.any (·.containsFVar decl.fvarId) && !decl.isLet && !(← isProp decl.type) &&
      !(← isTypeFormerType decl.type) && (← isClass? decl.type).isNone &&
      !(decl.type.isConstOf `Real && (← getEnv).isImportedConst `Real)

public def variablesOf (goal : MVarId) : MetaM (Array LocalDecl) := do
  variablesIn #[← instantiateMVars (← goal.getType)]

/-- A structure that bundles laws, such as a homomorphism or a filter, is used through its lemmas. -/
def isBundle (decl : LocalDecl) : MetaM Bool := do
  let some info ← inductiveOf? decl | return false
  if !isStructure (← getEnv) info.name || Premise.isBuiltIn (← getEnv) info.name then return false
  forallTelescope (← getConstVal info.ctors.head!).type fun fields _ => (fields.drop info.numParams).anyM isProof

/-- Takes apart the variables that are pairs, options, quotients and the like: all at once, then each alone. -/
def onVariables : Proposer := fun context goal => do
  let (bundles, plain) ← (← variablesOf goal).toList.partitionM isBundle
  let split (decl : LocalDecl) : MetaM (Option Step) := do
    let name ← printLocal decl.fvarId
    if (← whnfD decl.type).isAppOf ``Quot then return some { head := s!"obtain ⟨{name}⟩ := {name}" : Step }
    return (← inductiveOf? decl).map fun info =>
      { head := s!"cases {name}", layout := if info.numIndices == 0 then .alternatives else .cases }
  let target ← instantiateMVars (← goal.getType)
  let claims ← claimsOf goal
  let functions := context.definitions .own ++ (← recursiveIn claims)
  let calls ← Conjecture.blockedCalls (← recursionsIn context functions) claims
  let propose (traits : Traits) (decl : LocalDecl) : MetaM (Option Proposal) := do
    let (env, info?) := (← getEnv, ← inductiveOf? decl)
    let isMatched := target.find? fun term => isMatcherAppCore env term && term.getAppArgs.contains decl.toExpr
    let traits := traits ++ trait "recursive" (info?.any (·.isRec)) ++ trait "is matched on" isMatched.isSome ++
      amount "constructors" (info?.elim 0 (·.numCtors - 1)) ++ traitsOfSubject claims calls decl
    return (← split decl).map fun step => { steps := #[step], traits }
  -- A call that is said to equal a constructor can move once it has its own.
  let facing ← (claims.drop 1).filterMapM fun claim => do
    let some (_, left, right) := claim.eq? | return none
    return (← [(left, right), (right, left)].findM? (isConstructorApp ·.1)).map (·.2)
  let faces (decl : LocalDecl) := facing.any (·.getAppArgs.contains decl.toExpr)
  let awaited (decl : LocalDecl) :=
    !target.containsFVar decl.fvarId && (faces decl || calls.any (·.blockers.contains decl.toExpr))
  let assumed ← ((← variablesIn claims).filter awaited).filterMapM fun decl =>
    propose (trait "in a hypothesis" ++ trait "faces a constructor" (faces decl)) decl
  let splits ← plain.toArray.filterMapM split
  let together := " <;> ".intercalate ((splits.take 3).toList.map (·.head))
  return assumed.take 3 ++ (if splits.size > 1 then #[Proposal.of together (trait "all at once")] else #[]) ++
    (← plain.toArray.filterMapM (propose [])).take 4 ++
      (← (bundles.toArray.take 2).filterMapM (propose (trait "a bundle")))

/-- Tuned: the most terms whose values are taken apart. -/
def maxResults : Nat := 5

/-- On what a call returns, if that is an option, a truth value or the like. A bind on it can then compute. -/
def onResults : Proposer := fun _ goal => do
  let (env, target, name) := (← getEnv, ← instantiateMVars (← goal.getType), ← freshName `h)
  let decided ← (← hypotheses).filterMapM fun decl => do
    let some (_, left, right) := (← instantiateMVars decl.type).eq? | return none
    return guard (← isConstructorApp right) *> some left
  let results ← (← termsOf goal).filterM fun term => do
    if !term.isApp || decided.contains term || (← isConstructorApp term) || term.isAppOf ``Bind.bind then return false
    let some (.inductInfo info) := env.find? (← whnfR (← inferType term)).getAppFn.constName | return false
    return info.numCtors > 1 && !info.isRec && info.numIndices == 0 && !info.type.getForallBody.isProp &&
      info.name != ``Int && !isClass env info.name
  (results.take maxResults).filterMapM fun term => do
    let isArgument := target.find? fun call => !call.isEq && call.getAppArgs.contains term
    return (← printTerm? term).map fun text =>
      { steps := #[{ head := s!"cases {name} : {text}", layout := .alternatives }]
        traits := trait "in the target" (term.occurs target) ++ trait "is an argument" isArgument.isSome }

public def hasBranches (env : Environment) (term : Expr) : Bool :=
  (term.find? fun part => part.isAppOf ``ite || part.isAppOf ``dite || isMatcherAppCore env part).isSome

def onBranches : Proposer := fun _ goal => do
  let env ← getEnv
  let inTarget := if hasBranches env (← instantiateMVars (← goal.getType)) then #[Proposal.of "split"] else #[]
  let places ← (← hypotheses).reverse.filterM fun decl => hasBranches env <$> instantiateMVars decl.type
  return inTarget ++
    (← places.mapM fun decl => return .of s!"split at {← printLocal decl.fvarId}" (trait "in a hypothesis"))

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
  let all := stated.map (·, "a condition") ++ signs.map (·, "a sign") ++ assumed.map (·, "an assumption") ++
    equalities.map (·, "two variables")
  (all.toList.eraseDupsBy (·.1 == ·.1)).toArray.filterMapM fun (claim, kind) => do
    if claim.hasLooseBVars || known.contains claim || known.contains (mkNot claim) then return none
    return (← printTerm? claim).map fun text => .of s!"by_cases {name} : {text}" (trait kind)

public def branchRule : Rule :=
  { id := "cases", source := "branches", losesNothing := fun _ => true, action := .step onBranches }

public def casesRules : Array Rule := #[branchRule,
  -- Under a recursive function, the case that is left would lack an induction hypothesis.
  { id := "cases", source := "variables", losesNothing := (!·.hasRecursion), action := .step onVariables },
  { id := "cases", source := "results", losesNothing := fun _ => true, action := .step onResults },
  { id := "by-cases", name := "cases", action := .step onConditions }]

end Mallet.Rules
