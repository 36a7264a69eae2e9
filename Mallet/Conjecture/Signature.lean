module
public import Mallet.Conjecture.Recursion
public import Mallet.Testing.Trial
import Lean.Meta.AppBuilder
import Lean.Meta.FunInfo
import Lean.Meta.Match.MatcherInfo
import Mallet.Compat.Recursion
import Mallet.Conjecture.Statement
import Mallet.Testing.Compile

/-! The functions that conjectures are made of: those of the goal, those that they call, and the constructors of
their types. Each is first-order, with its types and instances filled in. -/

public section
namespace Mallet.Conjecture
open Lean Meta Testing

structure Symbol where
  /-- A lambda which, given a term for each of `domain`, reduces to the call. -/
  function : Expr
  name : Name
  /-- Types are positions in `Signature.types`. -/
  domain : Array Nat
  range : Nat
  code : Code
  isConstructor : Bool
  /-- No library has lemmas about this function. -/
  isOwn : Bool
  /-- A lemma rewrites a function of higher rank into those of lower. -/
  rank : Nat
  deriving Inhabited

structure Signature where
  symbols : Array Symbol := #[]
  /-- The position of each symbol, by its `outline?`. -/
  positions : Std.HashMap Expr Nat := {}
  types : Array (Expr × Shape) := #[]
  deriving Inhabited

private def gap : Expr := mkConst `_gap

/-- A call with a gap for each argument that is data, and those arguments. A closed lambda stays. -/
def outline? (e : Expr) : MetaM (Option (Expr × Array Expr)) := do
  let head@(.const name _) := e.getAppFn | return none
  if e.nat?.isSome then return some (e, #[])
  if [``Eq, ``Iff, ``Not, ``Ne, ``ite, ``dite, ``Exists, ``Decidable.decide].contains name ||
    isMatcherCore (← getEnv) name then return none
  let info ← getFunInfo head
  let mut (outline, data) := (head, #[])
  if info.paramInfo.size > e.getAppNumArgs then return none
  for (argument, i) in e.getAppArgs.zipIdx do
    let parameter := info.paramInfo.getD i {}
    if parameter.isProp && !parameter.isInstImplicit then return none
    let isFunction ← if argument.isConst then (·.isForall) <$> inferType argument else pure argument.isLambda
    if parameter.isExplicit && !parameter.hasFwdDeps && !isFunction then
      (outline, data) := (outline.app gap, data.push argument)
    else outline := outline.app argument
  return if outline.hasLooseBVars then none else some (outline, data)

/-- `e` with `Nat` for each type variable, so that it can be run. -/
private def specialise (parameters : Array Expr) (e : Expr) : MetaM Expr := do
  parameters.foldlM (init := atLowestUniverses (← instantiateMVars (← mkLambdaFVars parameters e))) fun e _ => do
    return e.bindingBody!.instantiate1 (← (← fixedChoice? e.bindingDomain!).getDM failure)

private structure Survey where
  parameters : Array Expr
  definitions : NameMap Recursion

private abbrev SurveyM := ReaderT Survey (StateRefT Signature MetaM)

private def typeIndex (type : Expr) : SurveyM Nat := do
  let type ← whnfR (← instantiateMVars type)
  if let some index := (← get).types.findIdx? (·.1 == type) then return index
  let shape ← (shapeOf compiler (← specialise (← read).parameters type)).start
  guard !(shape matches .unknown | .proof _)
  modifyGet fun signature => (signature.types.size, { signature with types := signature.types.push (type, shape) })

private partial def fillGaps (call : Expr) (gaps : Array Expr) : List Expr → MetaM Expr
  | [] => mkLambdaFVars gaps call
  | argument :: rest => do
    if argument != gap then return ← fillGaps (call.app argument) gaps rest
    withLocalDeclD `x (← whnf (← inferType call)).bindingDomain! fun x => fillGaps (call.app x) (gaps.push x) rest

/-- The largest signature. More symbols make the enumeration of terms too shallow. -/
private def maxSymbols : Nat := 36

