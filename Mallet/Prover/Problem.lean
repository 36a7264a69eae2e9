module
public import Mallet.Prover.Signature
import Lean.Meta.AppBuilder
import Lean.Meta.Eqns
import Lean.Meta.Tactic.Util
import Lean.Meta.Transform
import Lean.Meta.WHNF
import Mallet.Limits
import Mallet.Premise.Definitions
import Mallet.Prover.Expression
import Mallet.Prover.Inductives
import Mallet.Prover.Monomorphise
import Mallet.Unfinished

/-! A goal and its premises as one problem. A fact that cannot be translated is left out. -/

namespace Mallet.Prover
open Lean Meta

public inductive Origin where
  | negatedTarget
  /-- A hypothesis, or something that every tactic knows. -/
  | context
  | lemma (name : Name)
  | definition (name : Name)
  | cases (type : Name)
  deriving Inhabited

public structure Axiom where
  origin : Origin
  proof? : Option Expr
  formula : Term
  deriving Inhabited

public structure Problem where
  axioms : Array Axiom
  signature : Signature

public def Problem.toJson (problem : Problem) : Json :=
  json% {
    symbols: $(problem.signature.symbols.map (·.type.toJson)), facts: $(problem.axioms.map (·.formula.toJson)),
    «partial»: $(problem.signature.partialSymbols.toArray.qsort) }

/-- Tuned: the special cases that one premise may contribute. -/
def instanceBudget : Nat := 3
/-- A premise that takes longer to specialise or translate is dropped. -/
def heartbeatsPerFact : Nat := 3000 * 1000

structure Claim where
  origin : Origin
  statement : Expr
  proof? : Option Expr := none

def bounded? {α : Type} (action : MetaM α) : MetaM (Option α) := withHeartbeats? heartbeatsPerFact action

def Claim.of (origin : Origin) (proof : Expr) : MetaM Claim :=
  return { origin, proof? := proof, statement := ← Core.betaReduce (← instantiateMVars (← inferType proof)) }

/-- From `f = g`, the equation `∀ x, f x = g x`, whose instances a replay can state. -/
def pointwise? (proof : Expr) : MetaM (Option Expr) := do
  let some (type, _, _) := (← inferType proof).eq? | return none
  let .forallE name domain _ _ ← whnfD type | return none
  withLocalDeclD name domain fun x => do mkLambdaFVars #[x] (← mkAppM ``congrFun #[proof, x])

def contextClaims (goal : MVarId) (occurrences : Occurrences) : MetaM (Array Claim) := do
  let mut claims : Array Claim := #[]
  if ← isProp (← goal.getType) then
    claims := #[{ origin := .negatedTarget, statement := mkNot (← instantiateMVars (← goal.getType)) }]
  for decl in ← getLCtx do
    if decl.isImplementationDetail then continue
    let own? ← bounded? do
      if ← isProp decl.type then
        let special ← monomorphise (pure decl.toExpr) occurrences instanceBudget
        let proofs :=
          #[decl.toExpr] ++ special.filter (·.eta != decl.toExpr) ++ (← quietly? (pointwise? decl.toExpr)).join.toArray
        return ← proofs.mapM (Claim.of .context)
      let value ← decl.value?.toArray.mapM fun value =>
        return { origin := .context, statement := ← mkEq decl.toExpr (← instantiateMVars value) }
      let type := (← whnfD decl.type).getAppFn.constName
      return value ++ (← exhaustion? decl.toExpr).toArray.map ({ origin := .cases type, statement := · })
    claims := claims ++ own?.getD #[]
  return claims

