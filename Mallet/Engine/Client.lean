module
public import Mallet.Engine.Http
import Lean.Util.Path

/-! Finds the user's engine, starts it if there is none, and calls it. -/

namespace Mallet.Engine
open Lean System

/-- Must equal `PROTOCOL` in `src/mallet/engine/address.py`. Each version has an engine of its own. -/
def protocol : Nat := 1

/-- Must equal `__version__` in `src/mallet/__init__.py`. -/
public def version : String := "0.1.0"

public register_option mallet.server : String := {
  defValue := ""
  descr := "The address of a `mallet serve` that selects premises and runs provers. If empty, MALLET_SERVER." }

def setting? (name : String) : BaseIO (Option String) := return (← IO.getEnv name).filter (!·.isEmpty)

/-- The team's server that the engine should ask, or null. -/
public def chosenServer : CoreM Json := do
  let option := mallet.server.get (← getOptions)
  let some url := (guard (!option.isEmpty) *> some option) <|> (← setting? "MALLET_SERVER") | return .null
  return json% { url: $url, token: $((← setting? "MALLET_TOKEN").getD "") }

def cacheFolder : IO FilePath := do
  if let some folder ← setting? "MALLET_CACHE" then return folder
  if let some folder ← setting? "XDG_CACHE_HOME" then return folder / "mallet"
  let some home := (← setting? "HOME") <|> (← setting? "USERPROFILE")
    | throw <| .userError "there is no home folder; set MALLET_CACHE"
  return home / ".cache" / "mallet"

structure Address where
  port : Nat
  token : String
  deriving FromJson

/-- The engine installed inside this package comes first, because its version is sure to match. -/
def command : IO String := do
  if let some command ← setting? "MALLET_ENGINE" then return command
  if let some olean ← (← searchPathRef.get).findModuleWithExt "olean" `Mallet then
    -- The file is at `.lake/build/lib/lean/Mallet.olean`.
    let package := (5).repeat (Option.bind · FilePath.parent) (some olean)
    if let some own := package.map (· / ".venv" / "bin" / "mallet") then
      if ← own.pathExists then return own.toString
  return "mallet"

def addressFile (cache : FilePath) : FilePath := cache / "run" / s!"engine-{protocol}.json"

/-- Returns once an engine is listening. -/
def start (cache : FilePath) : CoreM Unit := do
  let cmd ← command
  let launch := IO.Process.output { cmd, args := #["engine", "start"], env := #[("MALLET_CACHE", cache.toString)] }
  let output ← IO.ofExcept (← await (← IO.asTask launch .dedicated))
  if output.exitCode != 0 then throwError "`{cmd} engine start` failed: {output.stderr.trimAscii}"
  unless ← (addressFile cache).pathExists do
    throwError "`{cmd}` is of another version than this package, which is Mallet {version}."

def send (cache : FilePath) (route : String) (body : Json) : CoreM Response := do
  let text ← IO.FS.readFile (addressFile cache)
  let address : Address ← ofExcept (Json.parse text >>= fromJson?)
  let response ← post address.port address.token s!"/v{protocol}/{route}" body
  if response.status == 401 then throwError "the engine's address is out of date"
  return response

/-- Posts `body` to the engine. -/
public def call (route : String) (body : Json) : CoreM Response := do
  let cache ← cacheFolder
  try send cache route body catch _ =>
    start cache
    send cache route body

public def Response.read (α : Type) [FromJson α] (response : Response) : CoreM α := do
  if response.status != 200 then
    let detail := response.body.getObjValD "detail"
    throwError "the engine answered {response.status}: {detail.getStr?.toOption.getD detail.compress}"
  ofExcept (fromJson? response.body)

end Mallet.Engine
