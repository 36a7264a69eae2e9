module
public import Lean.Meta.Basic
public import Mallet.Prover.Term
import Lean.HeadIndex
import Lean.Meta.WHNF

/-! The sorts and symbols of a problem. Whatever is definitionally equal gets one number. -/

public section
namespace Mallet.Prover
open Lean Meta

/-- What becomes of one argument of a Lean function. -/
inductive Slot where
  /-- A type, an instance, or a value that a type depends on. It is part of the symbol. -/
  | fixed (value : Expr)
  /-- A proof or a `Decidable` instance, which cannot matter. -/
  | erased (value : Expr)
  | argument
  deriving Inhabited

structure Symbol where
  function : Expr
  slots : Array Slot
  type : Ty
  deriving Inhabited

structure Signature where
  /-- For each `Ty.atom`, its type as first written, and in weak head normal form. -/
  atoms : Array (Expr × Expr) := #[]
  sortCache : Std.HashMap Expr Ty := {}
  symbols : Array Symbol := #[]
  symbolsByHead : Std.HashMap (Expr × Ty) (Array Nat) := {}
  variableCount : Nat := 0
  standardInstances : Std.HashMap Expr Bool := {}
  /-- The symbols that may have no value, as `Fin.mk` has none in `Fin 0`. -/
  partialSymbols : Std.HashSet Nat := {}
  /-- Closed terms headed by a partial symbol. Each shows that its sort has an element. -/
  witnesses : Array (Ty × Expr) := #[]
  /-- For such terms under binders, the claim that the sort has an element whenever the term has a value. -/
  conditionalWitnesses : Array (Ty × Expr) := #[]
  /-- The closed products and quotients of rationals, each with its translation as arithmetic. -/
  rationalProducts : Array (Expr × Term) := #[]

/-- The variables bound on the way to the current subterm. Proofs have no number. -/
abbrev Bound := Std.HashMap FVarId (Option (Nat × Ty))

abbrev TranslateM := ReaderT Bound (StateRefT Signature MetaM)

def mentionsBound (term : Expr) : TranslateM Bool := do
  let bound ← read
  return !bound.isEmpty && term.hasAnyFVar bound.contains

/-- Whether `Real` is Mathlib's, and not a user's type of that name. -/
def hasMathlibsReal (env : Environment) : Bool :=
  (`Mathlib).isPrefixOf <| (env.getModuleIdxFor? `Real).elim env.mainModule (env.header.modules[·.toNat]!.module)

/-- The sort of a Lean type. Fails on a type that depends on a bound variable. -/
partial def sortOf (type : Expr) : TranslateM Ty := do
  if let some known := (← get).sortCache[type]? then return known
  let sort ← compute
  unless ← mentionsBound type do modify fun s => { s with sortCache := s.sortCache.insert type sort }
  return sort
where
  compute : TranslateM Ty := do
    let normal ← Core.betaReduce (← whnfD type)
    match normal with
    | .sort level => if level.isAlwaysZero then return .prop
    | .const ``Nat _ => return .nat
    | .const ``Int _ => return .int
    -- Sound only because `Expression.lean` keeps what is said of all rationals linear.
    | .const `Rat _ => return .real
    | .const `Real _ => if hasMathlibsReal (← getEnv) then return .real
    | .forallE _ domain range _ =>
      unless range.hasLooseBVars do return .arrow (← sortOf domain) (← sortOf range)
    | _ => pure ()
    if ← mentionsBound normal then throwError "a dependent type"
    let atoms := (← get).atoms
    let isSame (other : Expr) :=
      pure (other.toHeadIndex == normal.toHeadIndex) <&&> withDefault (isDefEqGuarded other normal)
    if let some number ← atoms.findIdxM? (isSame ·.2) then return .atom number
    let written := if ← mentionsBound type then normal else type
    modify ({ · with atoms := atoms.push (written, normal) })
    return .atom atoms.size

def symbolFor (symbol : Symbol) : TranslateM Term := do
  let key := (if let .const name _ := symbol.function then mkConst name else symbol.function, symbol.type)
  let { symbols, symbolsByHead, .. } ← get
  let alike := symbolsByHead.getD key #[]
  let isSame (slots : Array Slot) : MetaM Bool := pure (slots.size == symbol.slots.size) <&&>
    (slots.zip symbol.slots).allM fun
      | (.fixed one, .fixed other) => pure (one == other) <||> withDefault (isDefEqGuarded one other)
      | (.erased _, .erased _) | (.argument, .argument) => pure true
      | _ => pure false
  if let some number ← alike.findM? (isSame symbols[·]!.slots) then return .sym number
  modify ({ · with symbols := symbols.push symbol
                   symbolsByHead := symbolsByHead.insert key (alike.push symbols.size) })
  return .sym symbols.size

end Mallet.Prover
