module
public import Mallet.Search.Rule
import Lean.Meta.AppBuilder
import Lean.Structure
import Mallet.Rules.Matcher
import Mallet.Rules.Terms
import Mallet.Script.Print

/-! Witnesses that one operation builds from the locals: `k + 1`, `x :: xs`, `(a, b)`, `m.glue l r`. -/

namespace Mallet.Rules
open Lean Meta Search

/-- A function that waits for `arity` more arguments. -/
structure Operation where
  function : Expr
  arity : Nat
  /-- Where it was found. -/
  origin : String

/-- The closed heads of the calls in `term`, less their last one or two arguments. -/
partial def callsIn (term : Expr) (found : Array Operation := #[]) : Array Operation :=
  match term with
  | .app .. =>
    let own : List Operation := [2, 1].filterMap fun arity => do
      let function := term.stripArgsN arity
      guard (term.getAppNumArgs ≥ arity && !function.hasLooseBVars && !found.any (·.function == function))
      return { function, arity, origin := "called" }
    if term.isAppOf ``OfNat.ofNat then found
    else term.getAppArgs.foldl (fun found part => callsIn part found) (found ++ own)
  | .forallE _ domain body _ | .lam _ domain body _ => callsIn body (callsIn domain found)
  | .mdata _ inner => callsIn inner found
  | _ => found

/-- With `· + 1` for `Nat.succ`. Nobody writes those of `Int`. -/
def constructorsOf (type : Expr) : MetaM (Array Expr) := do
  if type.isConstOf ``Nat then return #[.lam `n type (mkNatAdd (.bvar 0) (mkNatLit 1)) .default]
  let some info ← isInductive? type.getAppFn.constName | return #[]
  if info.name == ``Int || info.numIndices > 0 then return #[]
  return info.ctors.toArray.map fun name => mkAppN (.const name type.getAppFn.constLevels!) type.getAppArgs

/-- The fields of the locals that are structures, and the constructors of `type`. -/
def providedFor (type : Expr) : MetaM (Array Operation) := do
  let env ← getEnv
  let fields ← (← locals).flatMapM fun decl => do
    let name := (← whnfR decl.type).getAppFn.constName
    unless isStructure env name && !isClass env name do return #[]
    (getStructureFields env name).filterMapM fun field => quietly? do return (← mkProjection decl.toExpr field, "field")
  let built ← constructorsOf (← whnfR type)
  (fields ++ built.map (·, "constructor")).mapM fun (function, origin) =>
    return { function, origin, arity := (← inferType function).getForallArity }

/-- Tuned: the most arguments of an operation, the most locals tried for each, and the most witnesses. -/
def maxArity : Nat := 3
def maxOperands : Nat := 5
def maxWitnesses : Nat := 32

/-- Each way to give the operation locals, if it then has `type`; with the sum of their places in `operands`. -/
def Operation.results (operation : Operation) (operands : Array LocalDecl) (type : Expr) :
    MetaM (Array (Expr × Nat)) := do
  if operation.arity > maxArity then return #[]
  let mut (signature, calls) := (← inferType operation.function, #[(#[], 0)])
  for _ in [:operation.arity] do
    let .forallE _ domain rest .default := signature | return #[]
    if rest.hasLooseBVars then return #[]
    let fitting := (← operands.filterM (unifies .reducible ·.type domain)).take maxOperands
    signature := rest
    calls := calls.flatMap fun (given, age) => fitting.mapIdx fun place decl => (given.push decl.toExpr, age + place)
  unless ← pure (!calls.isEmpty) <&&> unifies .reducible signature type do return #[]
  return calls.map fun (given, age) => (operation.function.beta given, age)

/-- For each call in `predicate` that has the witness itself: the locals that it has too, in their order. -/
partial def companionsIn (predicate : Expr) : List (Array Expr) :=
  match predicate with
  | .lam _ _ body _ | .forallE _ _ body _ | .mdata _ body => companionsIn body
  | _ => let arguments := predicate.getAppArgs
    (if arguments.any (·.isBVar) then [arguments.filter (·.isFVar)] else []) ++ arguments.toList.flatMap companionsIn

def operating : Proposer := fun _ goal => do
  let_expr Exists type predicate := (← whnfD (← instantiateMVars (← goal.getType))) | return #[]
  if type.hasMVar || (← isProp type) then return #[]
  let (places, present) := (← placesOf goal, ← termsOf goal)
  let operands ← (← locals).reverse.filterM fun decl => return !(← isProp decl.type) && !decl.type.isSort
  let operations := (← providedFor type) ++ places.foldl (fun found place => callsIn place.claim found) #[]
  let all ← operations.flatMapM fun operation =>
    return ((← quietly? (operation.results operands type)).getD #[]).map fun (term, age) => (term, age, operation)
  let new := (all.toList.filter (!present.contains ·.1)).eraseDupsBy (·.1 == ·.1)
  let operandsOf (term : Expr) (operation : Operation) := term.getAppArgs.drop (term.getAppNumArgs - operation.arity)
  let companions := companionsIn predicate
  let joinsCompanions : Expr × Nat × Operation → Bool := fun (term, _, operation) =>
    operation.arity > 1 && companions.any ((operandsOf term operation).toList.isSuffixOf ·.toList)
  let (first, rest) := (new.mergeSort (·.2.1 ≤ ·.2.1)).partition joinsCompanions
  ((first ++ rest).take maxWitnesses).toArray.filterMapM fun entry@(term, age, operation) => do
    let given := operandsOf term operation
    let traits := trait s!"an operation {operation.origin}" ++ amount "operands" operation.arity ++
      (if joinsCompanions entry then trait "joins its companions" else amount "age" age) ++
      trait "an operand twice" (given.toList.eraseDups.length < given.size) ++
      amount "operands in the target" (given.countP fun operand => places[0]?.any (operand.occurs ·.claim))
    return (← printTerm? term).map (.of s!"refine ⟨{·}, ?_⟩" traits)

public def operationRule : Rule :=
  { id := "witness", source := "operations", name := "witnesses", applies := (·.target matches .exists | .other)
    action := .step operating }

end Mallet.Rules
