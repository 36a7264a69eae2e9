module
public import Mallet.Conjecture.Recursion
public import Mallet.Search.Context
import Lean.Meta.InferType
import Lean.Meta.RecExt
import Lean.Meta.Tactic.Util
import Mallet.Compat.Recursion
import Mallet.Script.Locals
import Mallet.Script.Print

/-! Chooses inductions from the recursion of a goal's functions: on a variable that they are waiting for,
with the variables generalised that their recursive calls change. -/

public section
namespace Mallet.Rules
open Lean Meta Conjecture Search

/-- The target, and then the hypotheses. -/
def claimsOf (goal : MVarId) : MetaM (Array Expr) := goal.withContext do
  (#[← goal.getType] ++ (← hypotheses).map (·.type)).mapM instantiateMVars

/-- The recursive functions that `claims` name, the library's too. -/
def recursiveIn (claims : Array Expr) : MetaM (Array Name) :=
  (claims.toList.flatMap (·.getUsedConstants.toList)).eraseDups.toArray.filterM (isRecursiveDefinition ·)

/-- Each is read once in a search. The locals in its patterns stand only for any value. -/
def recursionsIn (context : GoalContext) (names : Array Name) : MetaM (NameMap Recursion) :=
  names.foldlM (init := {}) fun all name => all.insert name <$> context.cachedFor name (recursionOf name)

/-- How much depends on the value of a variable. `claims` has the target first. -/
def traitsOfSubject (claims : Array Expr) (calls : Array Blocked) (subject : LocalDecl) : Traits :=
  let type := subject.type.cleanupAnnotations
  amount "calls waiting" (calls.countP (·.blockers.contains subject.toExpr)) ++
    amount "calls passing it" (calls.countP fun { call, blockers, .. } =>
      call.getAppArgs.contains subject.toExpr && !blockers.contains subject.toExpr) ++
    amount "claims about it" (claims.countP (·.containsFVar subject.fvarId)) ++
    trait "a number" (type.isConstOf ``Nat || type.isConstOf ``Int) ++ trait "a list" (type.isAppOf ``List)

private def typeInfo? (id : FVarId) : MetaM (Option InductiveVal) := do
  if (← id.getDecl).isLet then return none
  isInductive? (← whnfD (← id.getType)).getAppFn.constName

/-- The locals that are data, and differ from one step of a recursion on `subject` to the next: they stand where a call
passes something else, or only in what a hypothesis says that a call returns. An induction hypothesis that keeps them
fixed is of no use. -/
def changedWith (calls : Array Blocked) (subject : FVarId) : MetaM (Array FVarId) := do
  let calls := calls.filter fun { call, recursion, .. } => recursion.isRecursive && call.containsFVar subject
  let changed := calls.flatMap fun { call, recursion, .. } => recursion.changing.filterMap (call.getAppArgs[·]?)
  let results ← (← hypotheses).filterMapM fun decl => do
    let some (_, left, right) := (← instantiateMVars decl.type).eq? | return none
    return [(left, right), (right, left)].find? fun (side, _) => calls.any (·.call == side)
  (← locals).filterMapM fun decl => do
    let isResult := results.any fun (call, result) => result.containsFVar decl.fvarId && !call.containsFVar decl.fvarId
    if decl.isLet || !isResult && !changed.any (·.containsFVar decl.fvarId) then return none
    if ← isProp decl.type <||> isTypeFormerType decl.type <||> return (← isClass? decl.type).isSome then return none
    return decl.fvarId

def inductionOn (subject : FVarId) (others : Array FVarId) (eliminator := "") : MetaM Step := do
  let type ← instantiateMVars (← subject.getType)
  let names ← (others.filter fun other => other != subject && !type.containsFVar other).mapM printLocal
  return { head := s!"induction {← printLocal subject}{eliminator}", layout := .alternatives
           flags := if names.isEmpty then #[] else #[" ".intercalate ("generalizing" :: names.toList)] }

/-- The flag of `fun_induction` for those of `variables` that `call` does not have. -/
def generalisingBeside (call : Expr) (variables : Array FVarId) : MetaM (Array String) := do
  let names ← (variables.toList.eraseDups.filter (!call.containsFVar ·)).mapM printLocal
  return if names.isEmpty then #[] else #[" ".intercalate ("generalizing" :: names)]

/-- What changes with the arguments that `call` waits for. -/
def changedBeside (calls : Array Blocked) (call : Expr) : MetaM (Array FVarId) :=
  ((calls.filter (·.call == call)).flatMap (·.blockers.filterMap (·.fvarId?))).flatMapM (changedWith calls)

/-- For a call whose recursion no induction on one variable follows, and whose changing arguments are variables. -/
private def functionalStep? (calls : Array Blocked) (blocked : Blocked) : MetaM (Option Step) := do
  let { call, recursion, blockers, .. } := blocked
  let name := call.getAppFn.constName!
  let isWellFounded := (Compat.recursionOf? (← getEnv) name).any (·.isWellFounded)
  let constructors ← blockers.mapM fun blocker => blocker.fvarId?.bindM typeInfo?
  let isPlain := constructors.size == 1 && constructors[0]!.any fun info =>
    info.numCtors == recursion.patterns.size && !info.isNested
  let changing := recursion.changing.toList.filterMap (call.getAppArgs[·]?)
  if !recursion.isRecursive || isPlain && !isWellFounded || !changing.all (·.isFVar) ||
      changing.eraseDups != changing then
    return none
  let some { text, .. } ← cite? name | return none
  let shown? ← if calls.countP (·.call.isAppOf name) == 1 then pure (some text) else printTerm? call .typedBinders
  let flags ← generalisingBeside call (← changedBeside calls call)
  return shown?.map fun shown => { head := s!"fun_induction {shown}", flags, layout := .alternatives }

/-- The inductions that the `definitions` suggest, best first. -/
def recursionSchemes (definitions : NameMap Recursion) (goal : MVarId) : MetaM (Array Step) := goal.withContext do
  let calls := (← blockedCalls definitions (← claimsOf goal)).filter (·.recursion.isRecursive)
  let awaited := (calls.flatMap (·.blockers)).toList.eraseDups.filterMap (·.fvarId?)
  let subjects ← awaited.filterM fun id =>
    return (← typeInfo? id).any fun info => info.isRec && !info.isNested && info.all.length == 1
  -- A variable that also stands where no recursion takes it apart will be in the way of the hypothesis.
  let score (id : FVarId) : Int := calls.foldl (init := 0) fun sum { call, blockers, .. } =>
    if blockers.contains (.fvar id) then sum + 3 else if call.getAppArgs.contains (.fvar id) then sum - 1 else sum
  let structural ← (subjects.mergeSort (score · ≥ score ·)).toArray.mapM fun subject => do
    inductionOn subject (← changedWith calls subject)
  let env ← getEnv
  let (wellFounded, others) :=
    calls.partition fun { call, .. } => (Compat.recursionOf? env call.getAppFn.constName!).any (·.isWellFounded)
  return (← wellFounded.filterMapM (functionalStep? calls)) ++ structural.take 2 ++
    (← others.filterMapM (functionalStep? calls)).take 2 ++ structural.drop 2

/-- The variables that keep a call from unfolding when it has seen a constructor already, or does not recurse. -/
def awaitedVariables (definitions : NameMap Recursion) (goal : MVarId) : MetaM (List FVarId) := goal.withContext do
  let calls := (← blockedCalls definitions (← claimsOf goal)).filter fun call =>
    call.isStarted || !call.recursion.isRecursive
  let awaited := (calls.flatMap (·.blockers)).toList.filterMap (·.fvarId?)
  (awaited.eraseDups.mergeSort (awaited.count · ≥ awaited.count ·)).filterM fun id => return (← typeInfo? id).isSome

end Mallet.Rules
