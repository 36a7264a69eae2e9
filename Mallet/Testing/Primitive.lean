module
public import Mallet.Testing.Code

/-! The operations on `Nat` that are not unfolded. Each refuses a result that would be too large. -/

public section
namespace Mallet.Testing
open Lean

/-- Wide enough for products of machine words, and small enough that any operation is quick. -/
def maxBits : Nat := 2048

structure Primitive where
  name : Name
  arity : Nat := 2
  /-- A unary operation ignores its second argument. -/
  run : Nat → Nat → Option Value

instance : Inhabited Primitive := ⟨{ name := .anonymous, run := fun _ _ => none }⟩

private def total (name : Name) (operation : Nat → Nat → Nat) : Primitive :=
  { name, run := fun a b => some (.nat (operation a b)) }

/-- `bits` estimates the size of the result before it is computed. -/
private def growing (name : Name) (operation bits : Nat → Nat → Nat) : Primitive :=
  { name, run := fun a b => if bits a b ≤ maxBits then some (.nat (operation a b)) else none }

private def relation (name : Name) (holds : Nat → Nat → Bool) : Primitive :=
  { name, run := fun a b => some (.ofBool (holds a b)) }

def primitives : Array Primitive := #[
  { total ``Nat.succ (fun a _ => a + 1) with arity := 1 },
  { total ``Nat.log2 (fun a _ => a.log2) with arity := 1 },
  total ``Nat.add (· + ·), total ``Nat.sub (· - ·), total ``Nat.div (· / ·), total ``Nat.mod (· % ·),
  total ``Nat.gcd Nat.gcd, total ``Nat.land (· &&& ·), total ``Nat.lor (· ||| ·), total ``Nat.xor (· ^^^ ·),
  total ``Nat.shiftRight fun a b => if b > a.log2 then 0 else a >>> b,
  growing ``Nat.mul (· * ·) fun a b => a.log2 + b.log2,
  growing ``Nat.pow (· ^ ·) fun a b => max 1 a.log2 * b,
  growing ``Nat.shiftLeft (· <<< ·) fun a b => a.log2 + b,
  relation ``Nat.beq (· == ·), relation ``Nat.decEq (· == ·),
  relation ``Nat.ble (· ≤ ·), relation ``Nat.decLe (· ≤ ·), relation ``Nat.decLt (· < ·),
  relation ``Nat.le (· ≤ ·), relation ``Nat.lt (· < ·)]

def primitiveIndex? (name : Name) : Option Nat := primitives.findIdx? (·.name == name)

end Mallet.Testing
