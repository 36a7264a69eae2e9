module
public import Lean.Meta.Basic
import Lean.Meta.AppBuilder
import Lean.Util.CollectFVars
import Mallet.Conjecture.Recursion
import Mallet.Script.Locals
import Mallet.Testing.Basic

/-! Conjectures as statements: closed in one canonical way, with the names that a person would choose. -/

public section
namespace Mallet.Conjecture
open Lean Meta

/-- A type variable or an instance. Lemmas are stated for the goal's own, and quantify over everything else. -/
def isParameter (decl : LocalDecl) : MetaM Bool := do
  let type ← whnfR decl.type
  return type.isSort && !type.isProp || (← isClass? type).isSome

/-- `premises → conclusion` for all its variables, in the order in which they appear. -/
def closeOver (premises : List Expr) (conclusion : Expr) : MetaM Expr := do
  let body ← instantiateMVars (premises.foldr (mkForall `h .default) conclusion)
  let mut ordered : Array FVarId := #[]
  for id in (collectFVars (collectFVars {} conclusion) body).fvarIds do
    for needed in (collectFVars {} (← instantiateMVars (← id.getType))).fvarIds.push id do
      unless ordered.contains needed || (← isParameter (← needed.getDecl)) do ordered := ordered.push needed
  let parameters ← (← getLCtx).getFVarIds.filterM fun id => do isParameter (← id.getDecl)
  let mut (context, taken) := (← getLCtx, ← parameters.mapM (·.getUserName))
  for id in ordered do
    let plain ← namesFor (← instantiateMVars (← id.getType))
    let numbered := (List.range (taken.size + 1)).map (plain.head!.appendIndexAfter <| · + 1)
    let name := ((plain ++ numbered).find? (!taken.contains ·)).getD `x
    -- A local definition becomes a variable too.
    context := context.modifyLocalDecl id fun decl => .cdecl decl.index id name decl.type .default decl.kind
    taken := taken.push name
  withLCtx' context do instantiateMVars (← mkForallFVars (ordered.map .fvar) body)

/-- Opens a statement into its premises and its conclusion. -/
def withParts {α : Type} (statement : Expr) (action : List Expr → Expr → MetaM α) : MetaM α :=
  forallTelescope statement fun locals conclusion => do
    action (← (← locals.filterM isProof).mapM inferType).toList conclusion

/-- The canonical statement, and the one with its equation turned round. -/
def readings (statement : Expr) : MetaM (List Expr) := withParts statement fun premises conclusion => do
  let turned ← conclusion.eq?.mapM fun (_, left, right) => mkEq right left
  (conclusion :: turned.toList).mapM (closeOver premises)

/-- Tuned: how many tests must meet a conjecture's premises before it is believed. -/
private def convincingTests : Nat := 15

def isPlausible (statement : Expr) (effort : Nat := 1) : MetaM Bool := do
  let .survived tests ← Testing.test statement effort | return false
  return tests ≥ convincingTests || !statement.isForall

/-- As `f (f a b) c = f a (f b c)`. -/
private def isRegrouping (claim : Expr) : Bool := claim.eq?.any fun
  | (_, .app (.app f (.app (.app _ a) b)) c, right) => right == mkApp2 f a (mkApp2 f b c)
  | _ => false

/-- As `length_append`: after the functions on the left of its conclusion. -/
def nameFor (statement : Expr) : MetaM String := withParts statement fun _ conclusion => do
  let left := if conclusion.isEq || conclusion.isAppOf ``Iff then conclusion.appFn!.appArg! else conclusion
  let calls ← (subterms left).filterM fun term => do
    return !(← isProof term) && !(term != left && (← isTypeFormer term)) && (← isClass? (← inferType term)).isNone
  let words := calls.toList.filterMap fun call => do
    if let some n := call.nat? then return ← ["zero", "one"][n]?
    let .str owner word ← call.getAppFn.constName? | none
    -- `HAppend.hAppend` is `append`.
    let word :=
      if word.startsWith "h" && owner == .mkSimple word.capitalize then (word.drop 1).copy.decapitalize else word
    return String.ofList (word.toList.filter Char.isAlphanum)
  return match (words.filter (·.front.isAlpha)).take 3 with
    | [] => "key"
    | [word] => word ++ "_eq"
    | words =>
      if words.eraseDups.length == 1 && isRegrouping conclusion then words.head! ++ "_assoc" else "_".intercalate words

end Mallet.Conjecture
