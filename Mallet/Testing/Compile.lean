module
public import Mallet.Testing.Shape
import Lean.Compiler.InlineAttrs
import Lean.Meta.AppBuilder
public import Lean.Meta.CasesInfo
import Lean.Meta.Match.MatcherInfo
import Lean.Meta.WHNF
import Lean.Util.Recognizers
import Mallet.Compat
import Mallet.Compat.Recursion
import Mallet.Testing.Predicate
import Mallet.Testing.Primitive

/-! Compiles terms and propositions to `Code`. Types and proofs are erased. What cannot be computed becomes
`stuck`, which matters only if a test reaches it. -/

public section
namespace Mallet.Testing
open Lean Meta

private partial def occurrences (index : Nat) (e : Expr) : Nat :=
  if e.looseBVarRange ≤ index then 0 else match e with
    | .bvar i => if i == index then 1 else 0
    | .app function argument => occurrences index function + occurrences index argument
    | .lam _ _ body _ => occurrences (index + 1) body
    | .letE _ _ value body _ => occurrences index value + occurrences (index + 1) body
    | .mdata _ inner | .proj _ _ inner => occurrences index inner
    | _ => 0

/-- The list of which `member` says that the variable `x` is an element. -/
private def listOf? (x member : Expr) : MetaM (Option Expr) := do
  let_expr Membership.mem _ _ how container element := member | return none
  if element != x || container.containsFVar x.fvarId! then return none
  if how.isAppOf ``List.instMembership then return container
  if how.isAppOf ``Array.instMembership then mkAppM ``Array.toList #[container] else return none

/-- A number that `condition` keeps the variable `x` below. -/
private def boundOf? (x condition : Expr) : Option Expr :=
  Option.filter (!·.containsFVar x.fvarId!) <| match_expr condition with
    | LT.lt _ how left right => if left == x && how.isConstOf ``instLTNat then some right else none
    | LE.le _ how left right => if left == x && how.isConstOf ``instLENat then some (mkNatSucc right) else none
    | _ => none

/-- An instance of `Decidable claim` that computes. -/
def decision? (claim : Expr) : MetaM (Option Expr) := do
  let .some decision ← trySynthInstance (mkApp (mkConst ``Decidable) claim) | return none
  return if (decision.find? (·.isConstOf ``Classical.propDecidable)).isSome then none else decision

mutual
partial def compileTerm (e : Expr) : CompileM Code := orElseCompile .stuck do
  if let .fvar id := e then
    if (← read).contains (some id) then return ← variableCode id
  let type ← inferType e
  if ← isProp type then return .value .proof
  let type ← whnf type
  if type.isProp then return .suspend (← compileClaim e)
  if ← isPropFormerType type then return ← if e.isLambda then compileData e else compileData (← etaExpand e)
  if ← isTypeFormerType type then return .value .type
  compileData e

partial def compileAll (terms : Array Expr) : CompileM (List Code) := terms.toList.mapM compileTerm

