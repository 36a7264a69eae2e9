module
public import Mallet.Rules.Mathematics.Preparation
import Lean.Meta.SynthInstance
import Mallet.Rules.Terms

/-! Instantiates an equation or an inequality so that it speaks of a goal's own terms. -/

namespace Mallet.Rules
open Lean Meta

/-- Tuned: the most matches that are looked at for one fact. -/
def maxMatches : Nat := 24

/-- Runs `found` after each way to match `patterns` with `atoms`. A pattern may also be left out, but for
the first if it `isNeeded`. -/
public partial def forMatches {α : Type} (atoms : Array Expr) (found : MetaM (Option α)) (isNeeded : Bool) :
    List Expr → StateRefT (Array α) MetaM Unit
  | [] => do (← found).forM fun result => modify (·.push result)
  | pattern :: patterns => do
    let pattern ← instantiateMVars pattern
    let isAlike (atom : Expr) := atom.getAppNumArgs == pattern.getAppNumArgs &&
      (atom.getAppFn == pattern.getAppFn || atom.isAppOf pattern.getAppFn.constName)
    for atom in if pattern.hasExprMVar || isNeeded then atoms.filter isAlike else #[] do
      if (← get).size ≥ maxMatches then return
      let saved ← getMCtx
      if ← unifies .instances pattern atom then forMatches atoms found false patterns
      setMCtx saved
    unless isNeeded do forMatches atoms found false patterns

/-- The instances of `fact` at `atoms`, each with the number of atoms that it would bring. The fewest come first. The
first use of the function `anchor?` in `fact` must be one of `atoms`. Two variables get the same value only if they
must. One that no atom decides gets the `point?` of its type. -/
public def instancesAt (fact : MetaM Expr) (atoms : Array Expr) (anchor? : Option Name := none)
    (point? : Expr → MetaM (Option Expr) := fun _ => pure none) : MetaM (Array (Conditional × Nat)) :=
  withNewMCtxDepth do
    let fact ← fact
    let type ← instantiateMVars (← inferType fact)
    let opened ← if fact.isFVar && (comparison? type).isNone then whnfD type else pure type
    let (holes, kinds, conclusion) ← forallMetaTelescope opened
    let some comparisons := (conjunctsOf conclusion).mapM comparison? | return #[]
    if holes.isEmpty then return #[]
    let sides := comparisons.toArray.flatMap fun { left, right, .. } => #[left, right]
    let atomsIn : MetaM (Array Expr) := do
      return (← subtermsOf (← sides.mapM (instantiateMVars ·))).filter fun term => term.isApp && isAtom term
    let found : MetaM (Option (Conditional × Nat)) := withoutModifyingMCtx <| Option.join <$> quietly? do
      let mut conditions := #[]
      for hole in holes, kind in kinds do
        if ← hole.mvarId!.isAssigned then continue
        let type ← instantiateMVars (← inferType hole)
        if type.hasExprMVar then return none
        if kind.isInstImplicit then hole.mvarId!.assign (← synthInstance type)
        else if ← isProp type then conditions := conditions.push hole
        else if let some point ← point? type then hole.mvarId!.assign point
        else return none
      let proof ← instantiateMVars (← mkLambdaFVars conditions (mkAppN fact holes) (binderInfoForMVars := .default))
      let brought ← (← atomsIn).filterM fun atom => notM <| atoms.anyM fun known =>
        pure (known.getAppFn == atom.getAppFn) <&&> unifies .instances known atom
      return guard (!proof.hasMVar) *> some ({ proof, conditions := conditions.size }, brought.size)
    let (anchors, others) := (← atomsIn).partition fun pattern => anchor?.any pattern.isAppOf
    let (_, all) ← (forMatches atoms found (!anchors.isEmpty) (anchors ++ others).toList).run #[]
    let isVaried (proof : Expr) :=
      let values := (proof.getLambdaBody.getAppArgs.zip kinds).toList.filter (·.2.isExplicit)
      (values.map (·.1)).eraseDups.length == values.length
    let all := if all.any (isVaried ·.1.proof) then all.filter (isVaried ·.1.proof) else all
    return ((all.toList.eraseDupsBy (·.1.proof == ·.1.proof)).mergeSort (·.2 ≤ ·.2)).toArray

end Mallet.Rules
