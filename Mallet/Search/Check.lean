module
public import Mallet.Search.State
import Lean.Meta.CollectMVars
import Lean.Util.FoldConsts
import Mallet.Premise.Imports

/-! Whether a script is fit to be shown. -/

namespace Mallet.Search
open Lean Meta

/-- `import Mallet` brings lemmas and `simp` rules that the pasted script will be without. -/
def needsMallet (goal : MVarId) (used : NameSet) : MetaM Bool := do
  let env ← getEnv
  let imports ← Premise.ownImports env
  if used.all (imports.sees env) then return false
  -- A goal that is itself about something which only Mallet imports cannot be helped.
  return (← Premise.goalExprs goal).all (·.getUsedConstants.all (imports.sees env))

/-- Runs `act`, and judges the term that it leaves in `goal`, which may still have holes. -/
public def judge (hints : Hints) (frozen : Array MVarId) (goal : MVarId) (act : MetaM (Option Script)) :
    MetaM (Option Proof) := goal.withContext do
  let (before, start) := (← getEnv, ← now)
  let some script ← act | return none
  let term ← instantiateMVars (.mvar goal)
  let used := constantsIn before (← getEnv) term
  let addsSorry ← pure (used.contains ``sorryAx) <&&> return (← Premise.goalExprs goal).all (!·.hasSorry)
  if addsSorry || hints.excluded.any (isCited used) || (← frozen.anyM (·.isAssigned)) || (← needsMallet goal used) then
    return none
  let warns := (← Core.getMessageLog).toList.any (·.severity matches .warning)
  return some { script, term, used, millis := (← now) - start, warns }

/-- Generous, as a script that runs out of time is given up. It has been `known` to take so long. -/
public def replayMillis (known : Nat) : Nat := 3 * known + 2000

/-- Runs `script` from its text, as a whole. -/
public def replay (runner : Runner) (hints : Hints) (frozen : Array MVarId) (goal : MVarId) (millis : Nat)
    (script : Script) : MetaM (Option Proof) :=
  judge hints frozen goal <| attempt? millis do
    let before ← getMCtx
    unless ← runner.closes goal script.render do return none
    -- A tactic may leave a hole that it lists as no goal.
    return guard ((← getMVarsNoDelayed (.mvar goal)).all (before.findDecl? · |>.isSome)) *> some script

/-- `grind` can confuse two instances of a class, which only the kernel sees. So that is asked too, unless it is still
waiting for a proof above. -/
public def withReadyKernel {α : Type} (action : MetaM α) : MetaM α := do
  if ← IO.hasFinished (← getEnv).checked then withKernel action else action

end Mallet.Search
