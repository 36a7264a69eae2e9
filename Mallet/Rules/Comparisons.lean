module
public import Lean.Meta.Basic
import Lean.Meta.AppBuilder
import Lean.Meta.SynthInstance
import Lean.Meta.Tactic.Util
import Lean.Util.FindExpr
import Mallet.Limits
import Mallet.Script.Locals

/-! Reads equations and inequalities, and tells what kind of numbers they are about. -/

public section
namespace Mallet.Rules
open Lean Meta

inductive Relation where
  | eq | ne | le | lt
  deriving BEq

structure Comparison where
  relation : Relation
  type : Expr
  left : Expr
  right : Expr

/-- As in a linear order. -/
def Comparison.negated (comparison : Comparison) : Comparison :=
  let swapped := { comparison with left := comparison.right, right := comparison.left }
  match comparison.relation with
  | .eq => { comparison with relation := .ne }
  | .ne => { comparison with relation := .eq }
  | .le => { swapped with relation := .lt }
  | .lt => { swapped with relation := .le }

def Comparison.isOrder (comparison : Comparison) : Bool := comparison.relation matches .le | .lt

/-- It compares a term with zero. -/
def Comparison.isSign (comparison : Comparison) : Bool := [comparison.left, comparison.right].any (·.nat? == some 0)

partial def comparison? (claim : Expr) : Option Comparison :=
  match_expr claim.cleanupAnnotations.headBeta with
  | Eq type left right => some ⟨.eq, type, left, right⟩
  | Ne type left right => some ⟨.ne, type, left, right⟩
  | LE.le type _ left right => some ⟨.le, type, left, right⟩
  | LT.lt type _ left right => some ⟨.lt, type, left, right⟩
  | GE.ge type _ right left => some ⟨.le, type, left, right⟩
  | GT.gt type _ right left => some ⟨.lt, type, left, right⟩
  | Not inner => (comparison? inner).map (·.negated)
  | _ => none

def conjunctsOf : Expr → List Expr
  | .app (.app (.const ``And _) left) right => conjunctsOf left ++ conjunctsOf right
  | claim => [claim]

def targetOf (goal : MVarId) : MetaM Expr := return (← instantiateMVars (← goal.getType)).cleanupAnnotations.headBeta

/-- The hypotheses that are comparisons, the latest first. -/
def knownComparisons : MetaM (Array (FVarId × Comparison)) := do
  (← hypotheses).reverse.filterMapM fun decl => return (comparison? (← instantiateMVars decl.type)).map (decl.fvarId, ·)

/-- A constant whose arguments are a type and then instances, at `type`. -/
def atType (name : Name) (type : Expr) : MetaM Expr := do
  mkAppOptM name (#[some type] ++ .replicate ((← getConstVal name).type.getForallArity - 1) none)

/-- Whether `type` has an instance of such a class. The class need not exist. -/
def isInstanceOf (type : Expr) (name : Name) : MetaM Bool := do
  unless (← getEnv).contains name do return false
  Option.isSome <$> withHeartbeats? (5 * heartbeatsPerMatch) do synthInstance (← atType name type)

def isDiscrete (type : Expr) : Bool := type.isConstOf ``Nat || type.isConstOf ``Int

/-- An ordered ring or semiring, as `linarith` takes. -/
def isNumeric (type : Expr) : MetaM Bool := pure (isDiscrete type) <||> isInstanceOf type `IsStrictOrderedRing

/-- The divisor, if `term` divides by something other than a numeral. -/
def divisorOf? (term : Expr) : Option Expr :=
  let divisor? := match_expr term with
    | HDiv.hDiv _ _ _ _ _ divisor => some divisor
    | Inv.inv _ _ divisor => some divisor
    | _ => none
  divisor?.filter (·.int?.isNone)

/-- What is cast, if `term` is a natural number or an integer in another type. -/
def castOf? (term : Expr) : Option Expr :=
  guard (term.isAppOfArity ``Nat.cast 3 || term.isAppOfArity ``Int.cast 3) *> some term.appArg!

/-- A term that `ring` and `linarith` do not look into. -/
def isAtom (term : Expr) : Bool :=
  match_expr term with
  | HPow.hPow _ _ _ _ _ exponent => exponent.nat?.isNone
  | _ => (divisorOf? term).isSome ||
    ![``HAdd.hAdd, ``HSub.hSub, ``HMul.hMul, ``HDiv.hDiv, ``Neg.neg, ``Inv.inv, ``OfNat.ofNat].any term.isAppOf

def isCompoundCast (term : Expr) : Bool := (castOf? term).any (!isAtom ·)

/-- Whether `term` has one of these constants. -/
def mentions (term : Expr) (names : List Name) : Bool := (term.find? (names.contains ·.constName)).isSome

end Mallet.Rules
