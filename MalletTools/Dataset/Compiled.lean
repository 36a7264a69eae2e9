module
public import Mallet.Premise.Printed
import Mallet.Premise.Fact
import Mallet.Limits

/-! What a dataset takes from finished declarations: opening states and the premises of proof terms. -/

public section
namespace Mallet.Dataset
open Lean Meta Premise

structure Opening where
  name : String
  /-- One for each printing that was asked for. -/
  states : Array String
  premises : Array String
  deriving ToJson

def openingsOf (printings : Array Printing) (names : Array Name) : MetaM (Array Opening) := do
  let env ← getEnv
  names.filterMapM fun name => quietly? <| withCurrHeartbeats do
    let .thmInfo info ← getConstInfo name | failure
    return { name := name.toString, states := ← printings.mapM (printOpening · info.type)
             premises := (citedTheorems env info.value).map (·.toString) }

end Mallet.Dataset