/-- The hypotheses that one of `definitions` hides a `∀` in. Only at the top of a fact can its instances be replayed. -/
def unfoldedClaims (definitions : Array Name) : MetaM (Array Claim) := do
  (← getLCtx).foldlM (init := #[]) fun claims decl => do
    let type ← instantiateMVars decl.type
    if decl.isImplementationDetail || !definitions.any type.isAppOf || !(← isProp type) then return claims
    let statement? := (← bounded? (unfoldDefinition? type)).join.filter (·.isForall)
    return claims ++ statement?.toArray.map ({ origin := .context, statement := ·, proof? := decl.toExpr })

/-- A definition stands for its equations, and an inductive predicate for its constructors. -/
def lemmasOf (name : Name) : MetaM (Array (Origin × Name)) := do
  match (← getAsyncConstInfo name).kind with
  | .defn => if ← isProp (← getConstVal name).type then return #[(.lemma name, name)] else
    return ((← quietly? (getEqnsFor? name)).join.getD #[]).map (.definition name, ·)
  | .induct =>
    unless ← isInductivePredicate name do return #[]
    return (← getConstInfoInduct name).ctors.toArray.map fun c => (.lemma c, c)
  | _ => return #[(.lemma name, name)]

def premiseClaims (premises : Array Name) (occurrences : Occurrences) : MetaM (Array Claim) := do
  let mut (pending, occurrences, claims) := (← premises.flatMapM lemmasOf, occurrences, #[])
  -- A second round reaches the lemmas about symbols that only other premises bring in.
  for _ in [:2] do
    let mut unmatched := #[]
    for (origin, name) in pending do
      let found? ← bounded? do
        (← monomorphise (freshConstant name) occurrences instanceBudget).mapM (Claim.of origin)
      if found?.any (·.isEmpty) then unmatched := unmatched.push (origin, name)
      claims := claims ++ found?.getD #[]
    pending := unmatched
    occurrences := claims.foldl (·.add (← getEnv) ·.statement) occurrences
  return claims

def Problem.add (problem : Problem) (claim : Claim) : MetaM Problem := do
  let some ((formula, .prop), signature) ← bounded? ((translate claim.statement).run {} |>.run problem.signature)
    | return problem
  return { axioms := problem.axioms.push { claim with formula }, signature }

def Problem.addFormulas (problem : Problem) (formulas : TranslateM (Array Term)) : MetaM Problem := do
  let some (formulas, signature) ← bounded? (formulas.run {} |>.run problem.signature) | return problem
  return { axioms := problem.axioms ++ formulas.map ({ origin := .context, proof? := none, formula := · }), signature }

/-- An element of `type` that the context has, or that an instance gives. -/
public def inhabitant? (type : Expr) : MetaM (Option Expr) := do
  let own? ← (← getLCtx).findDeclM? fun decl => do
    return if !decl.isImplementationDetail && (← withReducible (isDefEq decl.type type)) then some decl.toExpr else none
  if own?.isSome then return own? else quietly? (mkDefault type <|> mkOfNonempty type)

/-- Adds a symbol for an element of each type variable: the engine takes a sort with no symbol to be possibly empty. -/
def Problem.addInhabitants (problem : Problem) : MetaM Problem :=
  problem.signature.atoms.foldlM (init := problem) fun problem (type, _) => do
    unless type.isFVar do return problem
    let some element := (← bounded? (inhabitant? type)).join | return problem
    if problem.signature.symbols.any (·.function == element) then return problem
    problem.add { origin := .context, statement := ← mkEq element element }

public def problemOf (goal : MVarId) (premises : Array Name) : MetaM Problem := goal.withContext <| withNewMCtxDepth do
  let occurrences : Occurrences := (← Premise.goalExprs goal).foldl (·.add (← getEnv)) {}
  let claims := (← unfoldedClaims premises) ++ (← contextClaims goal occurrences) ++
    (← premiseClaims premises occurrences)
  let mut problem ← claims.foldlM Problem.add { axioms := #[], signature := {} }
  let env ← getEnv
  let constructed := problem.signature.symbols.filterMap fun symbol =>
    if let some (.ctorInfo info) := symbol.function.constName?.filter env.isConstructor >>= env.find? then
      some info.induct else none
  for (_, type) in problem.signature.atoms do
    if constructed.any type.isAppOf then
      for statement in (← bounded? (constructorLaws type)).getD #[] do
        problem ← problem.add { origin := .context, statement }
  (← (← problem.addFormulas productEquations).addInhabitants).addFormulas witnessClaims

end Mallet.Prover
