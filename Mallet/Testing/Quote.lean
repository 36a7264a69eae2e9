module
public import Lean.Meta.Basic
public import Mallet.Testing.Code
import Lean.Meta.AppBuilder
import Lean.Meta.WHNF
import Lean.ToExpr

/-! Values as terms, written the way that a person would write them. -/

public section
namespace Mallet.Testing
open Lean Meta

private def numberIn (value : Value) : Nat := if let .nat n := value.core then n else 0

private def integerIn : Value → Int
  | .data 1 #[magnitude] => .negSucc (numberIn magnitude)
  | value => numberIn value

/-- `prove` supplies the proofs among a structure's fields. -/
partial def quoteValue (prove : Expr → MetaM Expr) (type : Expr) (value : Value) : MetaM Expr := do
  if ← isProp type then return ← prove type
  let type ← whnfD type
  let name := type.getAppFn.constName
  match value with
  | .nat n => return toExpr n
  | .table entries otherwise =>
    let .forallE _ domain result _ := type | failure
    withLocalDeclD `x domain fun x => do
      let body ← entries.foldrM (init := ← quoteValue prove result otherwise) fun (key, image) rest => do
        mkAppM ``ite #[← mkEq x (← quoteValue prove domain key), ← quoteValue prove result image, rest]
      mkLambdaFVars #[x] body
  | .data index fields =>
    if type.isProp then return mkConst (if index == 0 then ``False else ``True)
    if name == ``Int then return toExpr (integerIn value)
    if name == ``Rat then return toExpr (mkRat (integerIn fields[0]!) (numberIn fields[1]!))
    if name == ``Char then return toExpr (Char.ofNat (numberIn value))
    if name == ``String then
      let bytes := value.core.elements.map (numberIn · |>.toUInt8)
      return toExpr ((String.fromUTF8? ⟨bytes.toArray⟩).getD "")
    if name == ``Array then
      return ← mkAppM ``List.toArray #[← quoteValue prove (← mkAppM ``List type.getAppArgs) fields[0]!]
    if [``Fin, ``BitVec, ``UInt8, ``UInt16, ``UInt32, ``UInt64].contains name then
      try return ← mkNumeral type (numberIn value) catch _ => pure ()
    let info ← getConstInfoCtor (← getConstInfoInduct name).ctors[index]!
    let start := mkAppN (mkConst info.name type.getAppFn.constLevels!) type.getAppArgs
    info.numFields.foldM (init := start) fun i _ term => do
      return term.app (← quoteValue prove (← whnfD (← inferType term)).bindingDomain! (fields.getD i .proof))
  | _ => failure

end Mallet.Testing
