module
public import Mallet.Script.Minimise
public import Mallet.Search.Basic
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

/-- Runs `close`, judges the proof that it leaves in `goal`, and then undoes it all. -/
public def judge (hints : Hints) (goal : MVarId) (close : MetaM (Option Script)) :
    MetaM (Option Proof) := goal.withContext do
  let (before, start) := (← getEnv, ← now)
  let found? ← withoutModifyingState do
    let some script ← close | return none
    let term ← instantiateMVars (.mvar goal)
    if term.hasSorry then return none
    return some { script, used := constantsIn before (← getEnv) term, millis := (← now) - start : Proof }
  found?.filterM fun proof => do return !hints.excluded.any (isCited proof.used) && !(← needsMallet goal proof.used)

/-- Runs `script` from its text, as a whole. `grind` can confuse two instances of a class, which only the kernel sees.
So that is asked too, unless it is still waiting for a proof above. -/
public def check (context : Context) (goal : MVarId) (millis : Nat) (script : Script) : MetaM (Option Proof) :=
  judge context.hints goal <| attempt? millis do
    let run := context.runner.closes goal script.render
    let closed ← if ← IO.hasFinished (← getEnv).checked then withKernel run else run
    return if closed then some script else none

end Mallet.Search
