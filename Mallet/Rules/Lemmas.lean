module
public import Mallet.Search.Rule
import Lean.Meta.RecExt
import Mallet.Conjecture.Recursion
import Mallet.Conjecture.Statement
import Mallet.Rules.Lemmas.Have
import Mallet.Rules.Lemmas.Prove
import Mallet.Rules.Programs
import Mallet.Rules.Schemes

/-! Invented lemmas about recursive functions. Most are proved on the spot by rewriting, which is quick. The others
become goals of the search. -/

namespace Mallet.Rules
open Lean Meta Search Conjecture Lemmas

/-- The library's functions that the goal starts on a constant accumulator, as in `foldl f 0`. -/
def accumulating (own : Array Name) (goal : MVarId) : MetaM (Array Name) := do
  let env ← getEnv
  let isConstant (e : Expr) := e.nat?.isSome || (constructorOf? env e).any (·.2.isEmpty)
  let calls := (subterms (← instantiateMVars (← goal.getType))).filter (·.getAppArgs.any isConstant)
  (calls.filterMap (·.getAppFn.constName?)).toList.eraseDups.toArray.filterM fun name =>
    pure (!own.contains name) <&&> isRecursiveDefinition name <&&> return (← recursionOf name).accumulates

/-- Tuned: how many premises are looked through for lemmas about the definitions, and how many are kept. -/
def premisesSeen : Nat := 32
def premisesKept : Nat := 8

/-- Whether `simp` may rewrite with the lemma: its left side is a call of one of the `definitions`, and does not come
back on the right. -/
def unfoldsOneOf (definitions : Array Name) (name : Name) : MetaM Bool := do
  let (_, _, conclusion) ← forallMetaTelescope (← getConstVal name).type
  let some (left, right) := conclusion.eq?.map (·.2) <|> conclusion.iff?
    | return conclusion.getUsedConstants.any definitions.contains
  unless left.getUsedConstants.any definitions.contains do return false
  let recurs (part : Expr) :=
    pure (part.getAppFn == left.getAppFn) <&&> withoutModifyingMCtx (withReducible (isDefEq left part))
  return !(← (subterms right).anyM recurs)

/-- Tuned: a lemma that the user is asked to prove is tested harder than one that the search tries. -/
def adviceEffort : Nat := 20

/-- The first case that lacks only general laws of the `definitions`, none of which has failed a test. -/
def wanted? (theory : Theory) (definitions : Array Name) : MetaM (Option Finding) := do
  let (context, instances) := (← getLCtx, ← getLocalInstances)
  theory.closable.findSomeM? fun (stuck, facts) => do
    let missing := (facts.filter fun fact => !theory.proved.any (·.fact == fact)).map (·.statement)
    let isLaw (statement : Expr) := statement.isForall && !theory.implausible.contains statement &&
      statement.getForallBody.getUsedConstants.any definitions.contains
    unless !missing.isEmpty && missing.all isLaw do return none
    let shown ← missing.mapM fun statement => addMessageContext m!"{statement}"
    return some (.wanted stuck shown (withLCtx context instances (missing.allM (isPlausible · adviceEffort))))

/-- Tuned: the most lemmas that one run hands to the search. -/
def maxHandedOver : Nat := 3

/-- The lemmas that would close a case, and that rewriting has failed to prove. -/
def handedOver (runner : Runner) (theory : Theory) : MetaM (Array Proposal) := do
  let wanted := (theory.closable.flatMap (·.2)).toList.eraseDups.filter fun fact =>
    theory.failed.contains fact.statement && !theory.implausible.contains fact.statement &&
      !theory.proved.any (·.fact == fact)
  (wanted.take maxHandedOver).toArray.filterMapM (asGoal? runner ·.statement (trait "a conjecture"))

def inventing : Closer := fun context goal => do
  let own := context.definitions .own
  let folds ← accumulating own goal
  if context.hints.only || folds.isEmpty && !(← own.anyM (isRecursiveDefinition ·)) then
    context.didNotRun
    return none
  let definitions := own ++ folds
  let relevant ← (← context.premises premisesSeen).filterM fun name =>
    return context.hints.lemmas.contains name || (← getConstVal name).type.getUsedConstants.any own.contains
  let known := relevant.take premisesKept
  let recursions ← recursionsIn context definitions
  let memory ← context.cached `lemmas (Memory.new recursions goal)
  try
    let forSimp := (← withoutModifyingMCtx (known.filterM (unfoldsOneOf own))) ++ (← plumbingLemmas own)
    let forGrind := known ++ context.vocabulary.inductives
    let some script ← scriptWithLemmas? context.runner memory recursions definitions forSimp forGrind goal
      | let leads ← handedOver context.runner (← memory.theory.get)
        context.effort.modify ({ · with leads })
        return none
    return if ← context.runner.closes goal script.withoutUnusedNames.render then some script else none
  finally
    let wanted? ← wanted? (← memory.theory.get) definitions
    context.findings.modify fun findings => findings.filter (!· matches .wanted ..) ++ wanted?.toArray

/-- A more general form of the goal, which may be an inequality or an implication, as a lemma. -/
def generalising : Proposer := fun context goal => do
  if context.hints.only then return #[]
  let claims ← claimsOf goal
  let itself ← closeOver (claims.toList.drop 1) claims[0]!
  ((← generalisationsOf goal).filter (· != itself)).toArray.filterMapM fun statement =>
    asGoal? context.runner statement (amount "binders" statement.getForallArity)

public def lemmaRules : Array Rule := #[
  { id := "lemmas", source := "general", name := "induction with lemmas", family := .induction
    applies := fun shape => shape.hasRecursion && !shape.target matches .forall | .data, action := .step generalising },
  { id := "lemmas", name := "induction with lemmas", family := .induction, usesPremises := true
    applies := fun shape => (shape.hasRecursion || shape.isRoot && shape.target == .equation) &&
      !shape.target matches .forall | .data
    action := .close inventing }]

end Mallet.Rules
