module
public import Mallet.Search.Rule
import Lean.Meta.SynthInstance
import Lean.Meta.Tactic.Intro
import Lean.Meta.Tactic.Util
import Mallet.Rules.Constructions
import Mallet.Rules.Readings
import Mallet.Script.Print

/-! Premise application: the cheapest proof term built from hypotheses and premises, by iterative deepening. -/

namespace Mallet.Rules
open Lean Meta Search

structure Pending where
  goal : MVarId
  /-- The rules of the hypotheses introduced on the way here. -/
  introduced : Array Reading := #[]

structure Backward where
  rules : Array Reading
  /-- Whether a rule is tried on a goal that has another head, in case the two unfold alike. -/
  looksThrough : Bool
  context : GoalContext
  /-- The size of the context that the search began in. -/
  outerLocals : Nat

/-- What has failed at targets without metavariables. -/
structure Failures where
  /-- For a target, closed over so many locals that were introduced, the largest budget that was not enough. -/
  budgets : Std.HashMap (Expr × Nat) Nat := {}
  /-- Targets, each with the proof of a rule that does not apply to it. -/
  misfits : Std.HashSet (Expr × Expr) := {}

abbrev BackwardM := ReaderT Backward (StateRefT Failures MetaM)

def fits (one other : Expr) : MetaM Bool := do unifies (← getTransparency) one other

