module
public import Lean.Meta.Basic
import Lean.LibrarySuggestions.Basic
import Mallet.Engine.Client
import Mallet.Extract.Imports
import Mallet.Extract.Local

/-! Asks the engine's ranker for premises. -/

namespace Mallet.Select
open Lean Meta Extract

/-- How much of the imported library the engine has read. -/
public structure Progress where
  indexed : Nat
  total : Nat
  /-- Why some modules could not be read. -/
  error : Option String
  deriving FromJson

public structure Ranking where
  names : Array Name
  scores : Array Float
  progress : Progress

structure Reply where
  names : Array String
  scores : Array Float
  progress : Progress
  deriving FromJson

/-- The digests of the libraries and local facts that the engine is believed to hold. -/
initialize uploaded : IO.Ref (Std.HashSet Nat) ← IO.mkRef {}

/-- Modules may be rebuilt between two Lean processes, so each process names its library anew. -/
initialize processNonce : UInt64 ← return hash (← IO.monoNanosNow, ← IO.Process.getPID)

def goalFeatures (goal : MVarId) : MetaM Statement := goal.withContext do
  let locals := (← getLCtx).foldl (init := #[]) fun all decl =>
    if decl.isImplementationDetail then all else all.push decl
  let closed := locals.foldr (init := ← goal.getType) fun decl body =>
    let info := if decl.binderInfo.isInstImplicit then .instImplicit else .default
    .forallE decl.userName decl.type (body.abstract #[decl.toExpr]) info
  return (describeStatement (← getEnv) (← instantiateMVars closed)).run' .empty

def describeLibrary (imports : Imports) : MetaM Json := do
  let env ← getEnv
  let modules := (imports.modules env).filter (!LibrarySuggestions.isDeniedModule env ·)
  let here ← IO.currentDir
  let searchPath := (← searchPathRef.get).map (here / · |>.toString)
  return json% { lean: $((← IO.appPath).toString), searchPath: $searchPath, modules: $modules }

/-- The `count` best premises for `goal`. An unfinished index is given `patience` milliseconds. -/
public def rank (goal : MVarId) (count : Nat) (patience : Nat := 0) : MetaM Ranking := do
  let imports ← ownImports (← getEnv)
  let library := (mixHash processNonce imports.digest % (1 <<< 52)).toNat
  let locals ← localFacts
  let statement ← goalFeatures goal
  let ask (known : Std.HashSet Nat) : MetaM Engine.Response := do
    let facts := (locals.filter (!known.contains ·.digest)).mapM (m := StateM Signatures) fun fact =>
      return (fact.digest, ← fact.describe)
    let description ← if known.contains library then pure .null else describeLibrary imports
    Engine.call "select" <| json% {
      goal: $(statement.features), count: $count, patience: $patience,
      library: $library, description: $description,
      locals: $(locals.map (·.digest)), facts: $((facts.run' .empty).run) }
  let mut response ← ask (← uploaded.get)
  -- The engine is new, or has forgotten us.
  if response.status == 409 then
    uploaded.set {}
    response ← ask {}
  let reply ← response.read Reply
  uploaded.modify fun known => locals.foldl (·.insert ·.digest) (known.insert library)
  return { reply with names := reply.names.map (·.toName) }

end Mallet.Select