private def addSymbol (key function : Expr) (name : Name) (rank : Nat) : SurveyM Unit := do
  let { parameters, definitions } ← read
  guard (!function.hasAnyFVar (fun id => !parameters.contains (.fvar id)) && (← get).symbols.size < maxSymbols)
  let (domain, range) ← lambdaTelescope function fun gaps call => do
    let types ← (gaps.push call).mapM (inferType ·)
    guard (!types.any (·.hasAnyFVar (gaps.contains <| .fvar ·)) && (← isClass? types.back!).isNone)
    return (← types.pop.mapM typeIndex, ← typeIndex types.back!)
  let isConstructor := ((← getEnv).findAsync? name).any (·.kind == .ctor) || name == ``OfNat.ofNat
  let code ← (compileTerm (← specialise parameters function)).start
  let symbol := { function, name, domain, range, code, isConstructor, isOwn := definitions.contains name
                  rank := if isConstructor then 0 else rank : Symbol }
  modify fun signature => { signature with
    symbols := signature.symbols.push symbol, positions := signature.positions.insert key signature.symbols.size }

/-- Enters the calls in `e`. Gives the length of the longest chain of definitions below them. -/
private partial def survey (e : Expr) (above : List Name := []) : SurveyM Nat := do
  let deepest (parts : Array Expr) := parts.foldlM (init := 0) fun most part => max most <$> survey part above
  match e with
  | .forallE _ first second _ | .letE _ _ first second _ => deepest #[first, second]
  | .lam _ _ inner _ | .mdata _ inner | .proj _ _ inner => survey inner above
  | .app .. | .const .. =>
    let some (outline, data) ← outline? e | deepest e.getAppArgs
    let name := e.getAppFn.constName!
    if let some index := (← get).positions[outline]? then
      return max ((← get).symbols[index]!.rank % 1000 / 20) (← deepest data)
    let mut depth := 0
    if (← read).definitions.contains name && !above.contains name then
      let info ← getConstInfo name
      if let some body := (← Compat.recursiveBody? name) <|> info.value? then
        let body := body.instantiateLevelParams info.levelParams e.getAppFn.constLevels!
        depth := 1 + (← survey (body.beta (outline.getAppArgs.takeWhile (· != gap))) (name :: above))
    unless above.contains name do
      try
        let function ← fillGaps outline.getAppFn #[] outline.getAppArgs.toList
        -- One that takes a richer type than it gives, or fewer arguments, is the further from the constructors.
        let richness ← lambdaTelescope function fun gaps call => do
          let result ← inferType call
          return (if ← gaps.anyM (fun x => return (← inferType x) != result) then 10 else 5) - min 4 gaps.size
        let accumulates := ((← read).definitions.find? name).any (·.accumulates)
        addSymbol outline function name ((if accumulates then 1000 else 0) + 20 * depth + richness)
      catch _ => pure ()
    return max depth (← deepest data)
  | _ => return 0

/-- Terms that show a type's constructors, and the operations that Lean's library gives it. -/
private def basicsOf (type : Expr) : SurveyM Unit := withLocalDeclD `x type fun x => do
  let operations (names : List Name) := names.forM fun name => do discard <| survey (← mkAppM name #[x, x])
  if type.isConstOf ``Nat || type.isConstOf ``Int then
    for n in [0, 1] do discard <| survey (← mkNumeral type n)
    return ← operations [``HAdd.hAdd, ``HMul.hMul]
  if type.isProp then
    for name in [``True, ``False] do addSymbol (mkConst name) (mkConst name) name 0
    return ← operations [``Or, ``And]
  if type.isAppOf ``List || type.isAppOf ``Array || type.isConstOf ``String then operations [``HAppend.hAppend]
  let some info ← isInductive? type.getAppFn.constName | return
  for name in info.ctors.take 8 do
    let constructor := mkAppN (mkConst name type.getAppFn.constLevels!) type.getAppArgs
    forallTelescope (← inferType constructor) fun fields _ => discard <| survey (mkAppN constructor fields)

def signatureOf (definitions : NameMap Recursion) (terms : Array Expr) : MetaM Signature := do
  let parameters ← (← getLCtx).getFVars.filterM fun x => do isParameter (← x.fvarId!.getDecl)
  let build : SurveyM Unit := do
    for term in terms do discard <| survey term
    for (type, _) in (← get).types do try basicsOf type catch _ => pure ()
    -- A function that compares two values may be equality in disguise.
    for { domain, range, isOwn, .. } in (← get).symbols do
      let #[left, right] := domain | continue
      let types := (← get).types
      unless isOwn && left == right && types[range]!.1.isConstOf ``Bool do continue
      try
        let type := types[left]!.1
        let equal ← withLocalDeclsDND #[(`x, type), (`y, type)] fun xs => do
          mkLambdaFVars xs (← mkDecide (← mkEq xs[0]! xs[1]!))
        unless (← get).positions.contains equal do addSymbol equal equal ``Eq 1
      catch _ => pure ()
  return (← (build.run { parameters, definitions }).run {}).2

end Mallet.Conjecture
