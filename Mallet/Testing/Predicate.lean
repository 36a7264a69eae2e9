module
public import Mallet.Testing.Shape
import Lean.Meta.CtorRecognizer
import Lean.Meta.AppBuilder
import Mallet.Testing.Cuts

/-! Compiles an inductive predicate to a test: some constructor's conclusion matches the arguments, and its
premises hold. A list is cut at every place to match `s ++ t`, and a variable that is left open is searched for. -/

public section
namespace Mallet.Testing
open Lean Meta

/-- Matches each local against its pattern, binding the `unbound` fields. What is no pattern is `delayed`. -/
private partial def matching (compiler : Compiler) (unbound : List Expr) (delayed : List (Expr × Expr)) :
    List (Expr × Expr) → CompileM Claim
  | (subject, pattern) :: rest => do
    let code ← variableCode subject.fvarId!
    if unbound.contains pattern then
      return .bind code (← inScope #[pattern] (matching compiler (unbound.erase pattern) delayed rest))
    if let some (front, back) := (appended? pattern).filter fun _ => unbound.any (pattern.containsFVar ·.fvarId!) then
      let cuts ← compiler.term (← mkAppM ``cutsOf #[subject])
      return ← withLocalDeclD `cut (← mkAppM ``Prod #[← inferType subject, ← inferType subject]) fun cut => do
        let pair ← mkAppM ``Prod.mk #[front, back]
        return .not (.allIn cuts (.not (← inScope #[cut] (matching compiler unbound delayed ((cut, pair) :: rest)))))
    let some (constructor, arguments) ← constructorApp'? pattern
      | matching compiler unbound ((subject, pattern) :: delayed) rest
    let parts := arguments.extract constructor.numParams
    let declarations ← parts.mapM fun part => return (`part, ← inferType part)
    withLocalDeclsDND declarations fun fields => inScope fields do
      let pairs ← (fields.zip parts).filterM fun (field, _) => return !(← isProof field)
      return .fits code constructor.cidx fields.size (← matching compiler unbound delayed (pairs.toList ++ rest))
  | [] => do
    let isReady (e : Expr) := !unbound.any (e.containsFVar ·.fvarId!)
    if let some pair@(subject, pattern) := delayed.find? (isReady ·.2) then
      return .and (← compiler.claim (← mkEq subject pattern)) (← matching compiler unbound (delayed.erase pair) [])
    let ready? ← unbound.findM? fun field => isProof field <&&> return isReady (← inferType field)
    let some field := ready? <|> unbound.head? | return .const true
    let rest := matching compiler (unbound.erase field) delayed []
    if ← isProof field then return .and (← compiler.claim (← inferType field)) (← rest)
    return .not (.all (← shapeOf compiler (← inferType field)) (.not (← inScope #[field] rest)))

/-- A function of the predicate's parameters and indices. -/
def compilePredicate (compiler : Compiler) (info : InductiveVal) : CompileM Code :=
  forallTelescopeReducing info.type fun arguments _ => inScope arguments do
    let ways ← info.ctors.mapM fun name => do
      let signature ← instantiateForall (← getConstVal name).type (arguments.take info.numParams)
      forallTelescope signature fun fields conclusion =>
        matching compiler fields.toList [] ((arguments.zip conclusion.getAppArgs).toList.drop info.numParams)
    return arguments.foldl (fun body _ => .lambda body) (.suspend (ways.foldr .or (.const false)))

end Mallet.Testing
