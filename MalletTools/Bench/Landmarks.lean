module
public import Mallet.Search.State
public import MalletTools.Dataset.Source

/-! The goals of a person's proof: those before each tactic and each rewrite, and the claims of its terms. -/

namespace Mallet.Bench
open Lean Elab Meta Dataset Search

/-- A lemma or a hypothesis that is only named is no goal. -/
def claimOf? (term : Expr) : MetaM (Option Fingerprint) := do
  let term ← instantiateMVars term
  unless ← pure (term.isApp || term.isLambda) <&&> isProof term do return none
  let claim ← Core.betaReduce (← inferType term)
  if term.isApp && claim.isForall then return none
  Fingerprint.of (← mkFreshExprMVar claim).mvarId!

def landmarkAt? (context : ContextInfo) : Info → IO (Option Landmark)
  | .ofTacticInfo { goalsBefore := before@(goal :: _), goalsAfter, mctxBefore, .. } => do
    let found? ← { context with mctx := mctxBefore }.runMetaM {} (quietly? (Fingerprint.of goal))
    return found?.map ({ toFingerprint := ·, goesOn := goalsAfter.length ≥ before.length })
  | .ofTermInfo { expr, lctx, .. } =>
    return (← context.runMetaM lctx (quietly? (claimOf? expr))).join.map ({ toFingerprint := ·, goesOn := false })
  | _ => pure none

partial def landmarksIn (context? : Option ContextInfo) : InfoTree → IO (Array Landmark)
  | .hole _ => pure #[]
  | .context inner tree => landmarksIn (inner.mergeIntoOuter? context?) tree
  | .node info children => do
    let inner ← children.toArray.flatMapM (landmarksIn (info.updateContext? context?))
    let some own ← context?.bindM (landmarkAt? · info) | return inner
    let (same, others) := inner.partition (·.toFingerprint == own.toFingerprint)
    return #[{ own with goesOn := own.goesOn || same.any (·.goesOn) || !others.isEmpty }] ++ others

/-- In the order of the proof. -/
public def landmarksOf (elaborated : Elaborated) : IO (Array Landmark) :=
  elaborated.trees.toArray.flatMapM (landmarksIn none)

end Mallet.Bench
