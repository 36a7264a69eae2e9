module
public import Lean.Meta.Basic
import Lean.Meta.Instances
import Lean.Meta.Match.MatcherInfo

/-! What a reader sees of a term: nothing from inside its instances. -/

public section
namespace Mallet.Search
open Lean Meta

structure Glance where
  size : Nat := 0
  /-- Its constants, and the ids of its locals. -/
  symbols : NameSet := {}
  /-- The hashes of its applications. -/
  parts : Std.HashSet UInt64 := {}
  /-- The functions that it applies to a constructor. -/
  onConstructors : NameSet := {}
  hasBranches : Bool := false
  hasBinder : Bool := false
  deriving Inhabited

/-- A term may be exponentially larger than its graph. -/
private def maxSize : Nat := 1500

private partial def Glance.add (env : Environment) (glance : Glance) (term : Expr) : Glance :=
  if glance.size ≥ maxSize then glance else
  match term with
  | .mdata _ inner | .proj _ _ inner => add env glance inner
  | .forallE _ domain body _ => add env (add env { glance with size := glance.size + 1 } body) domain
  | .lam _ _ body _ => add env { glance with hasBinder := true } body
  | .letE _ _ value body _ => add env (add env { glance with hasBranches := true } body) value
  | .fvar id => { glance with size := glance.size + 1, symbols := glance.symbols.insert id.name }
  | .const .. | .app .. => term.withApp fun head arguments =>
    let isConstructed (argument : Expr) := argument.getAppFn.constName?.any fun name =>
      name == ``OfNat.ofNat || (env.findAsync? name).any (·.kind == .ctor)
    if let .const name _ := head then
      if isInstanceCore env name then glance else arguments.foldl (add env) { glance with
        size := glance.size + 1, symbols := glance.symbols.insert name
        parts := if arguments.isEmpty then glance.parts else glance.parts.insert term.hash
        onConstructors :=
          if arguments.any isConstructed then glance.onConstructors.insert name else glance.onConstructors
        hasBranches := glance.hasBranches || name == ``ite || name == ``dite || isMatcherCore env name }
    else arguments.foldl (add env) (add env { glance with parts := glance.parts.insert term.hash } head)
  | _ => { glance with size := glance.size + 1 }

def Glance.of (env : Environment) (term : Expr) : Glance := Glance.add env {} term

/-- How many of its applications are also in `other`. -/
def Glance.sharedWith (glance other : Glance) : Nat :=
  glance.parts.fold (fun count part => count + (other.parts.contains part).toNat) 0

end Mallet.Search
