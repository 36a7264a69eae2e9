module
public import Lean.Meta.Basic
import Lean.Meta.AppBuilder

/-! The ways to cut a list in two, for a relation that has `s ++ t` in the conclusion of a constructor. -/

public section
namespace Mallet.Testing
open Lean Meta

/-- Tests run this as they run a user's definition. -/
@[expose] def cutsOf {α : Type} : List α → List (List α × List α)
  | [] => [([], [])]
  | x :: rest => ([], x :: rest) :: (cutsOf rest).map fun cut => (x :: cut.1, cut.2)

theorem cuts_nil {α : Type} (property : List α → List α → Prop) (here : property [] []) :
    ∀ s t, [] = s ++ t → property s t
  | [], _, rfl => here

theorem cuts_cons {α : Type} (property : List α → List α → Prop) (x : α) (rest : List α)
    (here : property [] (x :: rest)) (later : ∀ s t, rest = s ++ t → property (x :: s) t) :
    ∀ s t, x :: rest = s ++ t → property s t
  | [], _, rfl => here
  | _ :: s, t, equal => (List.cons.inj equal).1 ▸ later s t (List.cons.inj equal).2

def appended? (term : Expr) : Option (Expr × Expr) := do
  guard (term.isAppOfArity ``HAppend.hAppend 6 && (term.getArg! 0).isAppOf ``List)
  return (term.appFn!.appArg!, term.appArg!)

private def nilOf (list : Expr) : Expr := mkApp (.const ``List.nil list.getAppFn.constLevels!) (list.getArg! 0)

/-- Of a list that is written out. -/
private partial def cutsOfTerm (list : Expr) : List (Expr × Expr) :=
  (nilOf list, list) :: if !list.isAppOfArity ``List.cons 3 then [] else
    (cutsOfTerm list.appArg!).map fun (front, back) => (list.appFn!.app front, back)

/-- Given patterns with their values: each way to give values to the operands of those that are `s ++ t`. -/
def waysToCut : List (Expr × Expr) → List (List (Expr × Expr))
  | [] => [[]]
  | (pattern, value) :: rest => match appended? pattern, value.isAppOf ``List.cons || value.isAppOf ``List.nil with
    | some (first, second), true =>
      (cutsOfTerm value).flatMap fun (front, back) => (waysToCut rest).map ((first, front) :: (second, back) :: ·)
    | _, _ => waysToCut rest

/-- The position of an argument of an inductive predicate at which some constructor has `s ++ t`. -/
def cutIndex? (claim : Expr) : MetaM (Option Nat) := do
  (← getConstInfoInduct claim.getAppFn.constName).ctors.findSomeM? fun name =>
    return (← getConstVal name).type.getForallBody.getAppArgs.findIdx? (appended? · |>.isSome)

/-- A proof of `∀ s t, list = s ++ t → property s t`. -/
partial def atEachCut (prove : Expr → MetaM Expr) (property list : Expr) : MetaM Expr := do
  let here ← prove (property.beta #[nilOf list, list])
  let_expr List.cons _ first rest := list | return mkApp3 (mkConst ``cuts_nil) list.appArg! property here
  let shifted ← withLocalDeclD `s (← inferType list) fun front =>
    mkLambdaFVars #[front] (property.beta #[list.appFn!.app front])
  return mkApp6 (mkConst ``cuts_cons) (list.getArg! 0) property first rest here (← atEachCut prove shifted rest)

end Mallet.Testing
