module
public import Mallet.Prover.Signature
import Lean.Meta.AppBuilder
import Lean.Meta.CollectFVars
import Lean.Meta.SynthInstance
import Lean.Meta.Transform
import Lean.Meta.WHNF
import Lean.ProjFns
import Lean.Structure
import Lean.Util.CollectFVars
import Mallet.Premise.Features

/-! From Lean terms to simply typed ones. Whatever does not fit becomes an atom. -/

namespace Mallet.Prover
open Lean Meta

public abbrev Typed := Term × Ty

public def isDecidability (type : Expr) : Bool :=
  [``Decidable, ``DecidableEq, ``DecidablePred, ``DecidableRel, ``DecidableLE, ``DecidableLT].any
    type.getForallBody.isAppOf

/-- Whether `type` is that of a type or of a family of types. Predicates are ordinary functions. -/
public def isKind (type : Expr) : Bool :=
  type.getForallBody.isSort && !type.getForallBody.isProp

/-- Whether the bound variable `index` matters to `type`, other than through proofs. -/
def shapes (env : Environment) (index : Nat) : Expr → Bool
  | .forallE _ domain body _ =>
    (domain.hasLooseBVar index && !isDecidability domain && !Premise.looksLikeProp env domain) ||
      shapes env (index + 1) body
  | type => type.hasLooseBVar index

