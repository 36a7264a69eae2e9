module
public import Mallet.Testing.Scope
import Lean.Meta.WHNF

/-! Reads off a type how to make its values. -/

public section
namespace Mallet.Testing
open Lean Meta

/-- A type may hold terms and propositions, and they hold types, so the rest of the compiler is passed in. -/
structure Compiler where
  term : Expr → CompileM Code
  claim : Expr → CompileM Claim

/-- Whether `shape` refers to a `data` that is at least `levels` further out. -/
private partial def Shape.leadsOut (levels : Nat) : Shape → Bool
  | .outer further => further ≥ levels
  | .data _ constructors => constructors.any (·.fields.any (·.leadsOut (levels + 1)))
  | .function _ result => result.leadsOut levels
  | _ => false

/-- `around` holds the types whose constructors are being read, innermost first. -/
partial def shapeOf (compiler : Compiler) (type : Expr) (around : List Expr := []) : CompileM Shape :=
  orElseCompile .unknown do
    if ← isProp type then return .proof (← compiler.claim type)
    let type ← whnf type
    if let some levels := around.idxOf? type then return .outer levels
    if type.isProp then return .proposition
    if let .forallE _ domain result _ := type then
      if result.hasLooseBVars || (← isProp domain) then return .unknown
      let result ← shapeOf compiler result around
      if result matches .unknown then return .unknown
      return .function (← shapeOf compiler domain) result
    match_expr type with
    | Nat => return .nat
    | Int => return .int
    | Char => return .char
    | String => return .string
    | Fin bound => return .fin (← compiler.term bound)
    | BitVec width => return .bits (← compiler.term width)
    | _ =>
      let .const name levels := type.getAppFn | return .unknown
      let some { numIndices := 0, ctors, .. } ← isInductive? name | return .unknown
      if around.length > 8 || isClass (← getEnv) name then return .unknown
      let all ← ctors.toArray.mapIdxM fun index constructor => do
        let signature ← instantiateForall (← inferType (mkConst constructor levels)) type.getAppArgs
        let fields ← fieldsOf (type :: around) signature
        return { index, fields, branching := fields.countP (·.leadsOut 0) : Constructor }
      -- Leaving one out would pass the others off as the whole type.
      if all.any (·.fields.any (· matches .unknown)) then return .unknown
      -- A value of a type that depends on other values cannot be used twice.
      let key := if type.hasFVar then 0 else type.hash
      return .data key (all.toList.mergeSort (·.branching ≤ ·.branching)).toArray
where
  fieldsOf (around : List Expr) : Expr → CompileM (List Shape)
    | .forallE name domain rest kind => do
      let shape ← shapeOf compiler domain around
      withBinder name kind domain fun field => return shape :: (← fieldsOf around (rest.instantiate1 field))
    | _ => return []

end Mallet.Testing
