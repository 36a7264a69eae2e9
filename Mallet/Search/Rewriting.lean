module
public import Mallet.Search.Basic
import Lean.Meta.KAbstract
import Mallet.Script.Print
import Mallet.Search.Openings
import Mallet.Unfinished

/-! Rewriting with premises, in the direction that `simp` would not take as well. -/

namespace Mallet.Search
open Lean Meta

/-- The directions in which `name` can rewrite somewhere in `target`, as prefixes for `rw`. -/
def directions (name : Name) (target : Expr) : MetaM (List String) := do
  ["", "← "].filterM fun direction => withoutModifyingState do
    let (_, _, conclusion) ← forallMetaTelescope (← inferType (← freshConstant name))
    let some (left, right) := (conclusion.eq?.map (·.2)) <|> conclusion.iff? | return false
    let pattern := if direction.isEmpty then left else right
    if pattern.getAppFn.isMVar then return false
    return (← withHeartbeats? 200000 (withTransparency .instances (kabstract target pattern))).any (·.hasLooseBVars)

/-- Rewrites with each premise in turn. `next` gets the new goal and any side conditions. -/
public def rewriteThen (count : Nat) (next : Strategy) : Strategy := introducing fun context goal => do
  let target ← instantiateMVars (← goal.getType)
  (← citeAll (← context.premises count)).findSomeM? fun { name, text } => do
    (← directions name target).findSomeM? fun direction =>
      after { head := s!"rw [{direction}{text}]" } (fun context subgoal => do
        if ← isProp (← subgoal.getType) then next context subgoal else return none) context goal

end Mallet.Search
