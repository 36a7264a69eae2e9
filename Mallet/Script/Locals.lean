module
public import Lean.Meta.Basic
public import Mallet.Script.Basic
import Lean.Meta.SynthInstance
import Lean.Meta.Tactic.Util
import Lean.Util.FoldConsts
import Mallet.Script.Print

/-! Gives a name to every local of a goal, so that any later step can speak of it. -/

public section
namespace Mallet
open Lean Meta

def locals : MetaM (Array LocalDecl) :=
  return (← getLCtx).foldl (init := #[]) fun all decl => if decl.isImplementationDetail then all else all.push decl

/-- The locals that are proofs, and not instances. -/
def hypotheses : MetaM (Array LocalDecl) := do
  (← locals).filterM fun decl => isProp decl.type <&&> return (← isClass? decl.type).isNone

/-- What people call the values of a type: a function, something like a number, a list or a tree, or anything else. -/
def namesFor (type : Expr) : MetaM (List Name) := do
  if type.isForall then return [`f, `g, `p]
  let some { isRec := true, ctors, .. } ← isInductive? type.getAppFn.constName | return [`x, `y, `z, `w]
  return match (← ctors.mapM fun name => (·.numFields) <$> getConstInfoCtor name).mergeSort with
    | [0, 1] => [`n, `m, `k, `l]
    | [0, 2] => [`xs, `ys, `zs, `ws]
    | _ => [`t, `u, `v]

/-- What a person would call a local that Lean called `name`. -/
def suggestName (name : Name) (type : Expr) : MetaM Name := do
  let text := name.eraseMacroScopes.toString
  if ← isProp type then
    return if text.endsWith "_ih" || text.startsWith "ih" then `ih else if text.startsWith "h" then name else `h
  if text == "head" then return `x else if text == "tail" then return `xs
  -- Lean's name for a field that has none.
  if text == "a" || text == "x" then return (← namesFor type).headD name else return name

/-- Whether `claim` could be `target` at smaller values. -/
private def resembles (claim target : Expr) : Bool :=
  let known := target.getUsedConstants
  claim.getForallBody.getAppFn == target.getForallBody.getAppFn &&
    claim.getForallBody.getUsedConstants.all known.contains

/-- The goal with its inaccessible locals named, and how a script says the same. After an induction, an anonymous
hypothesis that is like the target is the induction's, unless another one says that it is. -/
def nameLocals (goal : MVarId) (inducts := false) : MetaM (MVarId × Entry) := goal.withContext do
  let mut (context, binders, taken) := (← getLCtx, (#[] : Array Binder), #[])
  let isAnonymous ← pure inducts <&&> (← locals).allM fun decl => do
    return !decl.userName.hasMacroScopes || (← suggestName decl.userName decl.type) != `ih
  for decl in ← locals do
    let isShadowed := ((← getLCtx).findFromUserName? decl.userName).any (·.fvarId != decl.fvarId)
    unless decl.userName.hasMacroScopes || isShadowed do continue
    if (← isClass? decl.type).isSome then
      binders := binders.push { name := "_" }
      continue
    let isHypothesis ← pure (isAnonymous && decl.userName.eraseMacroScopes == `a) <&&> isProp decl.type <&&>
      return resembles (← instantiateMVars decl.type) (← instantiateMVars (← goal.getType))
    let name ← freshName (← if isHypothesis then pure `ih else suggestName decl.userName decl.type) taken
    (context, taken) := (context.setUserName decl.fvarId name, taken.push name)
    binders := binders.push { name := name.toString, isExplicit := decl.binderInfo.isExplicit }
  let tag ← goal.getTag
  let entry : Entry := { tag := (tag.eraseMacroScopes.updatePrefix .anonymous).toString }
  if taken.isEmpty then return (goal, entry)
  let named ← mkFreshExprMVarAt context (← getLocalInstances) (← goal.getType) .syntheticOpaque tag
  goal.assign named
  return (named.mvarId!, { entry with binders := (binders.toList.dropWhile (·.name == "_")).toArray })

end Mallet
