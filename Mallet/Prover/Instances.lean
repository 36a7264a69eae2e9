module
public import Mallet.Prover.Problem
import Lean.Meta.AppBuilder
import Lean.Meta.Check
import Mallet.Limits
import Mallet.Script.Print

/-! Turns a prover's terms back into Lean's: its instances into proofs, and its lemmas into claims. -/

namespace Mallet.Prover
open Lean Meta

/-- Terms for some of an axiom's variables. -/
public abbrev Substitution := Array (Nat × Prover.Term)

def operations : List (String × Name) :=
  [("add", ``HAdd.hAdd), ("sub", ``HSub.hSub), ("mul", ``HMul.hMul), ("div", ``HDiv.hDiv), ("mod", ``HMod.hMod),
    ("neg", ``Neg.neg)]

def relations : List (String × Name) := [("eq", ``Eq), ("le", ``LE.le), ("lt", ``LT.lt)]

def typeOf (signature : Signature) : Ty → MetaM Expr
  | .prop => return .sort 0
  | .nat => return mkConst ``Nat
  | .int => return mkConst ``Int
  | .real => throwError "the sort stands for several types"
  | .atom number => signature.atoms[number]?.elim (throwError "unknown sort") (pure ·.1)
  | .arrow domain range => do mkArrow (← typeOf signature domain) (← typeOf signature range)

