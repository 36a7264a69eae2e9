module
public import Lean.Data.Json
public import Mallet.Extract.Features
import Lean.AuxRecursor
import Lean.Linter.Deprecated
import Lean.OriginalConstKind
import Lean.ProjFns
import Lean.ReducibilityAttrs
import Lean.Structure
import Lean.Util.FoldConsts

/-! What the engine is told about one declaration. -/

public section
namespace Mallet.Extract
open Lean

structure Fact where
  name : String
  /-- Hashes of the full name, of its last component, and of its namespace. -/
  key : Nat
  suffix : Nat
  space : Nat
  /-- Otherwise it is a definition, and the features are those of its meaning. -/
  isTheorem : Bool
  isPrivate : Bool
  isSimp : Bool := false
  /-- A field of a structure or class. -/
  isLaw : Bool := false
  /-- Proved by `rfl`. -/
  isTrivial : Bool := false
  hypotheses : Nat
  variables : Nat
  features : Array Nat
  /-- The keys of the theorems that its proof uses. -/
  premises : Array Nat := #[]
  /-- Its lines in the source; zero where unknown. -/
  firstLine : Nat := 0
  lastLine : Nat := 0
  deriving ToJson

/-- Short enough for any JSON reader to hold exactly. -/
private def keyOf (hash : UInt64) : Nat := (hash % (1 <<< 52)).toNat

/-- Whether Lean made this declaration for its own bookkeeping. -/
def isAuxiliary (env : Environment) (name : Name) : Bool :=
  let name' := privateToUserName name
  name'.isInternalDetail || isAuxRecursor env name || isNoConfusion env name ||
    name'.components.getLast?.any fun last =>
      [`sizeOf_spec, `congr_simp, `eq_def, `eq_unfold, `noConfusionType, `ctorIdx, `ctorElimType,
        `induct, `induct_unfolding, `fun_cases, `fun_cases_unfolding, `below, `brecOn].contains last

/-- Whether a declaration is one that a proof could cite, or a definition worth describing. -/
def isWorthKnowing (env : Environment) (name : Name) : Bool :=
  !isAuxiliary env name && !isInstanceReducibleCore env name && !Linter.isDeprecated env name

/-- The theorems in a proof, looking through auxiliary and private lemmas. -/
private partial def citedTheorems (env : Environment) (proof : Expr) : Array Name :=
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

private def Fact.of (name : Name) (isTheorem : Bool) (statement : Statement) : Fact :=
  let userName := privateToUserName name
  { statement with
    name := name.toString, key := keyOf name.hash, isTheorem, isPrivate := isPrivateName name
    suffix := keyOf (userName.updatePrefix .anonymous).hash, space := keyOf userName.getPrefix.hash }

/-- Describes a theorem. `proof?` is `none` for an axiom, and for a proof that is not finished. -/
def describeTheorem (env : Environment) (name : Name) (type : Expr) (proof? : Option Expr)
    (isSimp : Bool) : StateM Signatures Fact := do
  let conclusion := proof?.map (·.getLambdaBody.getAppFn.constName)
  return { Fact.of name true (← describeStatement env type) with
    isSimp, isLaw := env.isProjectionFn name
    isTrivial := conclusion.any [``rfl, ``Eq.refl, ``Iff.rfl, ``Iff.refl].contains
    premises := (proof?.map (citedTheorems env)).getD #[] |>.map (keyOf ·.hash) }

private partial def ancestors (env : Environment) (name : Name) (found : Array Name := #[]) : Array Name :=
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
  return Fact.of info.name false (← describeMeaning env bodies (ancestors env info.name))

end Mallet.Extract
