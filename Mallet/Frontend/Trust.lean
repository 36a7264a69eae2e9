module
public import Mallet.Search.Context
import Lean.Util.CollectAxioms
import Lean.Util.FoldConsts

/-! What a proof rests on beside Lean's own axioms: `sorry`, added axioms and native code. -/

namespace Mallet.Frontend
open Lean Meta Search

public register_option mallet.acceptAxioms : Bool := {
  defValue := false
  descr := "Let `hammer` use the axioms that a project declares. `sorry` and native code stay ruled out." }

/-- `native_decide` and `bv_decide` declare an axiom for each use. -/
def isNative (name : Name) : Bool :=
  [`Lean.ofReduceBool, `Lean.ofReduceNat, `Lean.trustCompiler].contains name || name.components.contains `_native

/-- The declaration that a generated one, such as `foo.eq_1` or `foo._simp_2`, belongs to. -/
public partial def ownerOf (env : Environment) (name : Name) : Name :=
  let isGenerated := (privateToUserName name).isInternalDetail || isReservedName env name
  if !isGenerated || name.getPrefix.isAnonymous then name else
    let owner := ownerOf env name.getPrefix
    ([owner, privateToUserName owner].find? (env.contains ·)).getD name

def axiomsIn (env : Environment) (name : Name) : Array Name :=
  let _ : MonadEnv Id := { getEnv := env, modifyEnv := fun _ => () }
  Id.run (collectAxioms name)

structure Audit where
  /-- Constants that are not looked into. -/
  granted : NameSet
  filled : Array Name

/-- Lean's `collectAxioms` waits for every proof above. This waits only for those that `name` cites. -/
partial def axiomsOf (name : Name) : ReaderT Audit (StateRefT (NameMap NameSet) CoreM) NameSet := do
  if let some known := (← get).find? name then return known
  let (env, { granted, filled }) := ((← getEnv).setExporting false, ← read)
  if granted.contains name then return {}
  if env.isImportedConst name then
    -- A compiled module records the axioms of its public constants, and the imports alone have no proof to wait for.
    let recorded := axiomsIn (env.importEnv?.getD env) name
    -- The record does not know what has been filled since. A `module` cannot look past it.
    if filled.isEmpty || env.header.isModule || !recorded.contains ``sorryAx then return .ofArray recorded
  let some constant := env.findAsync? name | return {}
  let info ← await constant.constInfo
  -- An inductive type and its constructors refer to each other.
  modify (·.insert name {})
  let isFilled := filled.any fun owner => privateToUserName owner == privateToUserName (ownerOf env name)
  let cited := info.getUsedConstantsAsSet.toArray.filter (!isFilled || · != ``sorryAx)
  let found ← cited.foldlM (init := if info.isAxiom then NameSet.empty.insert name else {}) fun all other =>
    return all ++ (← axiomsOf other)
  modify (·.insert name found)
  return found

/-- A lemma that a proof cites, and what makes that less than a proof. -/
public structure Doubt where
  name : Name
  reason : Name

public def Doubt.describe (doubt : Doubt) : MessageData :=
  let name := MessageData.ofConstName doubt.name
  if doubt.reason == ``sorryAx then m!"`{name}`, whose proof is unfinished"
  else if isNative doubt.reason then m!"`{name}`, which trusts native code"
  else if doubt.reason == doubt.name then m!"the axiom `{name}`"
  else m!"`{name}`, which rests on the axiom `{.ofConstName doubt.reason}`"

public def Doubt.isAxiom (doubt : Doubt) : Bool := doubt.reason != ``sorryAx && !isNative doubt.reason

/-- The lemmas of `used` that the user has not accepted. What the goal's statement or a hint rests on is accepted. -/
public def doubtsAbout (hints : Hints) (goal : MVarId) (used : Array Name) : MetaM (Array Doubt) := do
  let env ← getEnv
  let hinted := hints.lemmas ++ hints.definitions ++ hints.mentioned
  let accepted (name : Name) := hinted.contains (ownerOf env name)
  let stated := (← Premise.goalExprs goal).flatMap (·.getUsedConstants)
  let inHints := (hinted.filterMap env.findConstVal?).flatMap (·.type.getUsedConstants)
  -- A statement may cite a theorem, as for an index; that does not vouch for the theorem.
  let data := (stated ++ inHints).filter fun name => name == ``sorryAx || !wasOriginallyTheorem env name
  let acceptsAxioms := mallet.acceptAxioms.get (← getOptions)
  let isSound (name : Name) := [``propext, ``Classical.choice, ``Quot.sound].contains name ||
    acceptsAxioms && name != ``sorryAx && !isNative name
  let granted := NameSet.ofArray (data.filter (· != ``sorryAx) ++ hinted)
  let suspects := used.filter fun name => !accepted name && !stated.contains name
  let found ← (suspects.mapM fun name => return (name, (← axiomsOf name).toArray.filter (!isSound ·))).run
    { granted, filled := hints.filled } |>.run' {}
  if found.all (·.2.isEmpty) then return #[]
  let given ← ((data ++ hinted).mapM axiomsOf).run { granted := {}, filled := #[] } |>.run' {}
  let doubts := found.filterMap fun (name, reasons) =>
    (reasons.find? fun reason => reason == ``sorryAx || !given.any (·.contains reason)).map (⟨ownerOf env name, ·⟩)
  return (doubts.toList.eraseDupsBy fun (one other : Doubt) => one.name == other.name).toArray

end Mallet.Frontend
