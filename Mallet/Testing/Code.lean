module
public import Std.Data.HashMap.Basic

/-! The untyped language that claims are compiled to for testing, its values, and the monad that runs it. -/

public section
namespace Mallet.Testing
open Lean

mutual
/-- Variables are de Bruijn indices into a list of values. -/
inductive Code where
  | var (index : Nat)
  | value (value : Value)
  | call (definition : Name) (arguments : List Code)
  | apply (function : Code) (arguments : List Code)
  | lambda (body : Code)
  | bind (value body : Code)
  | construct (index : Nat) (fields : List Code)
  | field (index : Nat) (owner : Code)
  /-- An alternative for each constructor, with the number of fields that it binds. -/
  | cases (subject : Code) (alternatives : Array (Nat × Code))
  /-- By its position in `primitives`. -/
  | primitive (index : Nat) (arguments : List Code)
  | quotient (representative : Code)
  | representative (quotient : Code)
  /-- A proposition as a value, which is judged only when its truth is needed. -/
  | suspend (claim : Claim)
  | decide (claim : Claim)
  | stuck

inductive Claim where
  /-- `code` gives a `Bool`, a `Decidable` or a suspended claim. -/
  | test (code : Code)
  | equal (left right : Code)
  | not (claim : Claim)
  | and (left right : Claim)
  | iff (left right : Claim)
  | all (shape : Shape) (body : Claim)
  | allBelow (bound : Code) (body : Claim)
  | allIn (list : Code) (body : Claim)
  | bind (value : Code) (body : Claim)
  /-- False unless `subject` was made by constructor `index`, whose `fields` are then bound. -/
  | fits (subject : Code) (index fields : Nat) (body : Claim)

/-- How to make values of a type. -/
inductive Shape where
  | nat | int | char | string | proposition
  | fin (bound : Code)
  | bits (width : Code)
  | function (domain result : Shape)
  /-- `key` identifies the type. A field's shape may refer to the fields before it. -/
  | data (key : UInt64) (constructors : Array Constructor)
  /-- A recursive field: the enclosing `data` shape that is this many levels further out. -/
  | outer (levels : Nat)
  | proof (claim : Claim)
  | unknown

structure Constructor where
  index : Nat
  fields : List Shape
  /-- How many fields lead back to the type, or to one around it. -/
  branching : Nat

/-- Only `Nat` is built in. `Int`, `Array`, `String` and the rest are the structures that the kernel sees. -/
inductive Value where
  | nat (value : Nat)
  | data (index : Nat) (fields : Array Value)
  | closure (body : Code) (locals : List Value)
  | table (entries : List (Value × Value)) (otherwise : Value)
  | claim (claim : Claim) (locals : List Value)
  | quotient (representative : Value)
  | proof
  | type
end

instance : Inhabited Code := ⟨.stuck⟩
instance : Inhabited Claim := ⟨.test .stuck⟩
instance : Inhabited Shape := ⟨.unknown⟩
instance : Inhabited Value := ⟨.type⟩
instance : Inhabited Constructor := ⟨0, [], 0⟩

def Value.ofBool (holds : Bool) : Value := if holds then .data 1 #[] else .data 0 #[]

/-- A structure with one field of data, and perhaps proofs after it. -/
def Value.wrap (value : Value) : Value := .data 0 #[value]

def Value.ofBits (bits : Nat) : Value := (Value.nat bits).wrap.wrap

def Value.ofString (text : String) : Value :=
  let bytes := text.toUTF8.data.foldr (fun byte rest => .data 1 #[(ofBits byte.toNat).wrap, rest]) (Value.data 0 #[])
  bytes.wrap.wrap.wrap

partial def Value.elements : Value → List Value
  | .data 1 #[head, tail] => head :: tail.elements
  | _ => []

/-- What is inside any number of `wrap`s. -/
partial def Value.core : Value → Value
  | .data 0 fields => if h : 0 < fields.size then fields[0].core else .data 0 fields
  | value => value

def Claim.const (holds : Bool) : Claim := .test (.value (.ofBool holds))
def Claim.implies (premise conclusion : Claim) : Claim := .not (.and premise (.not conclusion))
def Claim.or (left right : Claim) : Claim := .implies (.not left) right

/-- Only `no` and `yes` are certain. Samples of an infinite type give `likely` or `unlikely`. -/
inductive Truth where
  | no | unlikely | unknown | likely | yes
  deriving Inhabited, DecidableEq

def Truth.not : Truth → Truth
  | .no => .yes | .unlikely => .likely | .unknown => .unknown | .likely => .unlikely | .yes => .no

def Truth.and (left right : Truth) : Truth := if left.ctorIdx ≤ right.ctorIdx then left else right

inductive Stop where
  /-- Out of fuel, too deep, too large, or not computable. -/
  | stuck
  /-- This definition has not been compiled yet. -/
  | missing (definition : Name)
  deriving Inhabited

abbrev Program := Std.HashMap Name Code

/-- The state is the fuel that is left. -/
abbrev EvalM := ReaderT Program (EStateM Stop Nat)

@[inline] def burn (amount : Nat := 1) : EvalM Unit := fun _ fuel =>
  if fuel < amount then .error .stuck 0 else .ok () (fuel - amount)

@[inline] def orIfStuck {α : Type} (action : EvalM α) (fallback : α) : EvalM α := fun program fuel =>
  match action program fuel with
  | .error .stuck left => .ok fallback left
  | result => result

/-- `unknown` where different values may stand for the same thing: functions, types and quotients. -/
partial def Value.equals : Value → Value → EvalM Truth
  | .nat a, .nat b => return if a == b then .yes else .no
  | .data i as, .data j bs => do
    burn
    if i != j then return .no
    let mut truth := Truth.yes
    -- Trailing proofs may be left off.
    for a in as, b in bs do
      truth := truth.and (← a.equals b)
      if truth == .no then break
    return truth
  | .quotient a, .quotient b => return if (← a.equals b) == .yes then .yes else .unknown
  | .proof, .proof => return .yes
  | _, _ => return .unknown

/-- Equal values have equal digests. -/
partial def Value.digest : Value → EvalM UInt64
  | .nat n => return mixHash 7 (hash n)
  | .data index fields => do
    burn
    fields.foldlM (init := mixHash 11 (hash index)) fun digest field =>
      if field matches .proof then pure digest else mixHash digest <$> field.digest
  | _ => throw .stuck

end Mallet.Testing
