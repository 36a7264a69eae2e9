module
public import Lean.Meta.Basic
import Lean.Meta.Eqns
import Lean.Meta.RecExt
import Lean.Meta.InferType

/-! How a definition recurses, as its equations show: what it matches on, and which arguments it changes. -/

public section
namespace Mallet.Conjecture
open Lean Meta

/-- A constructor and its fields. `0` and `n + 1` count. -/
def constructorOf? (env : Environment) (e : Expr) : Option (Name × Array Expr) := do
  if let some n := e.nat? then
    if (e.getArg! 0).isConstOf ``Nat then return if n == 0 then (``Nat.zero, #[]) else (``Nat.succ, #[mkNatLit (n - 1)])
  if e.isAppOfArity ``HAdd.hAdd 6 && (e.getArg! 0).isConstOf ``Nat then
    let n + 1 ← e.appArg!.nat? | none
    return (``Nat.succ, #[if n == 0 then e.getArg! 4 else mkNatAdd (e.getArg! 4) (mkNatLit n)])
  let constant ← env.findAsync? (← e.getAppFn.constName?)
  guard (constant.kind == .ctor)
  let .ctorInfo info := constant.toConstantInfo | none
  return (info.name, e.getAppArgs.extract info.numParams)

/-- The subterms that are applications or constants and have no loose variable, the outermost first. -/
partial def subterms (e : Expr) (found : Array Expr := #[]) : Array Expr :=
  match e with
  | .app .. | .const .. =>
    if found.contains e then found
    else e.getAppArgs.foldl (fun found part => subterms part found) (if e.hasLooseBVars then found else found.push e)
  | .forallE _ first second _ | .letE _ _ first second _ => subterms second (subterms first found)
  | .lam _ _ inner _ | .mdata _ inner | .proj _ _ inner => subterms inner found
  | _ => found

/-- The applications of `name` to at least `arity` arguments. -/
private partial def callsIn (name : Name) (arity : Nat) (e : Expr) : List (Array Expr) :=
  match e with
  | .app .. => (if e.isAppOf name && e.getAppNumArgs ≥ arity then [e.getAppArgs] else []) ++
    e.getAppArgs.toList.flatMap (callsIn name arity)
  | .letE _ _ first second _ => callsIn name arity first ++ callsIn name arity second
  | .lam _ _ inner _ | .mdata _ inner | .proj _ _ inner => callsIn name arity inner
  | _ => []

structure Recursion where
  /-- The arguments on the left of each equation. -/
  patterns : Array (Array Expr) := #[]
  /-- The positions at which a recursive call passes something else. -/
  changing : Array Nat := #[]
  /-- A changing argument is never matched on. -/
  accumulates : Bool := false
  isRecursive : Bool := false
  /-- The constants in its equations. -/
  mentions : List Name := []
  deriving Inhabited, TypeName

/-- Some equation tests more than one constructor. `simp [f]` may then unfold a call halfway, to a `match`. -/
def Recursion.isNested (recursion : Recursion) (env : Environment) : Bool :=
  recursion.patterns.any fun patterns => (patterns.map fun pattern =>
    (subterms pattern).countP fun part => (constructorOf? env part).isSome).sum > 1

def recursionOf (name : Name) : MetaM Recursion := do
  let mut found : Recursion := { isRecursive := ← isRecursiveDefinition name }
  for equation in (← getEqnsFor? name).getD #[] do
    let (patterns, calls) ← forallTelescope (← getConstVal equation).type fun _ conclusion => do
      let some (_, left, right) := conclusion.eq? | return (#[], [])
      return (left.getAppArgs, callsIn name left.getAppNumArgs right)
    let changed :=
      (Array.range patterns.size).filter fun i => calls.any (·[i]! != patterns[i]!) && !found.changing.contains i
    let mentions := ((← getConstVal equation).type.getUsedConstants.toList ++ found.mentions).eraseDups
    found := { found with patterns := found.patterns.push patterns, changing := found.changing ++ changed, mentions }
  return { found with accumulates := found.changing.any fun i => found.patterns.all (·[i]?.all (·.isFVar)) }

/-- What keeps a call from unfolding. -/
structure Blocked where
  call : Expr
  recursion : Recursion
  /-- The terms whose constructors the call must still see. -/
  blockers : Array Expr
  /-- The call has matched some constructors already, so a case split may unblock it. -/
  isStarted : Bool

/-- Gives `none` if `term` cannot match. The state says whether some constructor did. -/
private partial def blockersOf (env : Environment) (pattern term : Expr) : StateT Bool Option (Array Expr) := do
  let some (wanted, patterns) := constructorOf? env pattern | return #[]
  let some (given, parts) := constructorOf? env term | return #[term]
  guard (wanted == given)
  set true
  (patterns.zip parts).flatMapM fun (pattern, part) => blockersOf env pattern part

/-- The calls in `terms` of the `definitions`. -/
def blockedCalls (definitions : NameMap Recursion) (terms : Array Expr) : CoreM (Array Blocked) := do
  let env ← getEnv
  return (terms.foldl (fun found term => subterms term found) #[]).filterMap fun call => do
    let recursion ← definitions.find? call.getAppFn.constName
    let ways := recursion.patterns.filterMap fun patterns =>
      ((patterns.zip call.getAppArgs).flatMapM fun (pattern, part) => blockersOf env pattern part).run false
    return { call, recursion, blockers := (ways.flatMap (·.1)).toList.eraseDups.toArray, isStarted := ways.any (·.2) }

end Mallet.Conjecture
