module
public import Lean.Data.Json
public import Mallet.Limits
import Std.Internal.UV.TCP
import Std.Internal.UV.Timer

/-! One JSON request on one loopback connection. Hanging up tells the engine to stop its work. -/

public section
namespace Mallet.Engine
open Lean Std.Internal Std.Net

structure Response where
  status : Nat
  body : Json

/-- Gives `none` if `task` is still running after `millis` by the clock, in deterministic mode too. -/
def awaitFor? {α : Type} (millis : Nat) (task : Task α) : CoreM (Option α) := do
  let (timer, first) := (← UV.Timer.mk millis.toUInt64 false, ← IO.Promise.new (α := Option α))
  BaseIO.chainTask task (sync := true) fun value => first.resolve (some value)
  BaseIO.chainTask (← timer.next).result? (sync := true) fun _ => first.resolve none
  try Option.join <$> await first.result? finally timer.stop

/-- A watchdog. `onSilence` runs whenever nothing has happened for `millis`, and throws to give up. -/
structure Watch where
  millis : Nat
  onSilence : CoreM Unit

private partial def Watch.settle {α : Type} (watch : Watch) (promise : IO.Promise (Except IO.Error α)) : CoreM α := do
  match ← awaitFor? watch.millis promise.result? with
  | some (some result) => IO.ofExcept result
  | some none => throwError "the connection was closed"
  | none =>
    watch.onSilence
    watch.settle promise

def parseResponse (bytes : ByteArray) : Except String Response := do
  let some text := String.fromUTF8? bytes | throw "the answer is not UTF-8"
  let head :: body :: _ := text.splitOn "\r\n\r\n" | throw "the answer was cut short"
  let some status := (head.splitOn " ")[1]?.bind (·.toNat?) | throw "the answer is not HTTP"
  return { status, body := ← Json.parse body }

def post (port : Nat) (token route : String) (body : Json) (watch : Watch) : CoreM Response := do
  let payload := body.compress.toUTF8
  let head := s!"POST {route} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nAuthorization: Bearer {token}\r\n\
    Content-Type: application/json\r\nContent-Length: {payload.size}\r\nConnection: close\r\n\r\n"
  let socket ← UV.TCP.Socket.new
  try
    watch.settle (← socket.connect (.v4 { addr := .ofParts 127 0 0 1, port := port.toUInt16 }))
    watch.settle (← socket.send #[head.toUTF8 ++ payload])
    let mut answer := ByteArray.empty
    while let some chunk ← watch.settle (← socket.recv? 65536) do
      answer := answer ++ chunk
    ofExcept (parseResponse answer)
  finally
    discard (do socket.cancelRecv; socket.shutdown : IO _).toBaseIO

end Mallet.Engine