partial def compileData (e : Expr) : CompileM Code := orElseCompile .stuck do
  if let some n := natLiteral? e then return if n.log2 ≤ maxBits then .value (.nat n) else .stuck
  let arguments := e.getAppArgs
  let applied (code : Code) : CompileM Code :=
    if arguments.isEmpty then pure code else .apply code <$> compileAll arguments
  match e.getAppFn with
  | .fvar id => applied (← variableCode id)
  | .lit (.strVal text) => return if text.length ≤ 200 then .value (.ofString text) else .stuck
  | .mdata _ inner => compileTerm (mkAppN inner arguments)
  | .letE name type value body _ => compileTerm (mkAppN (.app (.lam name type body .default) value) arguments)
  -- A `Decidable` is evaluated to its `Bool`, also where it is a structure.
  | .proj ``Decidable _ owner => compileTerm owner
  | head@(.proj _ index owner) =>
    if let some reduced ← withTransparency .instances (reduceProj? head) then
      if (← isClass? (← inferType owner)).isSome then return ← compileTerm (mkAppN reduced arguments)
    applied (.field index (← compileTerm owner))
  | .lam name type body kind =>
    let some argument := arguments[0]?
      | withBinder name kind type fun x => return .lambda (← compileTerm (body.instantiate1 x))
    let continued (x : Expr) := compileTerm (mkAppN (body.instantiate1 x) (arguments.extract 1))
    if ← pure (argument.isFVar || argument.isLambda && occurrences 0 body ≤ 1) <||> isProof argument <||>
        isTypeFormer argument <||> (return (← isClass? type).any (· != ``Decidable)) then continued argument
    else withLetDecl name type argument fun x => return .bind (← compileTerm argument) (← inScope #[x] (continued x))
  | .const name levels => compileConstant e name levels arguments
  | _ => return .stuck

partial def compileConstant (e : Expr) (name : Name) (levels : List Level) (arguments : Array Expr) :
    CompileM Code := do
  let env ← getEnv
  let needing (arity : Nat) (action : Unit → CompileM Code) : CompileM Code := do
    if arguments.size ≥ arity then return ← action ()
    forallBoundedTelescope (← inferType e) (arity - arguments.size) fun more _ => do
      if more.isEmpty then return .stuck else compileData (← mkLambdaFVars more (mkAppN e more))
  let withRest (arity : Nat) (function : Expr) := compileTerm (mkAppN function (arguments.extract arity))
  if let some index := primitiveIndex? name then
    return ← needing primitives[index]!.arity fun _ => return .primitive index (← compileAll arguments)
  if let some info ← getCasesInfo? name then return ← needing info.arity fun _ => compileCases info arguments
  if name == Compat.decidableIntro then return ← needing 3 fun _ => compileTerm arguments[1]!
  match name with
  | ``Nat.zero => return .value (.nat 0)
  | ``Decidable.decide => needing 2 fun _ => compileDecision arguments[0]! arguments[1]!
  | ``ite => needing 5 fun _ => do
    return .cases (← compileDecision arguments[1]! arguments[2]!)
      #[(0, ← withRest 5 arguments[4]!), (0, ← withRest 5 arguments[3]!)]
  | ``Quot.mk => needing 3 fun _ => return .quotient (← compileTerm arguments[2]!)
  | ``Quot.lift => needing 6 fun _ => do
    return .apply (← compileTerm arguments[3]!)
      (.representative (← compileTerm arguments[5]!) :: (← compileAll (arguments.extract 6)))
  | ``Eq.rec | ``Eq.ndrec => needing 6 fun _ => withRest 6 arguments[3]!
  | _ =>
    if (env.findAsync? name).all (·.kind == .thm) then return .stuck
    match ← getConstInfo name with
    | .ctorInfo info => needing (info.numParams + info.numFields) fun _ => do
      return .construct info.cidx (← compileAll (arguments.extract info.numParams))
    | info@(.defnInfo _) =>
      let body := info.instantiateValueLevelParams! levels
      if let some projection := env.getProjectionFnInfo? name then
        return ← needing (projection.numParams + 1) fun _ => compileData (body.beta arguments)
      if let some matcher := getMatcherInfoCore? env name then
        return ← needing matcher.arity fun _ => compileData (mkAppN body arguments)
      -- These do not evaluate all their arguments.
      if Compiler.hasMacroInlineAttribute env name && arguments.size ≥ body.getNumHeadLambdas then
        return ← compileData (body.beta arguments)
      return .call name (← compileAll arguments)
    | .inductInfo _ => return .call name (← compileAll arguments)
    | _ => return .stuck

/-- Equality is compared directly, which is far quicker than a derived instance. -/
partial def compileDecision (claim decision : Expr) : CompileM Code := do
  let_expr Eq type _ _ := claim | compileData decision
  if (← whnf type).isForall || type.isProp || (← whnf type).isAppOf ``Quot then compileData decision
  else return .decide (← compileClaim claim)

partial def compileCases (info : CasesInfo) (arguments : Array Expr) : CompileM Code := do
  let subject := arguments[info.discrPos]!
  let alternatives := info.altsRange.toArray.map (arguments[·]!) |>.zip info.altNumParams
  let branch (alternative : Expr) (count : Nat) (binds : Bool) : CompileM Code := do
    forallBoundedTelescope (← inferType alternative) count fun fields _ => inScope (if binds then fields else #[]) do
      compileTerm (mkAppN (alternative.beta fields) (arguments.extract info.arity))
  if ← isProof subject then
    let #[(alternative, .ctor _ count)] := alternatives | return .stuck
    return ← branch alternative count false
  if let #[(alternative, .ctor name _)] := alternatives then
    if name == Compat.decidableIntro then
      let fields := #[0, 1].map (Expr.proj ``Decidable · subject)
      return ← compileTerm (mkAppN (alternative.beta fields) (arguments.extract info.arity))
  let otherwise ← match alternatives.back? with
    | some (alternative, .default count) => branch alternative count false
    | _ => pure .stuck
  let codes ← (← getConstInfoInduct info.indName).ctors.toArray.mapM fun constructor => do
    for (alternative, kind) in alternatives do
      if let .ctor name count := kind then
        if name == constructor then return (count, ← branch alternative count true)
    return (0, otherwise)
  return .cases (← compileTerm subject) codes

/-- `∀ x : domain, body x`, where `guard?` finds the condition that `body x` puts on `x` first. -/
partial def compileForAll (name : Name) (domain : Expr) (guard? : Expr → Option Expr) (body : Expr → CompileM Claim) :
    CompileM Claim :=
  withLocalDeclD name domain fun x => do
    let inner ← inScope #[x] (body x)
    if let some condition := guard? x then
      if let some bound := boundOf? x condition then return .allBelow (← compileTerm bound) inner
      if let some list ← listOf? x condition then return .allIn (← compileTerm list) inner
    return .all (← shapeOf ⟨compileTerm, compileClaim⟩ domain) inner

partial def compileClaim (e : Expr) : CompileM Claim := orElseCompile (.test .stuck) do
  let e := e.cleanupAnnotations.headBeta
  if let .forallE name domain body _ := e then
    if ← isProp domain then
      return .implies (← compileClaim domain) (← withLocalDeclD name domain (compileClaim <| body.instantiate1 ·))
    let guard? (x : Expr) := if let .forallE _ condition _ _ := body.instantiate1 x then some condition else none
    return ← compileForAll name domain guard? (compileClaim <| body.instantiate1 ·)
  match_expr e with
  | True => return .const true
  | False => return .const false
  | Not p => return .not (← compileClaim p)
  | And p q => return .and (← compileClaim p) (← compileClaim q)
  | Or p q => return .or (← compileClaim p) (← compileClaim q)
  | Iff p q => return .iff (← compileClaim p) (← compileClaim q)
  | Ne _ a b => return .not (← compileClaim (← mkEq a b))
  | Exists domain p =>
    if ← isProp domain then
      return .and (← compileClaim domain) (← withLocalDeclD `h domain (compileClaim <| p.app ·))
    return .not (← compileForAll `x domain (fun x => (p.beta #[x]).and?.map (·.1)) fun x =>
      .not <$> compileClaim (p.app x))
  | Eq type a b =>
    let type ← whnf type
    if type.isProp then return .iff (← compileClaim a) (← compileClaim b)
    if type.isForall then
      let pointwise ← forallTelescope type fun xs _ => do mkForallFVars xs (← mkEq (mkAppN a xs) (mkAppN b xs))
      return ← compileClaim pointwise
    return .equal (← compileTerm a) (← compileTerm b)
  | _ =>
    let .const name _ := e.getAppFn | return .test (← compileData e)
    let env ← getEnv
    if (primitiveIndex? name).isNone && !isMatcherCore env name && name != ``ite then
      if let some decision ← decision? e then return .test (← compileData decision)
      -- Unfolded here, its quantifiers range over known types.
      if (← Compat.recursiveBody? name).isNone then
        if let some unfolded ← unfoldDefinition? e then return ← compileClaim unfolded
    return .test (← compileData e)
end

def compiler : Compiler := ⟨compileTerm, compileClaim⟩

def compileDefinition (info : ConstantInfo) : MetaM Code := withLCtx {} {} <| CompileM.start <| orElseCompile .stuck do
  match info with
  | .defnInfo { name, value, safety := .safe, .. } => compileTerm ((← Compat.recursiveBody? name).getD value)
  | .inductInfo info => compilePredicate compiler info
  | _ => return .stuck

end Mallet.Testing
