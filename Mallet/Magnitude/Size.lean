module
public import Lean.Expr
import Mallet.Compat.Mathlib

/-! How large a number may turn out to be, and the operations that Lean cannot survive on large ones. It computes with
numerals natively, which heeds neither heartbeats nor cancellation, and ends the process if a result is too big. -/

public section
namespace Mallet.Magnitude
open Lean

structure Size where
  /-- The binary logarithm of a value that tactics may find for the term. An unknown counts as one. -/
  bits : Float := 0
  /-- The largest numeral, definition or local definition that the value comes from, with its own `bits`. -/
  source? : Option (Expr × Float) := none
  /-- No unknown takes part. -/
  isKnown : Bool := false
  deriving Inhabited

def Size.value (size : Size) : Float := Float.exp2 size.bits

def Size.combine (one other : Size) (bits : Float) : Size :=
  { bits, isKnown := one.isKnown && other.isKnown
    source? := one.source?.merge (fun first second => if first.2 < second.2 then second else first) other.source? }

def Size.larger (one other : Size) : Size :=
  if one.bits < other.bits || one.source?.isNone then other else one

def Size.add (one other : Size) : Size :=
  let (low, high) := (min one.bits other.bits, max one.bits other.bits)
  one.combine other (if high.isInf then high else high + (1 + Float.exp2 (low - high)).log2)

def Size.pow (base exponent : Size) : Size := base.combine exponent (max 1 base.bits * exponent.value)

def Size.factorial (size : Size) : Size := { size with bits := size.value * max 1 size.bits }

def Size.exponential (size : Size) : Size := { size with bits := size.value }

/-- Tuned: numbers of up to `2 ^ 17` bits take well under a millisecond to multiply. -/
def amountBits : Float := 17

def powers : List Name := [``HPow.hPow, ``Pow.pow, ``NatPow.pow, ``Nat.pow, `Int.pow, `NPow.npow]

def leftShifts : List Name := [``HShiftLeft.hShiftLeft, ``ShiftLeft.shiftLeft, `Nat.shiftLeft, `Int.shiftLeft]

/-- Lemmas turn these into powers of two. -/
def rightShifts : List Name := [``HShiftRight.hShiftRight, ``ShiftRight.shiftRight, `Nat.shiftRight, `Int.shiftRight]

/-- For other functions that some tactic computes: which argument, counted from the last, may have how many bits. -/
def costly : List (Name × Nat × Float) := [
  (`Nat.testBit, 0, amountBits), (`OfScientific.ofScientific, 0, amountBits),
  (`List.replicate, 1, 12), (`Array.replicate, 1, 12), (`Vector.replicate, 1, 12)] ++
  Compat.Mathlib.computed.map fun (name, bits) => (name, 0, bits)

/-- The types whose arithmetic wraps, and whose shifts take the amount modulo the width. -/
def wordWidths : List (Name × Float) := [
  (``UInt8, 8), (``UInt16, 16), (``UInt32, 32), (``UInt64, 64), (``USize, 64),
  (`Int8, 8), (`Int16, 16), (`Int32, 32), (`Int64, 64), (`ISize, 64)]

def isRisky (name : Name) : Bool :=
  name.getRoot == ``BitVec || powers.contains name || leftShifts.contains name || rightShifts.contains name ||
    costly.any (·.1 == name)

private def naturalPositions (position : Nat) : Expr → List Nat
  | .forallE _ domain body _ =>
    (if domain.consumeTypeAnnotations.isConstOf ``Nat then [position] else []) ++ naturalPositions (position + 1) body
  | _ => []

/-- The positions of the arguments that must stay small, each with the most bits. `type` is that of `name`. -/
def limitsOf (name : Name) (type : Expr) (arguments : Array Expr) : List (Nat × Float) :=
  let last := arguments.size - 1
  if arguments.size < type.getNumHeadForalls then [] else
  if name.getRoot == ``BitVec then
    -- Each number is a width, an index or an amount, but for the value that `ofNat` and its like are given.
    let positions := naturalPositions 0 type
    let amounts := if name.getString!.startsWith "of" then positions.take 1 else positions
    let isShift := name.getString!.endsWith "'" && name.getString!.contains "hift"
    (amounts ++ if isShift then [last] else []).map (·, amountBits)
  else if powers.contains name then [(last, amountBits)]
  else if leftShifts.contains name || rightShifts.contains name then
    if (wordWidths.lookup arguments[0]!.constName).isSome then [] else [(last, amountBits)]
  else (costly.lookup name).toList.map fun (back, bits) => (last - back, bits)

end Mallet.Magnitude
