module
public import Lean.CoreM
import Mallet.Limits

/-! Which selector the engine is asked for. -/

public section
namespace Mallet.Premise
open Lean

register_option mallet.model : String := {
  defValue := ""
  descr := "Mallet's premise selector: a model's path or name. If empty, MALLET_MODEL or else the shipped ranker." }

/-- Empty for the shipped ranker. The engine has a working folder of its own, so a path is made absolute. -/
def chosenModel : CoreM String := do
  let option := mallet.model.get (← getOptions)
  let setting? ← IO.getEnv "MALLET_MODEL"
  let model := if option.isEmpty then setting?.getD "" else option
  if model.isEmpty || !(← System.FilePath.pathExists model) then return model
  return (← IO.FS.realPath model).toString

def isLearning : CoreM Bool := return (← IO.getEnv "MALLET_LEARN") != some "0" && !(← isDeterministic)

end Mallet.Premise
