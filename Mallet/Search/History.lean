module
public import Lean.Data.PersistentArray
public import Lean.Data.PersistentHashMap
public import Mallet.Search.Lanes
public import Mallet.Search.Traits

/-! What has been tried in a search, as traits. Work is counted in heartbeats, so that load changes no decision. -/

public section
namespace Mallet.Search
open Lean

/-- Of one kind of item, at all goals. -/
structure Record where
  runs : Nat := 0
  closed : Nat := 0
  opened : Nat := 0
  ranOut : Nat := 0
  millis : Float := 0
  deriving Inhabited

structure Past where
  /-- The goal that it first came from. -/
  parent? : Option Nat := none
  /-- The hash of its target. -/
  target : UInt64 := 0
  /-- Here, and at the goals that first came from here. -/
  workBelow : Float := 0
  closedBelow : Nat := 0
  steps : Nat := 0
  /-- By the signature of each item that ran: whether it came to something. -/
  tried : PersistentHashMap UInt64 Bool := {}
  /-- The id of the rule of each move that did not close it, with their number. -/
  failures : List (String × Nat) := []
  /-- The ids of the rules that ran out of their budget. -/
  ranOut : List String := []
  /-- How sure the selector was of its premises. Empty until a rule has taken them. -/
  confidence : Traits := []
  /-- The work below at which its promise is next judged. -/
  nextReview : Float := 0
  deriving Inhabited

structure History where
  goals : PersistentArray Past := {}
  records : PersistentHashMap String Record := {}
  moves : Record := {}
  workByLane : Lanes Float := .of fun _ => 0
  /-- Most steps change little, so an item tends to do at one goal what it did at another. These are the runs by their
  signature; by that and the goal's target; and by the target alone. -/
  alike : PersistentHashMap UInt64 Record := {}

/-- One run of an item. -/
structure Event where
  node : Nat
  id : String
  key : String
  signature : UInt64
  asks : Bool
  lane : Lane
  closed : Bool
  opened : Bool
  ranOut : Bool
  millis : Float
  confidence : Traits

private def Record.add (record : Record) (event : Event) : Record :=
  { runs := record.runs + 1, closed := record.closed + event.closed.toNat, opened := record.opened + event.opened.toNat
    ranOut := record.ranOut + event.ranOut.toNat, millis := record.millis + event.millis }

/-- `node`, the goal that it first came from, and so on to the root. -/
partial def History.way (history : History) (node : Nat) : List Nat :=
  node :: (history.goals[node]!.parent?.map history.way).getD []

def History.note (history : History) (event : Event) : History :=
  let failed := !event.asks && !event.closed && !event.opened
  let goals := history.goals.modify event.node fun past => { past with
    steps := past.steps + (event.opened && !event.asks).toNat
    tried := past.tried.insert event.signature (event.closed || event.opened)
    ranOut := if event.ranOut then past.ranOut.insert event.id else past.ranOut
    confidence := if event.confidence.isEmpty then past.confidence else event.confidence
    failures := if !failed then past.failures
      else (event.id, (past.failures.lookup event.id).getD 0 + 1) :: past.failures.filter (·.1 != event.id) }
  let charged (past : Past) : Past :=
    { past with workBelow := past.workBelow + event.millis, closedBelow := past.closedBelow + event.closed.toNat }
  let target := goals[event.node]!.target
  { goals := (history.way event.node).foldl (·.modify · charged) goals
    alike := [event.signature, mixHash event.signature target, target].foldl (init := history.alike) fun all key =>
      all.insert key ((all.findD key {}).add event)
    records := history.records.insert event.key ((history.records.findD event.key {}).add event)
    workByLane := .of fun lane => history.workByLane.get lane + if lane == event.lane then event.millis else 0
    moves := if event.asks then history.moves else history.moves.add event }

/-- Training searches are short, so the model is not asked about more work than this. -/
private def mostWork : Float := 6000

private def work (name : String) (millis unit : Float) : Traits :=
  if millis == 0 then [] else [(name, (1 + min millis mostWork / unit).log / 2)]

private def Record.traits (record : Record) (place : String) : Traits :=
  amount s!"failed {place}" (min 30 (record.runs - record.closed - record.opened)) ++
    amount s!"closed {place}" (min 30 record.closed) ++ amount s!"opened {place}" (min 30 record.opened) ++
    trait s!"ran out {place}" (record.ranOut > 0)

def History.traitsOfGoal (history : History) (workAt : Nat → Float) (node : Nat) : Traits :=
  let past := history.goals[node]!
  let above := past.parent?.elim [] fun parent =>
    let { workBelow, steps, failures, closedBelow, .. } := history.goals[parent]!
    work "work at parent" (workAt parent) 20 ++ work "work below parent" workBelow 50 ++
      amount "steps at parent" steps ++ amount "failures at parent" (failures.map (·.2)).sum ++
      amount "closed below parent" closedBelow
  let branch := ((history.way node).dropLast.getLast?.map (history.goals[·]!.workBelow)).getD 0
  let sameTarget := history.alike.findD past.target {}
  work "work in the branch" branch 100 ++ work "work on the target" (max 0 (sameTarget.millis - workAt node)) 30 ++
    trait "the target was proved" (sameTarget.closed > 0) ++
    work "work here" (workAt node) 10 ++ work "work below" past.workBelow 20 ++ amount "steps here" past.steps ++
    amount "closed below" past.closedBelow ++ amount "failures" (past.failures.map (·.2)).sum ++
    past.ranOut.flatMap (trait s!"{·} ran out") ++
    past.failures.map (fun (id, _) => (s!"{id} failed", 1.0)) ++ past.confidence ++ above ++
    work "work in all" history.goals[0]!.workBelow 200 ++ amount "closed in all" (min history.moves.closed 30) ++
    work "pace" (history.moves.millis / (history.moves.runs + 1).toFloat) 2

def History.traitsOfItem (history : History) (node : Nat) (id key : String) (signature : UInt64) : Traits :=
  let { runs, closed, opened, ranOut, millis } := history.records.findD key {}
  let above := ((history.way node).drop 1).map (history.goals[·]!.tried.find? signature)
  let past := history.goals[node]!
  (history.alike.findD signature {}).traits "elsewhere" ++
    (history.alike.findD (mixHash signature past.target) {}).traits "at this target" ++
    amount "kin failed here" ((past.failures.lookup id).getD 0) ++
    trait "failed at parent" (above.head? == some (some false)) ++ amount "failed above" (above.count (some false)) ++
    trait "applied above" (above.contains (some true)) ++ amount "its runs" (min runs 200 / 2) ++
    amount "its wins" (min closed 20) ++ share "its rate" closed (runs + 1) ++ share "its yield" opened (runs + 1) ++
    trait "kin ran out here" (past.ranOut.contains id) ++ share "its overruns" ranOut (runs + 1) ++
    work "its pace" (millis / (runs + 1).toFloat) 2

end Mallet.Search