def slotsOf (function : Expr) (args : Array Expr) : MetaM (Array Slot) := do
  let mut (type, slots) := (← Core.betaReduce (← inferType function), #[])
  for arg in args do
    let .forallE _ domain body info ← whnfForall type | throwError "not a function"
    let slot : Slot ← if isDecidability domain || (← isProp domain) then pure (.erased arg)
      else if info.isInstImplicit || isKind domain || shapes (← getEnv) 0 body then pure (.fixed arg)
      else pure .argument
    slots := slots.push slot
    type := body.instantiate1 arg
    if arg.isLambda then type ← Core.betaReduce type
  return slots

def markPartial (head : Term) : TranslateM Unit := do
  if let .sym number := head then modify fun s => { s with partialSymbols := s.partialSymbols.insert number }

def maxConditionalWitnesses : Nat := 4

def noteWitness (sort : Ty) (term : Expr) : TranslateM Unit := do
  unless ← mentionsBound term do return ← modify fun s => { s with witnesses := s.witnesses.push (sort, term) }
  if (← get).conditionalWitnesses.countP (·.1 == sort) ≥ maxConditionalWitnesses then return
  let needed ← sortFVarIds <| (← (collectFVars {} term).addDependencies).fvarIds.filter (← read).contains
  let isInhabited ← mkAppM ``Exists #[.lam `x (← inferType term) (mkConst ``True) .default]
  let claim := (sort, ← mkForallFVars (needed.map .fvar) isInhabited)
  unless (← get).conditionalWitnesses.contains claim do
    modify fun s => { s with conditionalWitnesses := s.conditionalWitnesses.push claim }

/-- An opaque symbol, applied to the bound variables in `term`. -/
def atom (term : Expr) : TranslateM Typed := do
  let bound ← read
  let free := (collectFVars {} term).fvarIds.filterMap fun id => bound[id]?.join.map (Expr.fvar id, ·)
  let sort ← sortOf (← inferType term)
  let function := free.foldr (init := term) fun (x, _) body => .lam `x (.sort 0) (body.abstract #[x]) .default
  let head ← symbolFor { function, slots := #[], type := free.foldr (.arrow ·.2.2 ·) sort }
  if term.hasAnyFVar (bound[·]? == some none) then markPartial head
  return (head.app (free.map (.var ·.2.1)), sort)

def isStandard (inst : Expr) : TranslateM Bool := do
  if let some known := (← get).standardInstances[inst]? then return known
  let env ← getEnv
  -- A hypothesis or the open file may put an operation of its own in the usual one's place.
  let usual? := (← synthInstance? (← inferType inst)).filter fun usual =>
    !usual.hasFVar && usual.getUsedConstants.all env.isImportedConst
  let standard ← usual?.elim (pure false) (withDefault <| isDefEq inst ·)
  modify fun s => { s with standardInstances := s.standardInstances.insert inst standard }
  return standard

/-- `Bool` is an ordinary sort with two constructors; these lead between it and `Prop`. -/
def ofProp (claim : Expr) : Expr :=
  mkApp5 (mkConst ``ite [1]) (mkConst ``Bool) claim (mkApp (mkConst ``Classical.propDecidable) claim)
    (toExpr true) (toExpr false)

def holds (value : Expr) : Expr := mkApp3 (mkConst ``Eq [1]) (mkConst ``Bool) value (toExpr true)

/-- Literal powers up to this are multiplied out. -/
def maxExponent : Nat := 4

/-- The operands of a product, or the divisor of a quotient, that make it nonlinear if they are all unknown. -/
def nonlinearOperands (operation : String) (args : Array Expr) : Array Expr :=
  if operation == "mul" then args else if operation == "div" then args.drop 1 else #[]

mutual

public partial def translate (term : Expr) : TranslateM (Term × Ty) := withIncRecDepth do
  Core.checkSystem "translate"
  try structured term.headBeta catch _ => atom term

partial def translateAs (sort : Ty) (term : Expr) : TranslateM Term := do
  let (result, actual) ← translate term
  unless actual == sort do throwError "sorts differ"
  return result

partial def connective (name : String) (args : Array Expr) : TranslateM Typed :=
  return (.op name (← args.mapM (translateAs .prop)), .prop)

partial def binder (kind : String) (name : Name) (domain body : Expr) : TranslateM Typed := do
  if isKind domain then throwError "a quantifier over types"
  let sort ← sortOf domain
  let number ← modifyGet fun s => (s.variableCount, { s with variableCount := s.variableCount + 1 })
  withLocalDeclD name domain fun x => withReader (·.insert x.fvarId! (number, sort)) do
    let (inner, range) ← translate (body.instantiate1 x)
    return (.bind kind number sort inner, if kind == "lambda" then .arrow sort range else .prop)

/-- Translates `body`, which may mention a proof of `domain`, but only in places that are erased. -/
partial def assuming (domain body : Expr) : TranslateM Typed :=
  withLocalDeclD `h domain fun h => withReader (·.insert h.fvarId! none) (translate (body.instantiate1 h))

partial def structured (term : Expr) : TranslateM Typed := do
  match term with
  | .mdata _ inner => translate inner
  | .letE _ _ value body _ => translate (body.instantiate1 value)
  | .lit (.natVal value) => return (.num value .nat, .nat)
  | .lam name domain body _ =>
    if !term.eta.isLambda then translate term.eta
    else if ← isProp domain then assuming domain body
    else binder "lambda" name domain body
  | .forallE name domain body _ =>
    unless ← isProp term do throwError "a type"
    if isDecidability domain then assuming domain body
    else if ← isProp domain then return (.op "imp" #[← translateAs .prop domain, (← assuming domain body).1], .prop)
    else binder "forall" name domain body
  | .proj type index value =>
    translate (← mkProjection value (getStructureFields (← getEnv) type)[index]!) <|> atom term
  | _ =>
    if let some result ← logic? term then return result
    if let some result ← arithmetic? term then return result
    application term

partial def logic? (term : Expr) : TranslateM (Option Typed) := do
  let conditional (claim : Expr) (yes no : Typed) : TranslateM Typed := do
    unless yes.2 == no.2 do throwError "sorts differ"
    return (.op "ite" #[← translateAs .prop claim, yes.1, no.1], yes.2)
  match_expr term with
  | True => connective "true" #[]
  | False => connective "false" #[]
  | Not a => connective "not" #[a]
  | And a b => connective "and" #[a, b]
  | Or a b => connective "or" #[a, b]
  | Iff a b => connective "eq" #[a, b]
  | Eq _ a b =>
    let (left, sort) ← translate a
    return some (.op "eq" #[left, ← translateAs sort b], .prop)
  | Exists domain predicate =>
    let body := (mkApp predicate (.bvar 0)).headBeta
    unless ← isProp domain do return ← binder "exists" `x domain body
    return some (.op "and" #[← translateAs .prop domain, (← assuming domain body).1], .prop)
  | ite _ claim _ yes no => conditional claim (← translate yes) (← translate no)
  | dite _ claim _ yes no =>
    conditional claim (← assuming claim (mkApp yes (.bvar 0))) (← assuming (mkNot claim) (mkApp no (.bvar 0)))
  | cond _ value yes no => conditional (holds value) (← translate yes) (← translate no)
  | Decidable.decide claim _ => translate (ofProp claim)
  | Bool.not a => translate (ofProp (mkNot (holds a)))
  | Bool.and a b => translate (ofProp (mkAnd (holds a) (holds b)))
  | Bool.or a b => translate (ofProp (mkOr (holds a) (holds b)))
  | _ => return none

partial def arithmetic? (term : Expr) : TranslateM (Option Typed) := do
  let onNumbers (type inst : Expr) (build : Ty → TranslateM (Option Typed)) : TranslateM (Option Typed) := do
    -- A synonym such as the dual order has operations of its own.
    unless (← whnfR type).isConst && (← sortOf (← whnfR type)).isNumber do return none
    if (← whnfR type) != (← whnfD type) || (← mentionsBound inst) || !(← isStandard inst) then return none
    build (← sortOf type)
  let operation (name : String) (type inst : Expr) (args : Array Expr) (result? : Option Ty := none) :=
    onNumbers type inst fun sort => do
      let operands := if (← whnfR type).isConstOf `Rat then nonlinearOperands name args else #[]
      -- `∀ x, x * x ≠ 2` is false of the reals, so such a product stays an opaque symbol.
      if !operands.isEmpty && (← operands.allM mentionsBound) then return none
      let typed ← args.mapM translate
      if typed.any (·.2 != sort) || (name == "mod" && sort == .real) then return none
      let result := Term.op name (typed.map (·.1))
      unless operands.isEmpty || (← mentionsBound term) || (← get).rationalProducts.any (·.1 == term) do
        modify fun s => { s with rationalProducts := s.rationalProducts.push (term, result) }
      return some (result, result?.getD sort)
  let cast (type inst arg : Expr) := onNumbers type inst fun sort => return some (.cast (← translate arg).1 sort, sort)
  match_expr term with
  | OfNat.ofNat type value inst => onNumbers type inst fun sort => return value.rawNatLit?.map (.num · sort, sort)
  | HAdd.hAdd type _ _ inst a b => operation "add" type inst #[a, b]
  | HSub.hSub type _ _ inst a b => operation "sub" type inst #[a, b]
  | HMul.hMul type _ _ inst a b => operation "mul" type inst #[a, b]
  | HDiv.hDiv type _ _ inst a b => operation "div" type inst #[a, b]
  | HMod.hMod type _ _ inst a b => operation "mod" type inst #[a, b]
  | Neg.neg type inst a => operation "neg" type inst #[a]
  | LE.le type inst a b => operation "le" type inst #[a, b] (some .prop)
  | LT.lt type inst a b => operation "lt" type inst #[a, b] (some .prop)
  | HPow.hPow type _ _ inst base exponent =>
    let some power := exponent.nat?.filter (fun n => 2 ≤ n && n ≤ maxExponent) | return none
    operation "mul" type inst (.replicate power base)
  | NatCast.natCast type inst a => cast type inst a
  | IntCast.intCast type inst a => cast type inst a
  | Int.ofNat a => return some (.cast (← translateAs .nat a) .int, .int)
  | Int.negSucc a => return some (.op "sub" #[.op "neg" #[.cast (← translateAs .nat a) .int], .num 1 .int], .int)
  | Nat.zero => return some (.num 0 .nat, .nat)
  | Nat.succ a => return some (.op "add" #[← translateAs .nat a, .num 1 .nat], .nat)
  | _ => return none

partial def application (term : Expr) : TranslateM Typed := term.withApp fun function args => do
  if let .const name _ := function then
    if (← isReducible name) && !(← isProjectionFn name) then
      if let some unfolded ← unfoldDefinition? term then return ← translate unfolded
    -- Connectives and operations may take further arguments, when their values are functions.
    if (name == ``ite || name == ``dite) && args.size > 5 then
      return ← applyTo (mkAppN function (args.take 5)) (args.drop 5)
  if function.isFVar && (← mentionsBound function) && args.isEmpty then
    let some (number, sort) := (← read)[function.fvarId!]?.join | throwError "a proof"
    return (.var number, sort)
  unless function.isConst || function.isFVar && !(← mentionsBound function) do
    if args.isEmpty then throwError "an opaque term"
    return ← applyTo function args
  let slots ← slotsOf function args
  -- Trailing arguments are left out of the symbol, so that `f a` and `f a b` share it.
  let fixed := slots.popWhile (· matches .argument)
  let mut typed := #[]
  for slot in slots, arg in args do
    match slot with
    | .fixed _ => if ← mentionsBound arg then throwError "a type depends on a bound variable"
    | .argument => typed := typed.push (← translate arg)
    | .erased _ => pure ()
  let sort ← sortOf (← inferType term)
  let head ← symbolFor { function, slots := fixed, type := typed.foldr (.arrow ·.2 ·) sort }
  if ← slots.anyM (fun | .erased value => isProof value | _ => pure false) then
    markPartial head
    if sort matches .atom _ then noteWitness sort term
  return (head.app (typed.map (·.1)), sort)

partial def applyTo (function : Expr) (args : Array Expr) : TranslateM Typed := do
  let mut (result, sort) ← translate function
  for arg in args do
    let .arrow domain range := sort | throwError "a dependent function"
    (result, sort) := (result.app #[← translateAs domain arg], range)
  return (result, sort)

end

/-- Ties the opaque products of rationals, where a fact has any, to arithmetic at the closed terms that occur. -/
public def productEquations : TranslateM (Array Term) := do
  (← get).rationalProducts.filterMapM fun (product, arithmetic) => do
    let before ← get
    let (symbolic, _) ← application product
    if (← get).symbols.size == before.symbols.size then return some (.op "eq" #[symbolic, arithmetic])
    set before
    return none

def hasConstant (signature : Signature) (sort : Ty) : Bool :=
  signature.symbols.zipIdx.any fun (symbol, number) => symbol.type == sort && !signature.partialSymbols.contains number

/-- Claims that sorts are inhabited, from their witnesses. A sort that has a constant needs no such claim. -/
public def witnessClaims : TranslateM (Array Term) := do
  let named ← (← get).witnesses.filterMapM fun (sort, witness) => do
    if hasConstant (← get) sort then return none
    let (element, _) ← atom witness
    return some (.op "eq" #[element, element])
  let signature ← get
  return named ++ (← (signature.conditionalWitnesses.filter (!hasConstant signature ·.1)).mapM (translateAs .prop ·.2))

end Mallet.Prover