/-- The Lean term for a prover's term. `expected?` decides the type of numerals and of a lambda's variable. -/
partial def rebuild (signature : Signature) (bound : List (Nat × Expr)) (expected? : Option Expr)
    (term : Prover.Term) : MetaM Expr := do
  let claim := rebuild signature bound (some (.sort 0))
  let typeOr (sort : Ty) := expected?.getD (mkConst (if sort == .nat then ``Nat else ``Int))
  match term with
  | .var number => (bound.lookup number).getDM (throwError "unknown variable")
  | .num value sort => mkNumeral (typeOr sort) value
  | .cast inner sort =>
    let value ← rebuild signature bound none inner
    mkAppOptM (if (← inferType value).isConstOf ``Nat then ``Nat.cast else ``Int.cast) #[typeOr sort, none, value]
  | .bind "lambda" number _ body =>
    let some (.forallE _ domain range _) ← expected?.mapM whnfD | throwError "no type for a lambda"
    withLocalDeclD `x domain fun x => do
      mkLambdaFVars #[x] (← rebuild signature ((number, x) :: bound) (range.instantiate1 x) body)
  | .bind "forall" number sort body =>
    withLocalDeclD (← freshName `x) (← typeOf signature sort) fun x => do
      mkForallFVars #[x] (← rebuild signature ((number, x) :: bound) expected? body)
  | .op "app" args => applied args[0]! args.toList.tail
  | .sym _ => applied term []
  | .op "true" _ => return mkConst ``True
  | .op "false" _ => return mkConst ``False
  | .op "not" #[a] => return mkNot (← claim a)
  | .op "and" #[a, b] => return mkAnd (← claim a) (← claim b)
  | .op "or" #[a, b] => return mkOr (← claim a) (← claim b)
  | .op "imp" #[a, b] => mkArrow (← claim a) (← claim b)
  | .op "ite" #[c, a, b] => mkAppOptM ``ite #[none, ← claim c, none, ← rebuild signature bound expected? a,
    ← rebuild signature bound expected? b]
  | .op name args =>
    if let some operation := operations.lookup name then
      return ← mkAppM operation (← args.mapM (rebuild signature bound expected?))
    let (some relation, #[a, b]) := (relations.lookup name, args) | throwError "unknown operation"
    let left ← rebuild signature bound none a
    mkAppM relation #[left, ← rebuild signature bound (← inferType left) b]
  | .bind .. => throwError "a quantifier"
where
  applied (head : Prover.Term) (args : List Prover.Term) : MetaM Expr := do
    let mut (result, slots) ← match head with
      | .sym number =>
        signature.symbols[number]?.elim (throwError "unknown symbol") fun s => pure (s.function, s.slots.toList)
      | _ => pure (← rebuild signature bound none head, [])
    let mut args := args
    repeat
      match slots, args with
      | .fixed value :: rest, _ | .erased value :: rest, _ => (result, slots) := (result.app value, rest)
      | _, arg :: later =>
        let domain? ← if result.isLambda then pure none else do
          let .forallE _ domain _ _ ← whnfForall (← inferType result) | throwError "not a function"
          pure (some domain)
        (result, slots, args) := (result.beta #[← rebuild signature bound domain? arg], slots.tail, later)
      | _, [] => break
    return result

public def claimOf (signature : Signature) (formula : Prover.Term) : MetaM Expr := do
  let claim ← instantiateMVars (← rebuild signature [] (some (.sort 0)) formula)
  check claim
  return claim

/-- Applies `proof` to the substitution's terms. Hypotheses and other variables stay abstracted. -/
partial def specialise (signature : Signature) (substitution : Substitution) (proof : Expr) (formula : Prover.Term) :
    MetaM Expr := do
  let (.forallE name domain _ _) ← whnfD (← inferType proof) | return proof
  let abstract (rest : Prover.Term) := withLocalDeclD name domain fun x => do
    mkLambdaFVars #[x] (← specialise signature substitution (proof.beta #[x]) rest)
  match formula with
  | .op "imp" #[_, rest] => abstract rest
  | .bind "forall" number _ rest =>
    let some (_, term) := substitution.find? (·.1 == number) | abstract rest
    let value? ← quietly? do
      let value ← rebuild signature [] domain term
      check (proof.app value)
      return value
    value?.elim (abstract rest) fun value => specialise signature substitution (proof.beta #[value]) rest
  | _ => return proof

/-- How many hypotheses stand before the outer quantifier of this variable. -/
def depthOf? (number : Nat) : Prover.Term → Option Nat
  | .bind "forall" own _ rest => if own == number then some 0 else depthOf? number rest
  | .op "imp" #[_, rest] => (depthOf? number rest).map (· + 1)
  | _ => none

public def binds (number : Nat) (formula : Prover.Term) : Bool := (depthOf? number formula).isSome

def maxJoined : Nat := 12

/-- Joins the instances of nested quantifiers. A prover instantiates `∀ a, P a → ∀ b, Q a b` in two steps, and does
not say which steps belong together, so all pairs are taken if they are few. -/
public def joinNested (problem : Problem) (instances : Array Substitution) : Array Substitution :=
  problem.axioms.flatMap fun { formula, .. } =>
    let depth? (substitution : Substitution) := substitution[0]?.bind (depthOf? ·.1 formula)
    let depths := (instances.filterMap depth?).toList.eraseDups
    let levels := depths.map fun depth => instances.filter (depth? · == some depth)
    if levels.isEmpty || (levels.map (·.size)).prod > maxJoined then levels.toArray.flatten
    else levels.foldl (init := #[#[]]) fun joined level => joined.flatMap fun outer => level.map (outer ++ ·)

/-- A proof of the instance, if it belongs to the outer quantifiers of an axiom that has a proof. -/
public def instanceProof? (problem : Problem) (substitution : Substitution) : MetaM (Option Expr) := do
  let some (number, _) := substitution[0]? | return none
  let some { proof? := some proof, formula, .. } := problem.axioms.find? (binds number ·.formula) | return none
  quietly? do return (← instantiateMVars (← specialise problem.signature substitution proof formula)).eta

/-- The parts of what `proof` proves that begin with `∀`, within conjunctions and behind definitions. -/
partial def universalsIn (proof : Expr) : MetaM (Array Expr) := do
  let claim ← whnfD (← inferType proof)
  if claim.isAppOfArity ``And 2 then
    #[``And.left, ``And.right].flatMapM fun part => universalsIn (mkAppN (.const part []) (claim.getAppArgs.push proof))
  else return if claim.isForall && !claim.isArrow then #[proof] else #[]

/-- A prover also instantiates quantifiers that lie deep in an axiom. This gives those terms to each such quantifier of
`hypothesis` that they fit. -/
public def innerInstances (problem : Problem) (instances : Array Substitution) (hypothesis : Expr) :
    MetaM (Array Expr) := do
  if (← instantiateMVars (← inferType hypothesis)).isForall then return #[]
  let inner := instances.filter (·.all fun (number, _) => !problem.axioms.any (binds number ·.formula))
  (← universalsIn hypothesis).flatMapM fun universal => inner.filterMapM fun substitution => quietly? do
    let proof ← substitution.foldlM (init := universal) fun proof (_, term) => do
      let .forallE _ domain _ _ ← whnfD (← inferType proof) | throwError "the prover has more variables"
      return proof.app (← rebuild problem.signature [] domain term)
    check proof
    instantiateMVars proof

end Mallet.Prover
