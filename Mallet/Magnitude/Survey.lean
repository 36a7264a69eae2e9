module
public import Lean.Meta.Basic
import Lean.Meta.Match.MatcherInfo
import Lean.Meta.Tactic.Util
import Lean.OriginalConstKind
import Lean.ProjFns
import Lean.Util.FindExpr
import Lean.Util.FoldConsts
import Lean.Util.Recognizers
import Mallet.Magnitude.Size
import Mallet.Premise.Body

/-! Finds a term that is too large to compute, without computing it. Values are followed through hypotheses, local
definitions, the arguments of functions and the project's definitions. -/

namespace Mallet.Magnitude
open Lean Meta

public structure Hazard where
  term : Expr
  /-- What must be hidden from tactics: a numeral, a constant or a local definition. -/
  source : Expr

/-- What the claims say of an unknown. -/
structure Bounds where
  equal : Size := {}
  lower : Size := {}
  upperBits : Float := 1 / 0

/-- A lower bound counts too, as an upper one may meet it, or a lemma may be used at it. -/
def Bounds.size (bounds : Bounds) : Size :=
  bounds.equal.larger { bounds.lower with bits := min bounds.lower.bits bounds.upperBits }

structure Survey where
  bounds : Std.HashMap Expr Bounds := {}
  /-- By the term, and the definition that it is part of. -/
  sizes : Std.HashMap (Expr × Option Expr) Size := {}
  hazard? : Option Hazard := none
  hasGrown : Bool := false

structure Place where
  env : Environment
  /-- The outermost definition that has been entered, with its arguments. -/
  owner? : Option (Expr × Array Expr) := none
  entered : List Name := []

abbrev SurveyM := ReaderT Place (StateM Survey)

