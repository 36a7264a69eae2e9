module
public import Lean.CoreM
import Mallet.Engine.Server
import Mallet.Limits

/-! Which selector the engine is asked for. -/

public section
namespace Mallet.Premise
open Lean

register_option mallet.model : String := {
  defValue := ""
  descr := "Mallet's premise selector: a model's path or name. If empty, MALLET_MODEL or else the shipped ranker." }

/-- LeanHammer's option for its server. It sets `mallet.model`, and is stored too, so that a warning can name it. -/
def leanHammerServer : Name := `premiseSelection.apiBaseUrl

structure ModelChoice where
  /-- Empty for the shipped ranker. -/
  name : String
  /-- A model on disk may name an encoder that is not. -/
  mayDownload : Bool
  /-- Why the model that the file asks for is not used. -/
  refusal? : Option String := none

/-- The engine has a working folder of its own. -/
private def absolute (model : String) : IO String := do
  if model.isEmpty || !(← System.FilePath.pathExists model) then return model
  return (← IO.FS.realPath model).toString

def chosenModel : CoreM ModelChoice := do
  let option := mallet.model.get (← getOptions)
  let own : ModelChoice := { name := ← absolute ((← Engine.setting? "MALLET_MODEL").getD ""), mayDownload := true }
  if option.isEmpty then return own
  let name ← absolute option
  if name == own.name || (← Engine.isAllowed "MALLET_MODEL" option) then return { own with name }
  -- The engine refuses to download for such a choice.
  if !(name.startsWith "http://" || name.startsWith "https://") || Engine.isLoopback name then
    return { name, mayDownload := false }
  let written := if (← getOptions).get? leanHammerServer == some option then leanHammerServer else `mallet.model
  return { own with refusal? := s!"Mallet ignores `{written}`: a file alone may name only a server on this machine. \
    To send your goals there, set MALLET_MODEL={option} in your environment." }

def isLearning : CoreM Bool := return (← IO.getEnv "MALLET_LEARN") != some "0" && !(← isDeterministic)

end Mallet.Premise
