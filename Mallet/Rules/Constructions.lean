module
public import Mallet.Search.Rule
import Lean.Meta.Instances
import Lean.Meta.SynthInstance
import Lean.Util.FoldConsts
import Mallet.Compat.Declared
import Mallet.Premise.Fact
import Mallet.Unfinished

/-! Terms that the goal does not mention: a lemma or a definition, applied to what is at hand. -/

namespace Mallet.Rules
open Lean Meta Search

/-- Tuned: the most ways to fill one argument, and the most results from one lemma or definition. -/
public def maxChoices : Nat := 4
public def maxPerLemma : Nat := 4

/-- Each way to assign `holes` in turn, as `term` then reads. `choices` offers values for a hole of a type. -/
public partial def fill (term : Expr) (choices : Expr → MetaM (Array Expr)) : List Expr → MetaM (Array Expr)
  | [] => do
    let term ← instantiateMVars term
    return if term.hasMVar then #[] else #[term]
  | hole :: holes => do
    if ← hole.mvarId!.isAssigned then return ← fill term choices holes
    let mut (found, used) := (#[], 0)
    for value in ← choices (← instantiateMVars (← inferType hole)) do
      if used ≥ maxChoices || found.size ≥ maxPerLemma then break
      let saved ← getMCtx
      if ← unifies .instances hole value then (found, used) := (found ++ (← fill term choices holes), used + 1)
      setMCtx saved
    return found

public structure Makers where
  /-- Each with the head of the type that it makes. -/
  all : Array (Name × Name)
  deriving TypeName

/-- Tuned: how many premises are looked through for definitions, and how many are tried for one type. -/
def premisesSeen : Nat := 96
def maxMakers : Nat := 10

/-- The definitions that the premises speak of, the likeliest first, and then those of the open file. -/
public def makers (context : GoalContext) : MetaM Makers := context.cached `makers do
  let env ← getEnv
  let spoken ← (← context.premises premisesSeen).flatMapM fun name => return (← getConstVal name).type.getUsedConstants
  let declared ← Compat.declaredHere env
  let own := if context.hints.only then #[] else (declared.filter (·.kind == .defn)).reverse
  let names := (context.hints.definitions ++ spoken ++ own.map (·.name)).foldl (init := (#[], ({} : NameSet)))
    fun (names, seen) name => if seen.contains name then (names, seen) else (names.push name, seen.insert name)
  return .mk <| names.1.filterMap fun name => do
    let info ← env.findAsync? name
    guard (info.kind == .defn && !isInstanceCore env name && !Premise.isAuxiliary env name)
    return (name, ← info.toConstantVal.type.getForallBody.getAppFn.constName?)

/-- `maker` at locals, in each way that gives a value of `type`. -/
def madeBy (maker : Name) (type : Expr) : MetaM (Array Expr) := withoutModifyingMCtx do
  let function ← freshConstant maker
  let (holes, kinds, made) ← forallMetaTelescope (← inferType function)
  unless ← unifies .default made type do return #[]
  let (instances, others) := (holes.zip kinds).toList.partition (·.2.isInstImplicit)
  let atHand := (← locals).reverse.map (·.toExpr)
  let choices (type : Expr) : MetaM (Array Expr) := do
    if (← isClass? type).isSome then Option.toArray <$> quietly? (synthInstance type)
    else if type.getAppFn.isMVar || (← isTypeFormerType type) then return #[] else return atHand
  -- A later argument determines those that its type depends on.
  fill (mkAppN function holes) choices ((others.map (·.1)).reverse ++ instances.map (·.1))

/-- Values of `type` that one constructor or definition builds from the locals, such as the inverse of an isomorphism.
Lean's basic types are left out, as too many functions return them. -/
public def constructions (context : GoalContext) (type : Expr) : MetaM (Array Expr) := do
  let some shown := type.getAppFn.constName? | return #[]
  if Premise.isBuiltIn (← getEnv) shown || (← isClass? type).isSome then return #[]
  let head := (← whnfD type).getAppFn.constName
  let constructors := ((← isInductive? head).map (·.ctors.toArray)).getD #[]
  let definitions := (← makers context).all.filterMap fun (name, made) => guard (made == shown || made == head) *> name
  (definitions.take maxMakers ++ constructors.take maxMakers).flatMapM (madeBy · type)

end Mallet.Rules
