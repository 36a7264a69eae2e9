module
public import Mallet.Engine.Http
public import Mallet.Engine.Server
import Lean.Util.Path
import Std.Sync.Mutex

/-! Finds the user's engine, starts it if there is none, and calls it. -/

namespace Mallet.Engine
open Lean System

/-- Must equal `PROTOCOL` in `src/mallet/service/__init__.py`. -/
def protocol : Nat := 1

/-- Must equal `__version__` in `src/mallet/__init__.py`. Each version has an engine of its own. -/
public def version : String := "0.2.0"

public def cacheFolder : IO FilePath := do
  if let some folder ← setting? "MALLET_CACHE" then return folder
  if let some folder ← setting? "XDG_CACHE_HOME" then return folder / "mallet"
  let some home := (← setting? "HOME") <|> (← setting? "USERPROFILE")
    | throw <| .userError "there is no home folder; set MALLET_CACHE"
  return home / ".cache" / "mallet"

structure Address where
  port : Nat
  token : String
  deriving FromJson

/-- The program that starts an engine. The one inside this package comes first, because its version matches. -/
def command : IO String := do
  if let some command ← setting? "MALLET_ENGINE" then return command
  if let some olean ← (← searchPathRef.get).findModuleWithExt "olean" `Mallet then
    -- The file is at `.lake/build/lib/lean/Mallet.olean`.
    let package := (5).repeat (Option.bind · FilePath.parent) (some olean)
    if let some own := package.map (· / ".venv" / "bin" / "mallet") then
      if ← own.pathExists then return own.toString
  return "mallet"

def addressFile (cache : FilePath) : FilePath := cache / "run" / s!"engine-{version}.json"

def startMillis : Nat := 120_000
/-- An engine that is silent for this long is pinged, and has as long again to answer. -/
def silenceMillis : Nat := 2000
/-- What a request may take beyond the time that it asks for. A server's first answer may take two minutes. -/
def spareMillis : Nat := 180_000
/-- Must be at least `DETERMINISTIC_SLACK` in `src/mallet/provers/outcome.py`. -/
def deterministicSlack : Nat := 20

/-- The running `mallet engine start`. Parallel calls share it, and it finishes even if they are cancelled. -/
initialize launcher : Std.Mutex (Option (Task (Except IO.Error IO.Process.Output))) ← Std.Mutex.new none

/-- Returns once an engine is listening. A frozen engine is replaced. -/
def start (cache : FilePath) : CoreM Unit := do
  let cmd ← command
  let launch := IO.Process.output { cmd, args := #["engine", "start"], env := #[("MALLET_CACHE", cache.toString)] }
  let launching ← (launcher.atomically do
    if let some running ← (← get).filterM (not <$> IO.hasFinished ·) then return running
    let task ← IO.asTask launch .dedicated
    set (some task)
    return task : BaseIO _)
  let some result ← awaitFor? startMillis launching
    | throwError "`{cmd} engine start` did not end within {startMillis / 1000} s."
  let output ← IO.ofExcept result
  if output.exitCode != 0 then throwError "`{cmd} engine start` failed: {output.stderr.trimAscii}"
  unless ← (addressFile cache).pathExists do
    throwError "`{cmd}` is of another version than this package, which is Mallet {version}."

/-- How long the engine may take over a request. -/
def allowedMillis (body : Json) : Nat :=
  let asked (field : String) := (body.getObjValAs? Nat field).toOption
  (asked "patience").getD 0 + (asked "millis").getD 0 * (if (asked "seed").isSome then deterministicSlack else 1) +
    spareMillis

def Address.post (address : Address) (route : String) (body : Json) (onSilence : CoreM Unit) : CoreM Response :=
  Engine.post address.port address.token s!"/v{protocol}/{route}" body { millis := silenceMillis, onSilence }

def send (cache : FilePath) (route : String) (body : Json) : CoreM Response := do
  let text ← IO.FS.readFile (addressFile cache)
  let address : Address ← ofExcept (Json.parse text >>= fromJson?)
  let deadline := (← IO.monoMsNow) + allowedMillis body
  let response ← address.post route body do
    if (← IO.monoMsNow) > deadline then throwError "the engine did not answer in time. Run `mallet engine stop`."
    try discard <| address.post "ping" .null (throwError "no answer") catch _ =>
      -- The launcher is more patient than this, and leaves an engine that is only busy.
      start cache
      if (← IO.FS.readFile (addressFile cache)) != text then throwError "the engine has been replaced"
  if response.status == 401 then throwError "the engine's address is out of date"
  return response

/-- Posts `body` to the engine. If that fails, starts an engine and tries once more. -/
public def call (route : String) (body : Json) : CoreM Response := do
  let cache ← cacheFolder
  try send cache route body catch _ =>
    start cache
    send cache route body

/-- Whether an engine sent this error, so that it is running. -/
public def isAnswer (error : Exception) : Bool := error.toMessageData.hasTag (· == `mallet.answer)

public def Response.read (α : Type) [FromJson α] (response : Response) : CoreM α := do
  if response.status != 200 then
    let detail := response.body.getObjValD "detail"
    let reason := m!"the engine answered {response.status}: {detail.getStr?.toOption.getD detail.compress}"
    throwError (MessageData.tagged `mallet.answer reason)
  ofExcept (fromJson? response.body)

end Mallet.Engine