/-- A library's functions are known by the tables in `Size`. Those of a project are read. -/
public def isOfLibrary (env : Environment) (name : Name) : Bool :=
  (env.getModuleIdxFor? name).any fun index =>
    [`Init, `Std, `Lean, `Batteries, `Mathlib].contains env.header.modules[index.toNat]!.module.getRoot

def readableBody? (env : Environment) (name : Name) : Option Expr := do
  let constant ← env.findAsync? name
  guard (constant.kind == .defn && !isMatcherCore env name && !env.isProjectionFn name)
  guard (!isOfLibrary env name || constant.toConstantVal.type.isConstOf ``Nat)
  Premise.bodyOf? env name

/-- Tuned: how many definitions deep a value is followed, and how many terms are looked at inside definitions. -/
def maxEntered : Nat := 5
def maxVisited : Nat := 20000
def maxPasses : Nat := 8

/-- It stands for the variable of `binder` in every pass. -/
def variableOf (binder : Expr) : Expr := .fvar ⟨.num `_bound binder.hash.toNat⟩

def isBound (term : Expr) : Bool := term.fvarId?.any (·.name.getPrefix == `_bound)

def binderKinds : Expr → List BinderInfo
  | .forallE _ _ body kind => kind :: binderKinds body
  | _ => []

def signatureOf (env : Environment) (head : Expr) : Expr :=
  ((head.constName?.bind env.findConstVal?).map (·.type)).getD (.sort .zero)

/-- The unknowns whose values follow from that of `term`. An exponent would get only its logarithm. -/
partial def unknownsOf (env : Environment) (term : Expr) : List Expr :=
  let (head, arguments) := (term.consumeMData.getAppFn, term.consumeMData.getAppArgs)
  if term.nat?.isSome || term.isLit then [] else
  if !head.isConst || !isOfLibrary env head.constName then [head] else
  let (name, type) := (head.constName, signatureOf env head)
  let amounts := (limitsOf name type arguments).map (·.1)
  let operands := (arguments.toList.zip (binderKinds type)).zipIdx.filterMap fun ((argument, kind), index) =>
    guard (kind.isExplicit && !amounts.contains index) *> some argument
  let isTransparent := operands.length == 1 || (env.findAsync? name).any (·.kind == .ctor) ||
    [``HAdd.hAdd, ``HSub.hSub, ``HMul.hMul, ``HDiv.hDiv, ``HMod.hMod].contains name
  term.consumeMData :: if isTransparent then operands.flatMap (unknownsOf env) else []

def boundsOf (unknown : Expr) : SurveyM Bounds := return (← get).bounds.getD unknown {}

def changeBounds (unknown : Expr) (change : Bounds → Bounds) : SurveyM Unit := do
  let old ← boundsOf unknown
  let new := change old
  let hasGrown := old.size.bits < new.size.bits || !old.size.isKnown && new.size.isKnown
  modify fun all => { all with bounds := all.bounds.insert unknown new, hasGrown := all.hasGrown || hasGrown }

def assign (unknown : Expr) (size : Size) : SurveyM Unit := do
  if size.source?.isSome then changeBounds unknown fun old => { old with equal := old.equal.larger size }

/-- `term` may equal `other`, which has this size. A part of it takes only its first value, or values would feed on
themselves. -/
def equate (term other : Expr) (size : Size) : SurveyM Unit := do
  if size.source?.isNone then return
  let whole :: parts := unknownsOf (← read).env term | return
  unless term.occurs other do assign whole size
  for part in if size.isKnown then parts else [] do
    unless (← boundsOf part).equal.isKnown do assign part size

def flag (term : Expr) (size : Size) : SurveyM Unit := do
  let term := ((← read).owner?.map fun (head, arguments) => mkAppN head arguments).getD term
  modify fun survey => { survey with hazard? := survey.hazard? <|> size.source?.map (⟨term, ·.1⟩) }

/-- Inside a definition, only what was given to it can be hidden by itself. -/
def sourceOf (term : Expr) : SurveyM Expr :=
  return ((← read).owner?.filter (!·.2.any term.occurs)).elim term (·.1)

def entering {α : Type} (head : Expr) (arguments : Array Expr) (action : SurveyM α) : SurveyM α := do
  let isOuter := (← sourceOf head) == head
  withReader (fun place => { place with
    owner? := if isOuter then (head, arguments) else place.owner?, entered := head.constName :: place.entered }) action

def numeral (term : Expr) (value : Nat) : SurveyM Size := do
  let bits := if value.log2 < 1000 then (max 1 value).toFloat.log2 else value.log2.toFloat
  return { bits, source? := (← sourceOf term, bits), isKnown := true }

def callCount (name : Name) : Expr → Nat
  | .app one other | .lam _ one other _ | .letE _ _ one other _ => callCount name one + callCount name other
  | .mdata _ inner | .proj _ _ inner => callCount name inner
  | term => (term.isConstOf name).toNat

def isSquare (term : Expr) : Bool := term.isAppOfArity ``HMul.hMul 6 && term.appFn!.appArg! == term.appArg!

/-- Whether each round of the recursion doubles the bits of a number. Lean's limit on its depth is then no help. -/
partial def keepsSquaring (name : Name) (term : Expr) : Bool :=
  if term.isAppOfArity ``HMod.hMod 6 || (term.find? (·.isConstOf name)).isNone then false
  else if isSquare term || term.isAppOf name && term.getAppArgs.any isSquare then true
  else match term with
    | .letE _ _ value rest _ => keepsSquaring name (rest.instantiate1 value)
    | .lam _ _ inner _ | .mdata _ inner => keepsSquaring name inner
    | _ => term.getAppArgs.any (keepsSquaring name)

/-- What a recursive function may return, by the operations in its body. -/
def growth (name : Name) (body : Expr) (argument : Size) : Size :=
  let used := body.getUsedConstants
  if !used.contains name || !argument.isKnown then {}
  else if used.any fun name => powers.contains name || leftShifts.contains name then argument.exponential.exponential
  else if keepsSquaring name body && !used.contains ``HDiv.hDiv then argument.exponential.exponential
  else if used.contains ``HMul.hMul || callCount name body > 1 then argument.factorial
  else { argument with bits := 2 * argument.bits }

/-- The size of what a library's function returns. `width?` is that of its type, if its arithmetic wraps. -/
def resultOf (name : Name) (width? : Option Float) (operands : List Size) : Size :=
  let wrapped (size : Size) := if size.isKnown then { size with bits := width?.getD size.bits } else size
  match operands with
  | [] => {}
  | [only] =>
    if [``Neg.neg, ``Complement.complement].contains name then wrapped only
    else if name == `Nat.factorial then only.factorial
    else if [`Nat.fib, `BitVec.allOnes, `BitVec.intMax, `BitVec.intMin].contains name then only.exponential
    else if name == ``Nat.log2 then { only with bits := (max 1 only.bits).log2 }
    else only
  | [left, right] =>
    let atMost (bits : Float) := left.combine right bits
    if powers.contains name then left.pow right
    else if leftShifts.contains name || name == `BitVec.twoPow then
      atMost (min (width?.getD (1 / 0)) (left.bits + right.value))
    else if [``HAdd.hAdd, ``Nat.add].contains name then left.add right
    else if [``HMul.hMul, ``Nat.mul].contains name then atMost (left.bits + right.bits)
    else if name == ``HDiv.hDiv then { left with bits := max 0 (left.bits - if right.isKnown then right.bits else 0) }
    else if [``HMod.hMod, ``HAnd.hAnd, ``Min.min].contains name && right.isKnown then atMost (min left.bits right.bits)
    else if name == ``HSub.hSub && left.bits ≤ right.bits then wrapped (atMost right.bits)
    else if name == `Nat.choose then left.exponential
    else if name == ``BitVec.ofNat then right
    else atMost (max left.bits right.bits)
  | first :: rest => rest.foldl (fun all size => all.combine size (max all.bits size.bits)) first

/-- Whether a claim is assumed, or is to be proved. Inside a term it may be either. -/
inductive Polarity where
  | assumed | wanted | either

def Polarity.flip : Polarity → Polarity
  | .assumed => .wanted | .wanted => .assumed | .either => .either

def order? (claim : Expr) : Option (Expr × Expr) :=
  if claim.isAppOfArity ``LE.le 4 || claim.isAppOfArity ``LT.lt 4 then (claim.appFn!.appArg!, claim.appArg!)
  else if claim.isAppOfArity ``GE.ge 4 || claim.isAppOfArity ``GT.gt 4 then (claim.appArg!, claim.appFn!.appArg!)
  else none

def equalities : List Name := [``Eq, ``Ne, ``BEq.beq, ``bne, ``Membership.mem]

mutual
partial def sizeOf (term : Expr) : SurveyM Size := do
  let key := (term, (← read).owner?.map (·.1))
  if let some size := (← get).sizes[key]? then return size
  let size ← match term with
    | .lit (.natVal value) => numeral term value
    | .mdata _ inner | .proj _ _ inner => sizeOf inner
    | .forallE .. => visitClaim .either term *> pure {}
    | .lam .. => sizeOfFunction {} term
    | .letE _ type value body _ =>
      discard (sizeOf type)
      assign (variableOf term) (← sizeOf value)
      sizeOf (body.instantiate1 (variableOf term))
    | .app .. | .const .. | .fvar _ => sizeOfCall term
    | _ => pure {}
  modifyGet fun survey => (size, { survey with sizes := survey.sizes.insert key size })

/-- Its variables may take the values that stand beside it, as in a `match` or a `map`. -/
partial def sizeOfFunction (beside : Size) (term : Expr) : SurveyM Size := do
  let .lam _ domain body _ := term | sizeOf term
  discard (sizeOf domain)
  assign (variableOf term) beside
  sizeOfFunction beside (body.instantiate1 (variableOf term))

partial def sizeOfCall (term : Expr) : SurveyM Size := do
  let (env, head, arguments) := ((← read).env, term.getAppFn, term.getAppArgs)
  if head.isLambda then return ← sizeOf term.headBeta
  if head.isConst && wasOriginallyTheorem env head.constName then return {}
  if (order? term).isSome then return ← visitClaim .either term *> pure {}
  if let some value := term.nat? then return ← sizeOf arguments[0]! *> numeral term value
  let type := signatureOf env head
  let kinds := (binderKinds type).toArray
  let isOperand (index : Nat) := (kinds.getD index .default).isExplicit
  let values ← arguments.mapIdxM fun index argument =>
    if argument.isLambda || (kinds.getD index .default).isInstImplicit then pure {} else sizeOf argument
  let largest := (values.zipIdx.filter (isOperand ·.2)).foldl (·.larger ·.1) ({} : Size)
  let sizes ← (arguments.zip values).mapM fun (argument, size) =>
    if argument.isLambda then sizeOfFunction largest argument else pure size
  if head.isConst && isOfLibrary env head.constName && !type.isConstOf ``Nat then
    sizeOfLibraryCall term type sizes ((sizes.zipIdx.filter (isOperand ·.2)).map (·.1))
  else
    -- A law of the function may be used at the arguments that it has elsewhere.
    for (argument, index) in arguments.zipIdx do
      let parameter := head.app (mkRawNatLit index)
      assign parameter (if (argument.find? isBound).isSome then {} else sizes[index]!)
      for unknown in (unknownsOf env argument).filter isBound do assign unknown (← boundsOf parameter).size
    -- To ask Lean about a name that it does not have would wait for every proof above.
    let passesOn := head.constName?.any fun name =>
      (env.findAsync? name).any (·.kind == .ctor) || isMatcherCore env name || env.isProjectionFn name
    return ((← boundsOf head).size.larger (← sizeOfBody head arguments largest)).larger
      (if passesOn then sizes.foldl Size.larger {} else {})

partial def sizeOfBody (head : Expr) (arguments : Array Expr) (largest : Size) : SurveyM Size := do
  let { env, entered, .. } ← read
  let some body := head.constName?.bind (readableBody? env) | return {}
  let grown := growth head.constName body largest
  if grown.bits > Float.exp2 amountBits && keepsSquaring head.constName body then flag (mkAppN head arguments) grown
  if entered.contains head.constName || entered.length ≥ maxEntered || (← get).sizes.size > maxVisited then return grown
  let size ← entering head arguments (sizeOf (body.beta arguments))
  return if grown.isKnown then grown.larger size else size

partial def sizeOfLibraryCall (term type : Expr) (sizes operands : Array Size) : SurveyM Size := do
  let (name, arguments) := (term.getAppFn.constName, term.getAppArgs)
  for (position, bits) in limitsOf name type arguments do
    if sizes[position]!.bits > bits then flag term sizes[position]!
  if equalities.contains name && operands.size == 2 then
    let (left, right) := (term.appFn!.appArg!, term.appArg!)
    equate left right operands[1]! *> equate right left operands[0]!
    return {}
  if type.getForallBody.isProp then return {}
  let carrier := arguments.getD 0 (.sort .zero)
  let width? ← if carrier.isAppOfArity ``BitVec 1 then (some ·.value) <$> sizeOf carrier.appArg!
    else if carrier.isAppOfArity ``Fin 1 then (some ·.bits) <$> sizeOf carrier.appArg!
    else pure (wordWidths.lookup carrier.constName)
  let result := resultOf name width? operands.toList
  if powers.contains name && result.bits > Float.exp2 amountBits then flag term result
  return result.larger (← boundsOf term).size

partial def visitClaim (polarity : Polarity) (claim : Expr) : SurveyM Unit := do
  let claim := claim.consumeMData
  if let .forallE _ domain body _ := claim then
    return ← visitClaim polarity.flip domain *> visitClaim polarity (body.instantiate1 (variableOf claim))
  if let some inner := claim.not? then return ← visitClaim polarity.flip inner
  if let some (left, right) := claim.and? <|> claim.app2? ``Or then
    return ← visitClaim polarity left *> visitClaim polarity right
  let some (left, right) := order? claim | discard (sizeOf claim)
  discard (sizeOf (claim.getArg! 0))
  let below (low high : Expr) : SurveyM Unit := do
    let (floor, ceiling, env) := (← sizeOf low, ← sizeOf high, (← read).env)
    for unknown in if floor.isKnown then unknownsOf env high else [] do
      changeBounds unknown fun old => { old with lower := old.lower.larger { floor with isKnown := false } }
    for unknown in if ceiling.isKnown && !(polarity matches .either) then unknownsOf env low else [] do
      changeBounds unknown fun old => { old with upperBits := min old.upperBits ceiling.bits }
  unless polarity matches .wanted do below left right
  unless polarity matches .assumed do below right left
end

partial def reachesRisk (env : Environment) (term : Expr) : StateM NameSet Bool :=
  term.getUsedConstants.anyM fun name => do
    if (← get).contains name then return false
    modify (·.insert name)
    pure (isRisky name) <||>
      (readableBody? env name).toArray.anyM fun body => pure (keepsSquaring name body) <||> reachesRisk env body

def settle (env : Environment) (visit : SurveyM Unit) (survey : Survey) : Nat → Survey
  | 0 => survey
  | passes + 1 =>
    let next := (visit { env } { survey with sizes := {}, hasGrown := false, hazard? := none }).2
    if next.hasGrown then settle env visit next passes else next

/-- What there is to read of a goal, and how. -/
def readGoal (goal : MVarId) : MetaM (Array Expr × SurveyM Unit) := goal.withContext do
  let target ← instantiateMVars (← goal.getType)
  let locals ← (← getLCtx).foldlM (init := #[]) fun all decl =>
    if decl.isImplementationDetail then pure all
    else return all.push (decl.toExpr, ← instantiateMVars decl.type, ← decl.value?.mapM instantiateMVars)
  return Prod.mk (locals.flatMap (fun (_, type, value?) => value?.toArray.push type) |>.push target) do
    for (own, type, value?) in locals do
      visitClaim .assumed type
      if let some value := value? then assign own (← entering own #[] (sizeOf value))
    visitClaim .wanted target

/-- A term of `goal`, or of the `lemmas` as it would use them, that no tactic may compute. -/
public def hazardOf? (goal : MVarId) (lemmas : Array Expr := #[]) : MetaM (Option Hazard) := do
  let (env, terms, visit) := (← getEnv, ← readGoal goal)
  unless ((terms ++ lemmas).anyM (reachesRisk env)).run' {} |>.run do return none
  return (settle env (visit *> lemmas.forM (visitClaim .assumed)) {} maxPasses).hazard?

/-- Tells whether a lemma can be used at `goal` without bringing in such a term. -/
public def screenFor (goal : MVarId) : MetaM (Name → Bool) := do
  let (env, _, visit) := (← getEnv, ← readGoal goal)
  let survey := Thunk.mk fun () => settle env visit {} maxPasses
  return fun name => isOfLibrary env name || (env.findConstVal? name).all fun { type, .. } =>
    !((reachesRisk env type).run' {}).run || (settle env (visitClaim .assumed type) survey.get maxPasses).hazard?.isNone

end Mallet.Magnitude
