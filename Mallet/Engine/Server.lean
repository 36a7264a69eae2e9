module
public import Lean.CoreM
public import Lean.Data.Json

/-! Where goals may be sent. A file can come from anyone, so only the environment counts as the user's own setting. -/

namespace Mallet.Engine
open Lean

public register_option mallet.server : String := {
  defValue := ""
  descr := "The address of a `mallet serve` that selects premises and runs provers. If empty, MALLET_SERVER. \
    One on another machine must be MALLET_SERVER, or be listed in MALLET_ALLOW." }

public def setting? (name : String) : BaseIO (Option String) := return (← IO.getEnv name).filter (!·.isEmpty)

def isNumeral (text : String) : Bool := !text.isEmpty && text.all Char.isDigit

/-- Whether `url` names this machine. Strict, so that the engine cannot read another host in the same text. -/
public def isLoopback (url : String) : Bool :=
  let authority := match url.splitOn "://" with
    | ["http", rest] | ["https", rest] => (rest.takeWhile fun c : Char => !['/', '?', '#'].contains c).toString
    | _ => ""
  let parts := ((authority.splitOn "@").getLastD "").splitOn ":"
  let host := ":".intercalate (if parts.length > 1 && isNumeral (parts.getLastD "") then parts.dropLast else parts)
  match host.splitOn "." with
  | ["localhost"] | ["[::1]"] => true
  | "127" :: rest => rest.length == 3 && rest.all isNumeral
  | _ => false

def isSame (one other : String) : Bool := one.dropEndWhile '/' == other.dropEndWhile '/'

def isSetIn (setting value : String) : BaseIO Bool := return (← setting? setting).any (isSame value)

/-- Whether the user named this address or model themselves, in `setting` or in MALLET_ALLOW. -/
public def isAllowed (setting value : String) : BaseIO Bool := do
  let listed := ((← setting? "MALLET_ALLOW").getD "").splitOn " " |>.filter (!·.isEmpty)
  return (← isSetIn setting value) || listed.any (isSame value)

/-- A warning, if the file names a server that it may not use. -/
public def serverRefusal? : CoreM (Option String) := do
  let url := mallet.server.get (← getOptions)
  if url.isEmpty || isLoopback url || (← isAllowed "MALLET_SERVER" url) then return none
  return s!"Mallet ignores `mallet.server`: a file alone may name only a server on this machine. \
    To send your goals and your library's facts there, set MALLET_SERVER={url} in your environment."

/-- The team's server that the engine should ask, or null. The token goes to MALLET_SERVER alone. -/
public def chosenServer : CoreM Json := do
  let option := mallet.server.get (← getOptions)
  let url? ← if option.isEmpty || (← serverRefusal?).isSome then setting? "MALLET_SERVER" else pure option
  let some url := url? | return .null
  let token? ← if ← isSetIn "MALLET_SERVER" url then setting? "MALLET_TOKEN" else pure none
  return json% { url: $url, token: $(token?.getD "") }

end Mallet.Engine
