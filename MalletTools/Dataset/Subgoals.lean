module
public import Lean.Meta.Basic
import Lean.LibrarySuggestions.Basic
import Mallet.Limits
import Mallet.Premise.Fact
import Mallet.Premise.Ranked

/-! States from the middle of a proof, read off its term: the claim of a `have`, a case, what a rewrite or a lemma
leaves. So the source is not elaborated again. -/

namespace Mallet.Dataset
open Lean Meta Premise

public structure Subgoal where
  features : Array Nat
  /-- The keys of the theorems in its part of the proof. -/
  premises : Array Nat
  deriving ToJson

structure Part where
  context : LocalContext
  proof : Expr
  /-- Someone wrote its claim out, in a `have`. -/
  isStated : Bool

def maxParts : Nat := 64
def heartbeatsPerProof : Nat := 2_000_000

/-- What is under these was made by `simp` or by a decision procedure, and was never a goal. -/
def isCertificate (env : Environment) (head : Name) : Bool :=
  [``Eq.trans, ``congr, ``congrArg, ``congrFun, ``congrFun', ``of_eq_true, ``propext].contains head ||
    (`Lean).isPrefixOf head || (env.getModuleIdxFor? head).any fun index =>
      LibrarySuggestions.isDeniedModule env env.header.modules[index.toNat]!.module

partial def gatherParts (proof : Expr) (isStated := false) : StateRefT (Array Part) MetaM Unit := do
  if (← get).size ≥ maxParts then return
  match proof with
  | .mdata _ inner => gatherParts inner isStated
  | .lam .. => lambdaTelescope proof fun _ body => gatherParts body isStated
  | .letE name type value body _ =>
    unless ← isProp type do return ← withLetDecl name type value fun known => gatherParts (body.instantiate1 known)
    gatherParts value (isStated := true)
    withLocalDeclD name type fun known => gatherParts (body.instantiate1 known)
  | .app .. =>
    let (context, head) := (← getLCtx, proof.getAppFn.constName)
    modify (·.push { context, proof, isStated })
    if isCertificate (← getEnv) head then return
    if proof.getAppFn.isLambda then gatherParts proof.getAppFn
    for argument in proof.getAppArgs.drop (if head == ``Eq.mpr || head == ``Eq.mp then 3 else 0) do
      if !argument.isFVar && (← isProof argument) then gatherParts argument
  | _ => pure ()

/-- Up to `count` states of a theorem's proof, each with other premises than the rest and than the whole. -/
public def subgoalsOf (name : Name) (count : Nat) : MetaM (Array Subgoal) := do
  let env ← getEnv
  let some (.thmInfo info) := env.find? name | return #[]
  let chosen? ← withHeartbeats? heartbeatsPerProof do
    let (_, parts) ← (gatherParts info.value).run #[]
    let (stated, others) := (parts.qsort (·.proof.hash < ·.proof.hash)).partition (·.isStated)
    let mut (chosen, seen) := (#[], #[#[], citedTheorems env info.value])
    for { context, proof, .. } in stated ++ others do
      if chosen.size == count then break
      let cited := citedTheorems env proof
      if seen.contains cited then continue
      let features ← withLCtx context #[] do
        goalFeatures (← mkFreshExprMVar (← Core.betaReduce (← inferType proof))).mvarId!
      (chosen, seen) := (chosen.push { features, premises := cited.map (keyOf ·.hash) }, seen.push cited)
    return chosen
  return chosen?.getD #[]

end Mallet.Dataset
