module
public import Lean.Data.Json

/-! Simply typed higher-order logic, as `src/mallet/provers/problem.py` reads it. -/

public section
namespace Mallet.Prover
open Lean

inductive Ty where
  | prop | nat | int | real
  | atom (number : Nat)
  | arrow (domain range : Ty)
  deriving BEq, Hashable, Inhabited

inductive Term where
  | sym (number : Nat)
  | var (number : Nat)
  | num (value : Nat) (type : Ty)
  | cast (term : Term) (type : Ty)
  /-- `forall`, `exists` or `lambda`. -/
  | bind (binder : String) (number : Nat) (type : Ty) (body : Term)
  /-- `app`, a connective, or an arithmetic operation. -/
  | op (name : String) (args : Array Term)
  deriving Inhabited

def Ty.isNumber : Ty → Bool
  | .nat | .int | .real => true
  | _ => false

def Term.app (function : Term) (args : Array Term) : Term :=
  if args.isEmpty then function else .op "app" (#[function] ++ args)

protected def Ty.toJson : Ty → Json
  | .prop => "Bool"
  | .nat => "Nat"
  | .int => "Int"
  | .real => "Real"
  | .atom number => s!"S{number}"
  | .arrow domain range => .arr #[domain.toJson, range.toJson]

protected partial def Term.toJson : Term → Json
  | .sym number => .arr #["sym", number]
  | .var number => .arr #["var", number]
  | .num value type => .arr #["num", toString value, type.toJson]
  | .cast term type => .arr #["cast", term.toJson, type.toJson]
  | .bind binder number type body => .arr #[binder, number, type.toJson, body.toJson]
  | .op name args => .arr (#[.str name] ++ args.map (·.toJson))

partial def Ty.parse : Json → Except String Ty
  | .str "Bool" => pure .prop
  | .str "Nat" => pure .nat
  | .str "Int" => pure .int
  | .str "Real" => pure .real
  | .str name => (name.drop 1).toNat?.elim (throw s!"unknown sort {name}") (pure <| .atom ·)
  | .arr #[domain, range] => return .arrow (← parse domain) (← parse range)
  | _ => throw "not a sort"

partial def Term.parse (json : Json) : Except String Term := do
  match (← json.getArr?).toList with
  | [.str "sym", number] => return .sym (← number.getNat?)
  | [.str "var", number] => return .var (← number.getNat?)
  | [.str "num", .str digits, type] => return .num (← digits.toNat?.elim (throw "not a numeral") pure) (← Ty.parse type)
  | [.str "cast", term, type] => return .cast (← parse term) (← Ty.parse type)
  | [.str binder, number@(.num _), type, body] =>
    return .bind binder (← number.getNat?) (← Ty.parse type) (← parse body)
  | .str name :: args => return .op name (← args.toArray.mapM parse)
  | _ => throw "not a term"

instance : FromJson Term := ⟨Term.parse⟩

end Mallet.Prover
