module
public import Lean.Data.Json
public import Mallet.Premise.Features
import Lean.AuxRecursor
import Lean.DeclarationRange
import Lean.Linter.Deprecated
import Lean.Meta.Instances
import Lean.OriginalConstKind
import Lean.ProjFns
import Lean.ReducibilityAttrs
import Lean.Structure
import Lean.Util.FoldConsts

/-! What the engine is told about one declaration. -/

public section
namespace Mallet.Premise
open Lean

structure Fact where
  name : String
  /-- Hashes of the full name, of its last component, and of its namespace. -/
  key : Nat
  suffix : Nat
  space : Nat
  /-- Otherwise its features are the meaning of the feature that `key` gives. -/
  isTheorem : Bool
  isPrivate : Bool
  isSimp : Bool := false
  /-- A field of a structure or class. -/
  isLaw : Bool := false
  /-- Proved by `rfl`. -/
  isTrivial : Bool := false
  /-- A definition of a morphism, an equivalence or the like. -/
  isBundled : Bool := false
  hypotheses : Nat
  variables : Nat
  features : Array Nat
  /-- The keys of the theorems that its proof uses. -/
  premises : Array Nat := #[]
  /-- The keys of the bundled definitions that its proof has and its statement has not. -/
  definitions : Array Nat := #[]
  /-- Its lines in the source; zero where unknown. -/
  firstLine : Nat := 0
  lastLine : Nat := 0
  /-- It stands in the source under its own name, unlike what `to_additive` or a macro makes. -/
  isWritten : Bool := false
  deriving ToJson

/-- Short enough for any JSON reader to hold exactly. -/
def keyOf (hash : UInt64) : Nat := (hash % (1 <<< 52)).toNat

/-- Whether Lean made this declaration for its own bookkeeping. -/
def isAuxiliary (env : Environment) (name : Name) : Bool :=
  let name' := privateToUserName name
  name'.isInternalDetail || isAuxRecursor env name || isNoConfusion env name ||
    name'.components.getLast?.any fun last =>
      [`sizeOf_spec, `congr_simp, `eq_def, `eq_unfold, `noConfusionType, `ctorIdx, `ctorElimType,
        `induct, `induct_unfolding, `fun_cases, `fun_cases_unfolding, `below, `brecOn].contains last

/-- Whether a declaration is one that a proof could cite, or a definition worth describing. -/
def isWorthKnowing (env : Environment) (name : Name) : Bool :=
  -- Asking for the reducibility of a theorem of the open file would wait for its proof.
  let isInstance := if env.isImportedConst name then isInstanceReducibleCore env name else Meta.isInstanceCore env name
  !isAuxiliary env name && !isInstance && !Linter.isDeprecated env name

/-- A generated declaration has no position of its own, and takes that of the one it is named after. -/
def linesOf (env : Environment) : Name → Nat × Nat
  | .anonymous => (0, 0)
  | name@(.str parent _) | name@(.num parent _) =>
    match declRangeExt.find? (level := .server) env name with
    | some ranges => (ranges.range.pos.line, ranges.range.endPos.line)
    | none => linesOf env parent

/-- Whether the source has a keyword, then as many letters as the name has, and then more. -/
def isWritten (env : Environment) (name : Name) : Bool :=
  (declRangeExt.find? (level := .server) env name).any fun { range, selectionRange := shown } =>
    let components := (`_root_ ++ privateToUserName name).components.map (·.toString)
    range.pos != shown.pos && range.endPos != shown.endPos && (List.range components.length).any fun dropped =>
      (".".intercalate (components.drop dropped)).length + shown.pos.column == shown.endPos.column