/-- Applies `rule`, and gives its open arguments: propositions first, then data, then instances. Types come
last, as the others mostly determine them. -/
def applyRule? (rule : Reading) (goal : MVarId) (target : Expr) : MetaM (Option (List MVarId)) := do
  let (proof, args, conclusion) ← rule.open
  unless ← fits conclusion target do return none
  let mut (claims, values, instances, types) := (#[], #[], #[], #[])
  for (arg, info) in args do
    if ← arg.mvarId!.isAssigned then continue
    let type ← inferType arg
    if info.isInstImplicit then
      match ← trySynthInstance type with
      | .some value => unless ← fits arg value do return none
      | .undef => instances := instances.push arg.mvarId!
      | .none => return none
    else if ← isProp type then claims := claims.push arg.mvarId!
    else if ← isTypeFormerType type then types := types.push arg.mvarId!
    else values := values.push arg.mvarId!
  goal.assign proof
  return some (claims ++ values.reverse ++ instances ++ types).toList

def constructorRules (target : Expr) : MetaM (Array Reading) := do
  let some info ← isInductive? (← whnf target).getAppFn.constName | return #[]
  if info.name == ``Eq then readingsOfLemma ``rfl 1 else info.ctors.toArray.flatMapM (readingsOfLemma · 2)

def backtracking (action : BackwardM (Option Nat)) : BackwardM (Option Nat) := do
  let saved ← getMCtx
  let result ← action
  if result.isNone then setMCtx saved
  return result

/-- Tuned: what a value costs that is not a local. -/
def constructionCost : Nat := 2

mutual

/-- Closes all of `goals`, and gives what is left of `budget`. -/
partial def solve (goals : List Pending) (budget : Nat) : BackwardM (Option Nat) := do
  let first :: rest := goals | return budget
  if ← first.goal.isAssigned then return ← solve rest budget
  first.goal.withContext do
    Core.checkSystem "hammer"
    let target ← instantiateMVars (← first.goal.getType)
    let isClaim ← isProp target
    if !isClaim || (← isClass? target).isSome then
      let supplied? ← supply first.goal target rest budget
      if supplied?.isSome || !isClaim || target.hasExprMVar then return supplied?
    if target.getAppFn.isMVar then return none
    if target.hasExprMVar then return ← expand first target rest budget
    -- Nothing later depends on how this goal is closed, so there is no coming back to it.
    let locals := (← getLCtx).foldl (start := (← read).outerLocals) (·.push ·.toExpr) #[]
    let key := (← instantiateMVars ((← getLCtx).mkForall locals target), locals.size)
    if key.1.hasExprMVar then return ← expand first target rest budget
    if budget ≤ (← get).budgets.getD key 0 then return none
    let some left ← expand first target [] budget
      | modify (fun failed => { failed with budgets := failed.budgets.insert key budget }); return none
    solve rest left

/-- An instance, or a value that unification left open. -/
partial def supply (goal : MVarId) (type : Expr) (rest : List Pending) (budget : Nat) : BackwardM (Option Nat) := do
  let withOneOf (values : Array Expr) (budget : Nat) := values.findSomeM? fun value => backtracking do
    if ← fits (.mvar goal) value then solve rest budget else return none
  if (← isClass? type).isSome then return ← withOneOf (← quietly? (synthInstance type)).toArray budget
  if let some left ← withOneOf ((← locals).map (·.toExpr)) budget then return left
  if budget < constructionCost then return none
  withOneOf (← constructions (← read).context type) (budget - constructionCost)

partial def expand (pending : Pending) (target : Expr) (rest : List Pending) (budget : Nat) :
    BackwardM (Option Nat) := do
  if budget == 0 then return none
  let env ← getEnv
  let head := (← whnfR target).getAppFn.constName
  let isRigid (name : Name) := (env.findAsync? name).any (·.kind == .induct)
  let { rules, looksThrough, .. } ← read
  let found? ← (pending.introduced ++ (← constructorRules target) ++ rules).findSomeM? fun rule => do
    let mayFit := rule.head == head || rule.head.isAnonymous && !target.hasExprMVar ||
      looksThrough && !target.hasExprMVar && !(isRigid head && isRigid rule.head)
    if rule.cost > budget || !mayFit || (← get).misfits.contains (target, rule.proof) then return none
    backtracking do
      let some goals := (← quietly? (applyRule? rule pending.goal target)).join
        | unless target.hasMVar do
            modify fun failed => { failed with misfits := failed.misfits.insert (target, rule.proof) }
          return none
      solve (goals.map ({ pending with goal := · }) ++ rest) (budget - rule.cost)
  if found?.isSome then return found?
  let .forallE name domain _ _ ← whnfD target | return none
  backtracking do
    let isClaim ← isProp domain
    let (introduced, goal) ← withDefault (pending.goal.intro (← freshName (if isClaim then `h else name)))
    let own ← if isClaim then goal.withContext (readingsOf (.fvar introduced) 1) else pure #[]
    solve ({ goal, introduced := own ++ pending.introduced } :: rest) budget

end

/-- Tuned: general steps that no selector suggests, with their costs. -/
def logicalRules : List (Name × Nat) :=
  [(``Eq.trans, 3), (``Iff.trans, 3), (``funext, 3), (``propext, 3), (``congrArg, 4), (``congrFun, 4), (``mt, 4),
    (``False.elim, 4)]

public def maxCost : Nat := 40

/-- Turns a proof into `exact …`, in the plainest style that Lean reads back. -/
public def exactly (proof : Expr) : Closer := fun context goal =>
  Style.all.findSomeM? fun style => do
    let some text ← printTerm? proof style | return none
    tactic s!"exact {text}" context goal

/-- `lemmas` are ranked: a later one costs more. -/
public def backwardFrom (lemmas : Array Name) (transparency : TransparencyMode) (limit : Nat := maxCost) : Closer :=
  fun context goal => do
    let own ← (← (← locals).filterM (isProp ·.type)).flatMapM (readingsOf ·.toExpr 1)
    let ranked ← lemmas.zipIdx.flatMapM fun (name, rank) => readingsOfPremise context name (2 + (rank / 4 + 1).log2)
    let logical ← logicalRules.toArray.mapM fun (name, cost) => return (← readingsOfPremise context name cost).take 1
    let backward := { context, rules := own ++ ranked ++ logical.flatten, looksThrough := transparency == .default
                      outerLocals := (← getLCtx).numIndices }
    let target ← goal.getType
    let search : BackwardM (Option Expr) := (List.range' 1 limit).findSomeM? fun budget => do
      let root ← mkFreshExprMVar target
      (← solve [{ goal := root.mvarId! }] budget).mapM fun _ => instantiateMVars root
    let some proof ← withNewMCtxDepth (withTransparency transparency (search.run backward |>.run' {})) | return none
    exactly proof context goal

public def backward (count : Nat) (transparency : TransparencyMode) (limit : Nat := maxCost) :
    Closer := fun context goal => do
  backwardFrom ((← context.premises count) ++ context.vocabulary.laws) transparency limit context goal

public def backwardRule : Rule :=
  { id := "apply", name := "premise application", usesPremises := true, action := .close (backward 32 .default) }

public def backwardRules : Array Rule := #[backwardRule,
  { backwardRule with source := "short", action := .close (backward 32 .instances (limit := 6)) },
  { backwardRule with source := "wide", widths := 1, action := .close (backward 64 .instances) }]

end Mallet.Rules
