module
public import Mallet.Search.Rule
import Lean.Elab.App
import Lean.Meta.Eqns
import Lean.Meta.RecExt
import Mallet.Magnitude.Survey
import Mallet.Premise.Body
import Mallet.Rules.Cases
import Mallet.Rules.Closers
import Mallet.Rules.Companions
import Mallet.Rules.Schemes
import Mallet.Rules.Terms
import Mallet.Script.Print

/-! Induction: on a variable, on a derivation, on a function's recursion, or by a premise; and the cases of a
function, or of all enumerations at once. -/

namespace Mallet.Rules
open Lean Meta Search Conjecture

/-- `induction` takes only variables as the indices of a derivation, so this names the other terms among them. -/
def generalisingIndices (derivation : LocalDecl) (info : InductiveVal) : MetaM (Array Step) := do
  let indices := (← whnfD (← instantiateMVars derivation.type)).getAppArgs.drop info.numParams
  let mut (taken, equations) := (#[], #[])
  for index in indices.filter (!·.isFVar) do
    let some text ← printTerm? index | continue
    let (equation, value) := (← freshName `he taken, ← freshName `t taken)
    (taken, equations) := (taken ++ #[equation, value], equations.push s!"{equation} : {text} = {value}")
  if equations.isEmpty then return #[]
  return #[{ head := s!"generalize {", ".intercalate equations.toList} at {← printLocal derivation.fvarId}" }]

/-- On a derivation, with the variables generalised that are not its own; then with none. -/
def onDerivations (context : GoalContext) (variables : Array FVarId) : MetaM (Array Proposal) := do
  let env ← getEnv
  let isWanted (name : Name) := context.vocabulary.inductives.contains name ||
    !context.hints.only && !context.hints.excluded.contains name && name != ``Nat.le
  (← hypotheses).flatMapM fun decl => do
    let some info := (← inductiveOf? decl).filter fun info => info.isRec && isWanted info.name | return #[]
    let opening ← generalisingIndices decl info
    return distinct <| #[← inductionOn decl.fvarId variables, ← inductionOn decl.fvarId #[]].map fun step =>
      { steps := opening.push step
        traits := trait "on a derivation" ++ trait "names indices" (!opening.isEmpty) ++
          trait "of the library" (Magnitude.isOfLibrary env info.name) ++
          trait "generalises" (!step.flags.isEmpty) }

/-- `fun_induction`, with what must be generalised; and with all the `variables` that the call does not have. -/
def byFunction (goal : MVarId) (calls : Array Blocked) (variables : Array FVarId) (function : Citation) :
    MetaM (Array Step) := do
  let some call := (← claimsOf goal).findSome? (·.find? (·.isAppOf function.name)) | return #[]
  #[← changedBeside calls call, variables].mapM fun others =>
    return { head := s!"fun_induction {function.text}", flags := ← generalisingBeside call others
             layout := .alternatives }

/-- A hypothesis about the variable becomes an assumption of the induction hypothesis, which it may only weaken. -/
def unburdened (variables : Array FVarId) (inductions : Array Step) : MetaM (Array Proposal) := do
  let burdens ← (← hypotheses).filterM fun decl => return variables.any (← instantiateMVars decl.type).containsFVar
  let clearing : Step := { head := " ".intercalate ("clear" :: (← burdens.toList.mapM (printLocal ·.fvarId))) }
  return if burdens.isEmpty then #[] else inductions.map ({ steps := #[clearing, ·], traits := trait "clears" })

/-- A sum or a product over a range, or a power, that goes up to a variable. -/
def isCounting (term : Expr) : Bool :=
  (term.isAppOfArity `Finset.range 1 || term.isAppOfArity ``HPow.hPow 6) && term.appArg!.hasFVar

/-- What the goal's functions and predicates suggest; then each variable, with those of the others generalised that
change with it, and with all. -/
def inducting : Proposer := fun context goal => do
  let (claims, target) := (← claimsOf goal, ← instantiateMVars (← goal.getType))
  let declarations := (← variablesIn claims).reverse
  let variables := declarations.map (·.fvarId)
  let subjects ← declarations.filterM fun decl => return (← inductiveOf? decl).any (·.isRec)
  let own ← (context.definitions .own).filterM (isRecursiveDefinition ·)
  let all ← recursionsIn context (own ++ (← if context.hints.only then pure #[] else recursiveIn claims))
  let (calls, counts) := (← blockedCalls all claims, trait "counts" (target.find? isCounting).isSome)
  let propose (traits : Traits) (steps : Array Step) := steps.mapIdx fun place step =>
    (Proposal.ofStep step).with (traits ++ amount "choice" place ++ counts)
  -- The second of a pair generalises more than it must.
  let proposePair (traits : Traits) (steps : Array Step) :=
    (propose traits steps).mapIdx fun place proposal => proposal.with (trait "generalises" (place > 0))
  let together ← if own.isEmpty then pure #[] else subjects.filterMapM (mutualInduction? goal ·.fvarId)
  let suggested ← recursionSchemes (all.filter fun name _ => own.contains name) goal
  let onEach ← subjects.flatMapM fun subject => do
    let traits := trait "on a variable" ++ trait "in the target" (target.containsFVar subject.fvarId) ++
      traitsOfSubject claims calls subject
    proposePair traits <$> #[← changedWith calls subject.fvarId, variables].mapM (inductionOn subject.fvarId ·)
  let derivations ← onDerivations context variables
  let plain ← (subjects.filter (target.containsFVar ·.fvarId)).mapM (inductionOn ·.fvarId #[])
  let cleared ← if derivations.isEmpty then unburdened variables plain else pure #[]
  return distinct (propose (trait "mutual") together ++ propose (trait "by the recursion") suggested ++ derivations ++
    propose (trait "by a library's recursion") ((← recursionSchemes all goal).take 3) ++ onEach ++
    (← (← citeAll own).flatMapM (proposePair (trait "by a function") <$> byFunction goal calls variables ·))) ++ cleared

/-- On a natural number, with the claim for all smaller ones. -/
def strongly : Proposer := fun _ goal => do
  let declarations := (← variablesOf goal).reverse
  let some { text, .. } ← cite? ``Nat.strongRecOn | return #[]
  ((declarations.filter (·.type.isConstOf ``Nat)).take 2).mapM fun subject =>
    .ofStep <$> inductionOn subject.fvarId (declarations.map (·.fvarId)) s!" using {text}"

/-- Induction by a premise that is an eliminator, or by the `induction_on` of a type such as `Finset`. -/
def eliminating (count : Nat) : Proposer := fun context goal => do
  let eliminators ← (← context.premises count).filterM fun name => do
    let conclusion := (← getConstVal name).type.getForallBody
    unless conclusion.isApp && conclusion.getAppFn.isBVar do return false
    -- Asking for an attribute of a theorem of the open file would wait for its proof.
    let env ← getEnv
    return !env.isImportedConst name || Elab.Term.elabAsElim.hasTag env name || name.toString.contains "nduct"
  let variables ← variablesOf goal
  let selected ← (eliminators.take 3).flatMapM fun name => do
    let mentioned := (← getConstVal name).type.getUsedConstants
    return (variables.filter fun decl => decl.type.getAppFn.constName?.all mentioned.contains).map (name, ·.fvarId)
  let customary ← variables.filterMapM fun decl => do
    let name := decl.type.getAppFn.constName ++ `induction_on
    let isWanted := (← getEnv).contains name && !context.hints.only && !(← inductiveOf? decl).any (·.isRec)
    return guard (isWanted && !eliminators.contains name) *> some (name, decl.fvarId)
  (selected ++ customary).filterMapM fun (name, subject) => do
    (← cite? name).mapM fun { text, .. } => .ofStep <$> inductionOn subject #[] s!" using {text}"

/-- Tuned: the most terms that an induction is tried on. -/
def maxCollections : Nat := 3

/-- Proves the target for every list, or value with an `induction_on` such as a finite set, in place of
the one that some call gives. -/
def onCollections : Proposer := fun context goal => do
  let (env, target) := (← getEnv, ← instantiateMVars (← goal.getType))
  let steps ← (← subtermsOf #[target]).filterMapM fun term => do
    let type := (← whnfR (← inferType term)).getAppFn.constName
    let isOperand := (target.find? fun call => !call.isEq && call.getAppArgs.contains term).isSome
    unless term.isApp && term.hasFVar && isOperand && (constructorOf? env term).isNone do return none
    let customary := type ++ `induction_on
    unless type == ``List || env.contains customary && !context.hints.only do return none
    let eliminator ← if type == ``List then pure none else cite? customary
    let traits := trait "in a hypothesis" ((← hypotheses).any (term.occurs ·.type))
    return (← printTerm? term).map fun text =>
      { steps := #[{ head := s!"induction {text}{eliminator.elim "" (s!" using {·.text}")}", layout := .alternatives }]
        traits : Proposal }
  return steps.take maxCollections

/-- One goal for each branch of a definition whose patterns overlap, or that has conditions. -/
def onBranchesOf : Proposer := fun context goal => do
  let called := (← instantiateMVars (← goal.getType)).getUsedConstants
  let env ← getEnv
  let branching ← (context.definitions .own).filterM fun name => pure (called.contains name) <&&> do
    if ← isRecursiveDefinition name then return ((← getEqnsFor? name).getD #[]).size > 1
    return (Premise.bodyOf? env name).any (hasBranches env)
  return (← citeAll branching).map fun { text, .. } => .ofStep { head := s!"fun_cases {text}", layout := .alternatives }

/-- Tuned: the most cases that one tactic is run on. -/
def maxCombinations : Nat := 4000

/-- Every combination of the variables that are enumerations. There may be far more than a script could list. -/
def enumerating : Proposer := fun context _ => do
  let subjects ← (← locals).filterMapM fun decl => do
    let some info ← inductiveOf? decl | return none
    return guard (← isEnumType info.name) *> some (← printLocal decl.fvarId, info.numCtors)
  let count := subjects.foldl (· * ·.2) 1
  if count < 8 || count > maxCombinations then return #[]
  let opening := String.join (subjects.toList.map fun (name, _) => s!"cases {name} <;> ")
  let reverting := " ".intercalate ((← hypotheses).toList.map (·.userName.toString))
  let deciding := if reverting.isEmpty then s!"{opening}decide" else s!"revert {reverting}\n{opening}decide"
  let closers :=
    #[← simpStep context (← simpHead) (context.definitions .own), ← grindStep context (context.definitions .own)]
  return #[.of s!"{opening}rfl", .of deciding] ++
    closers.map fun step => .ofStep { step with head := opening ++ step.head }

def inductionRule (source : String) (proposer : Proposer) : Rule :=
  { id := "induct", source, name := "induction", family := .induction, action := .step proposer }

public def inductionRules : Array Rule := #[
  { inductionRule "" inducting with losesNothing := fun _ => true },
  { inductionRule "strong" strongly with applies := fun shape => shape.hasRecursion || shape.hasArithmetic },
  inductionRule "terms" onCollections,
  { inductionRule "eliminator" (eliminating 48) with usesPremises := true },
  { id := "cases", source := "function", applies := (·.hasDefinitions), losesNothing := (!·.hasRecursion)
    action := .step onBranchesOf },
  { id := "cases", source := "all values", applies := fun shape => shape.hasDefinitions && shape.isRoot
    action := .finish enumerating }]

end Mallet.Rules