/-- The theorems in a proof, looking through auxiliary and private lemmas. -/
partial def citedTheorems (env : Environment) (proof : Expr) : Array Name :=
  (visit proof ({}, #[])).2
where
  visit (proof : Expr) (state : NameSet × Array Name) : NameSet × Array Name :=
    proof.foldConsts state fun name (seen, cited) => Id.run do
      if seen.contains name then return (seen, cited)
      let seen := seen.insert name
      let some info := env.findAsync? name (skipRealize := true) | return (seen, cited)
      unless info.kind matches .thm | .axiom do return (seen, cited)
      let cited := if (privateToUserName name).isInternalDetail then cited else cited.push name
      -- A private lemma of the open file may still be waiting for its own proof.
      if name.isInternalDetail && (!isPrivateName name || env.isImportedConst name ||
          (privateToUserName name).isInternalDetail) then
        if let .thmInfo inner := info.toConstantInfo then return visit inner.value (seen, cited)
      return (seen, cited)

/-- Whether `type` is a structure, and no class, that holds a function, or an abbreviation of such a one. -/
private partial def bundlesFunction (env : Environment) (type : Name) : Bool :=
  match getStructureInfo? env type with
  | some { fieldInfo, .. } => fieldInfo.any fun field =>
    (env.getProjectionFnInfo? field.projFn).any fun { fromClass, numParams, .. } =>
      !fromClass && (field.subobject?.any (bundlesFunction env) || (env.findConstVal? field.projFn).any fun info =>
        info.type.getNumHeadForalls > numParams + 1 && !looksLikeProp env info.type)
  | none => match env.find? type (skipRealize := true) with
    | some (.defnInfo { value, hints := .abbrev, .. }) =>
      value.getLambdaBody.getAppFn.constName?.any (bundlesFunction env)
    | _ => false

/-- Whether `name` defines a morphism, an equivalence, a closure operator or the like. -/
def isBundled (env : Environment) (name : Name) : Bool :=
  (env.findAsync? name (skipRealize := true)).any fun info =>
    info.kind == .defn && info.toConstantVal.type.getForallBody.getAppFn.constName?.any (bundlesFunction env) &&
      !env.isProjectionFn name && isWorthKnowing env name

private def Fact.of (name : Name) (isTheorem : Bool) (statement : Statement) : Fact :=
  let userName := privateToUserName name
  { statement with
    name := name.toString, key := keyOf name.hash, isTheorem, isPrivate := isPrivateName name
    suffix := keyOf (userName.updatePrefix .anonymous).hash, space := keyOf userName.getPrefix.hash }

/-- Describes a theorem. `proof?` is `none` for an axiom, and for a proof that is not finished. -/
def describeTheorem (env : Environment) (name : Name) (type : Expr) (proof? : Option Expr)
    (isSimp : Bool) : StateM Signatures Fact := do
  let conclusion := proof?.map (·.getLambdaBody.getAppFn.constName)
  let bundled := ((proof?.map (·.getLambdaBody.getUsedConstants)).getD #[]).filter (isBundled env)
  let stated := if bundled.isEmpty then #[] else type.getUsedConstants
  return { Fact.of name true (← describeStatement env type) with
    isSimp, isLaw := env.isProjectionFn name
    definitions := (bundled.filter (!stated.contains ·)).map (keyOf ·.hash)
    isTrivial := conclusion.any [``rfl, ``Eq.refl, ``Iff.rfl, ``Iff.refl].contains
    premises := (proof?.map (citedTheorems env)).getD #[] |>.map (keyOf ·.hash) }

/-- `found`, and then the structures that `name` extends, each once. -/
partial def ancestors (env : Environment) (name : Name) (found : Array Name := #[]) : Array Name :=
  ((getStructureInfo? env name).map (·.parentInfo)).getD #[] |>.foldl (init := found) fun found parent =>
    if found.contains parent.structName then found
    else ancestors env parent.structName (found.push parent.structName)

/-- Describes a definition by its body, and an inductive type by its constructors. -/
def describeDefinition? (env : Environment) (info : ConstantInfo) : StateM Signatures (Option Fact) := do
  let bodies ← match info with
    | .defnInfo definition => pure #[definition.value.getLambdaBody]
    | .inductInfo type => pure <| type.ctors.toArray.filterMap fun name => (env.findConstVal? name).map (·.type)
    | _ => return none
  if env.isProjectionFn info.name then return none
  let meaning ← describeMeaning env bodies (ancestors env info.name)
  return some { Fact.of info.name false meaning with isBundled := isBundled env info.name }

/-- The operations that a structure literal defines, each with its projection. -/
private partial def operationsOf (env : Environment) (value : Expr) : Array (Name × Expr) := Id.run do
  let some (.ctorInfo constructor) := env.find? value.getAppFn.constName | return #[]
  unless isStructure env constructor.induct do return #[]
  let fields := (getStructureFields env constructor.induct).zip (value.getAppArgs.drop constructor.numParams)
  return fields.flatMap fun (field, value) =>
    if (isSubobjectField? env constructor.induct field).isSome then operationsOf env value
    else (getProjFnForField? env constructor.induct field).toArray.map (·, value.getLambdaBody)

/-- An instance says that a type, or a class, brings another class; and what its operations mean on that type. -/
def describeInstance (env : Environment) (info : ConstantInfo) : StateM Signatures (Array Fact) := do
  let conclusion := info.type.getForallBody
  let rec lastAssumed? : Expr → Option Name
    | .forallE _ domain body kind => lastAssumed? body <|> guard kind.isInstImplicit *> domain.getAppFn.constName?
    | _ => none
  let type? := conclusion.getAppArgs.findSome? fun argument =>
    argument.getAppFn.constName?.filter (!isInstanceReducibleCore env ·)
  let (some subject, some brought) := (type? <|> lastAssumed? info.type, conclusion.getAppFn.constName?) | return #[]
  let meaning (feature : UInt64) (bodies : Array Expr) (classes : Array Name) : StateM Signatures Fact :=
    return { Fact.of info.name false (← describeMeaning env bodies classes) with key := keyOf feature }
  let operations := if type?.isNone then #[] else (info.value?.map (operationsOf env ·.getLambdaBody)).getD #[]
  let defined ← operations.filter (fun (field, _) => (env.findConstVal? field).any (!looksLikeProp env ·.type))
    |>.mapM fun (field, body) => meaning (mixHash field.hash subject.hash) #[body] #[]
  return defined.push (← meaning subject.hash #[] (ancestors env brought #[brought]))

end Mallet.Premise
