module
public import Lean.Data.Json
public import Mallet.Limits
import Std.Internal.UV.TCP

/-! One JSON request on one loopback connection. Hanging up tells the engine to stop its work. -/

public section
namespace Mallet.Engine
open Lean Std.Internal Std.Net

structure Response where
  status : Nat
  body : Json

private def settle {α : Type} (promise : IO.Promise (Except IO.Error α)) : CoreM α := do
  let some result ← await promise.result? | throwError "the connection was closed"
  IO.ofExcept result

def parseResponse (bytes : ByteArray) : Except String Response := do
  let some text := String.fromUTF8? bytes | throw "the answer is not UTF-8"
  let head :: body :: _ := text.splitOn "\r\n\r\n" | throw "the answer was cut short"
  let some status := (head.splitOn " ")[1]?.bind (·.toNat?) | throw "the answer is not HTTP"
  return { status, body := ← Json.parse body }

def post (port : Nat) (token route : String) (body : Json) : CoreM Response := do
  let payload := body.compress.toUTF8
  let head := s!"POST {route} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nAuthorization: Bearer {token}\r\n\
    Content-Type: application/json\r\nContent-Length: {payload.size}\r\nConnection: close\r\n\r\n"
  let socket ← UV.TCP.Socket.new
  settle (← socket.connect (.v4 { addr := .ofParts 127 0 0 1, port := port.toUInt16 }))
  try
    settle (← socket.send #[head.toUTF8 ++ payload])
    let mut answer := ByteArray.empty
    while let some chunk ← settle (← socket.recv? 65536) do
      answer := answer ++ chunk
    ofExcept (parseResponse answer)
  finally
    discard (do socket.cancelRecv; socket.shutdown : IO _).toBaseIO

end Mallet.Engine
