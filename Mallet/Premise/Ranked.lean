module
public import Lean.Meta.Basic
import Lean.LibrarySuggestions.Basic
import Mallet.Engine.Client
import Mallet.Premise.Definitions
import Mallet.Premise.Imports
import Mallet.Premise.Local
import Mallet.Premise.Text
import Mallet.Premise.Options

/-! Asks the engine for premises, and tells it which ones a proof needed. -/

namespace Mallet.Premise
open Lean Meta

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
  definitions : Array Name
  progress : Progress
  /-- What to tell the user, if the engine uses another model. -/
  warning? : Option String

structure Reply where
  names : Array String
  scores : Array Float
  definitions : Array String
  progress : Progress
  modelError : Option String
  deriving FromJson

def Reply.warning? (reply : Reply) : Option String :=
  reply.modelError.map (s!"Mallet is using its shipped ranker. {·}")

/-- What the engine is believed to hold for one model. -/
structure Uploaded where
  /-- The digests of libraries and local facts. -/
  digests : Std.HashSet Nat := {}
  /-- Set for a model that reads text. -/
  printing? : Option Printing := none

initialize uploaded : IO.Ref (Std.HashMap String Uploaded) ← IO.mkRef {}

/-- Printed signatures, by digest. Printing is slow, so a call that runs out of time leaves its work to the next. -/
initialize printed : IO.Ref (Std.HashMap (Nat × Printing) String) ← IO.mkRef {}

/-- Tuned: how many entries a table may hold beside those of the latest call. Each edit of a declaration leaves one. -/
def maxStale : Nat := 2048
/-- Typing a model's name makes a new one at each key. -/
def maxModels : Nat := 8

/-- Cuts a table that has grown too large down to the `current` digests. What is needed again is sent anew. -/
def forgetStale (model : String) (current : Std.HashSet Nat) : BaseIO Unit := do
  let isLarge (size : Nat) := size > current.size + maxStale
  printed.modify fun all => if isLarge all.size then all.filter fun (digest, _) _ => current.contains digest else all
  uploaded.modify fun all =>
    let all := if all.size > maxModels then all.filter fun name _ => name == model else all
    all.modify model fun known =>
      if isLarge known.digests.size then { known with digests := known.digests.filter current.contains } else known

/-- Modules may be rebuilt between two Lean processes, so each process names its library anew. -/
initialize processNonce : UInt64 ← return hash (← IO.monoNanosNow, ← IO.Process.getPID)

public def goalFeatures (goal : MVarId) : MetaM (Array Nat) := goal.withContext do
  let locals := (← getLCtx).foldl (init := #[]) fun all decl =>
    if decl.isImplementationDetail then all else all.push decl
  let closed := locals.foldr (init := ← goal.getType) fun decl body =>
    let info := if decl.binderInfo.isInstImplicit then .instImplicit else .default
    .forallE decl.userName decl.type (body.abstract #[decl.toExpr]) info
  return ((describeStatement (← getEnv) (← instantiateMVars closed)).run' .empty).run.features

/-- Those that premises may come from. -/
public def importedModules : MetaM (Array Name) := do
  let env ← getEnv
  return ((← ownImports env).modules env).filter (!LibrarySuggestions.isDeniedModule env ·)

def describeLibrary (goal : MVarId) : MetaM Json := do
  let here ← IO.currentDir
  let searchPath := (← searchPathRef.get).map (here / · |>.toString)
  -- With its artifact cache on, Lake has Lean import modules straight from there.
  let artifacts? := ((← getEnv).header.regions.filterMap (·.filePath.parent)).find? (·.fileName == some "artifacts")
  return json% { lean: $((← IO.appPath).toString), searchPath: $searchPath, modules: $(← importedModules),
    artifacts: $(artifacts?.map (here / · |>.toString)),
    focus: $(shownConstants (← getEnv) (← goalExprs goal)) }

def describePlace : MetaM Json := do
  let line := ((← getFileMap).toPosition ((← getRef).getPos?.getD 0)).line
  return json% { file: $(((← IO.currentDir) / (← getFileName)).toString), module: $(← getMainModule), line: $line }

def signatureOf (printing : Printing) (fact : LocalFact) : MetaM (Nat × String) := do
  if let some known := (← printed.get)[(fact.digest, printing)]? then return (fact.digest, known)
  -- A theorem's docstring is attached after its proof.
  let signature := (← quietly? (printSignature printing fact.name fact.isFinished)).getD fact.name.toString
  printed.modify (·.insert (fact.digest, printing) signature)
  return (fact.digest, signature)

/-- The `count` best theorems for `goal`, and so many `definitions`. An unfinished index is given `patience`
milliseconds. -/
public def rank (goal : MVarId) (count definitions patience : Nat) : MetaM Ranking := do
  let library := keyOf (mixHash processNonce (← ownImports (← getEnv)).digest)
  let ({ name := model, mayDownload, refusal? }, locals, features) := (← chosenModel, ← localFacts, ← goalFeatures goal)
  let server ← Engine.chosenServer
  let place ← if ← isLearning then describePlace else pure .null
  let ask (known : Uploaded) : MetaM Engine.Response := do
    let new := locals.filter (!known.digests.contains ·.digest)
    let facts := new.mapM (m := StateM Signatures) fun fact => return (fact.digest, ← fact.describe)
    let signatures ← known.printing?.toArray.flatMapM fun printing =>
      (new.filter (·.isTheorem)).mapM (signatureOf printing)
    let description ← if known.digests.contains library then pure .null else describeLibrary goal
    Engine.call "select" <| json% {
      goal: $features, state: $(← known.printing?.mapM (printState · goal)), place: $place, server: $server,
      model: $model, mayDownload: $mayDownload, count: $count, definitions: $definitions, patience: $patience,
      library: $library, description: $description,
      locals: $(locals.map (·.digest)), facts: $((facts.run' .empty).run), signatures: $signatures }
  let current := Std.HashSet.ofArray ((locals.map (·.digest)).push library)
  forgetStale model current
  let mut known := (← uploaded.get).getD model {}
  let mut response ← ask known
  -- The engine is new or has forgotten this library. Its second 409 may ask for text.
  for _ in [:2] do
    unless response.status == 409 do break
    known := { printing? := (response.body.getObjValAs? Printing "printing").toOption }
    response ← ask known
  let reply ← response.read Reply
  uploaded.modify (·.insert model { known with digests := known.digests.insertMany current })
  let warnings := [← Engine.serverRefusal?, refusal?, reply.warning?].reduceOption
  let warning? := if warnings.isEmpty then none else some ("\n".intercalate warnings)
  return { reply with names := reply.names.map (·.toName), definitions := reply.definitions.map (·.toName), warning? }

/-- Stores that `premises` proved `goal`, so that they count for the goals that are like it. -/
public def learn (goal : MVarId) (premises : Array Name) : MetaM Unit := do
  if premises.isEmpty || !(← isLearning) then return
  let body := json% {
    goal: $(← goalFeatures goal), premises: $(premises.map (·.toString)), keys: $(premises.map (keyOf ·.hash)),
    place: $(← describePlace), imports: $(← importedModules) }
  discard <| (← Engine.call "learn" body).read Json

end Mallet.Premise
