module
public import Lean.Meta.Basic
public import Mallet.Premise.Fact
import Lean.Meta.Tactic.Simp.Attr
import Mallet.Compat.Declared

/-! The open file's declarations, from the live environment. Nothing here waits for a proof. -/

public section
namespace Mallet.Premise
open Lean Meta

structure LocalFact where
  name : Name
  isTheorem : Bool
  isFinished : Bool
  /-- Changes whenever the description would. -/
  digest : Nat
  describe : StateM Signatures (Option Fact)

/-- The declarations above the cursor, in order. -/
def localFacts : MetaM (Array LocalFact) := do
  let env := (← getEnv).setExporting false
  let simpLemmas ← getSimpTheorems
  (← Compat.declaredHere env).filterMapM fun constant => do
    let name := constant.name
    unless isWorthKnowing env name do return none
    unless ← IO.hasFinished constant.sig do return none
    let type := constant.sig.get.type
    let info? := if ← IO.hasFinished constant.constInfo then some constant.constInfo.get else none
    let value? := info?.bind (·.value? (allowOpaque := true))
    let isTheorem := constant.kind == .thm || (constant.kind == .axiom && looksLikeProp env type)
    let isSimp := simpLemmas.isLemma (.decl name)
    let describe := match isTheorem, info? with
      | true, _ => some <$> describeTheorem env name type value? isSimp
      | false, some info => describeDefinition? env info
      | false, none => pure none
    unless isTheorem || constant.kind matches .defn | .induct do return none
    let digest := keyOf (hash (name, type, value?, isSimp))
    return some { name, isTheorem, isFinished := info?.isSome, digest, describe }

end Mallet.Premise
