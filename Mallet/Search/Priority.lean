module
public import Mallet.Search.History
public import Mallet.Search.Model
public import Mallet.Search.Rule

/-! A work item, what the model expects of it, and what that is worth. -/

public section
namespace Mallet.Search
open Lean

/-- The model's outputs, as chances and milliseconds. The defaults are what a rule starts from that it does not know. -/
structure Estimate where
  closes : Float := 0.1
  opens : Float := 0.5
  leads : Float := 0.3
  millis : Float := 20
  budget : Nat := 600
  deriving Inhabited

structure Item where
  rule : Rule
  /-- Without one, the rule has yet to be asked. -/
  proposal? : Option Proposal := none
  rank : Nat := 0
  /-- How often it has run out of its budget. -/
  round : Nat := 0
  /-- The chance that its last run had, and the time that it took, if that was cut short. -/
  cutShort? : Option (Float × Float) := none
  width : Nat := 0
  /-- It has closed another goal of the same step. -/
  closedSibling : Bool := false
  /-- Those that do not change as the search goes on. -/
  traits : Traits := []
  /-- The same for all items that run the same thing. -/
  signature : UInt64 := 0
  /-- Of a step: what the policy makes of it. -/
  aptness? : Option Float := none
  /-- Multiplies its worth. -/
  favour : Float := 1

def Item.asks (item : Item) : Bool := item.proposal?.isNone && !(item.rule.action matches .close _ | .refute _)

def Item.mayLeaveGoals (item : Item) : Bool := item.rule.leavesGoals && item.proposal?.any (!·.mustClose)

def Item.lane (item : Item) : Lane :=
  if item.mayLeaveGoals || item.asks && item.rule.leavesGoals then .opening else .closing

/-- The name of the trait that says what it is. -/
def Item.key (item : Item) : String := item.rule.key item.asks

/-- What a budget is multiplied by in each round. -/
def growth : Nat := 4

/-- The default, as this search has borne it out. -/
def Estimate.ofNewRule (record : Record) (round : Nat) : Estimate :=
  let start : Estimate := {}
  let revised (chance : Float) (count : Nat) := chance * (count + 1).toFloat / (1 + chance * record.runs.toFloat)
  { closes := min 0.9 (revised start.closes record.closed), opens := min 0.9 (revised start.opens record.opened)
    millis := (growth ^ round).toFloat * (start.millis + record.millis) / (record.runs + 1).toFloat }

def chanceOf (logOdds : Float) : Float := 1 / (1 + (-logOdds).exp)

/-- Tuned: a step with this chance of being the proof's own loses no priority. -/
private def plainlyApt : Float := 0.15

/-- What a step's priority is multiplied by, and those of all below it. Tuned: the root of its chance, since the step of
the known proof is seldom the only one that would do. -/
def weightOf (aptness? : Option Float) : Float :=
  aptness?.elim 1 fun aptness => (min 1 (chanceOf aptness / plainlyApt)).sqrt

/-- The other network is told what the policy thinks. -/
def traitsOfAptness (name : String) (aptness? : Option Float) : Traits :=
  aptness?.toList.map fun aptness => (name, (max aptness (-8) + 4) / 3)

def Model.knows (model : Model) (item : Item) : Bool := model.outcomes.inputs.contains item.key

def Model.estimate (model : Model) (read : Output → Float) (item : Item) : Estimate :=
  { closes := chanceOf (read .closes), opens := chanceOf (read .opens), leads := chanceOf (read .leads)
    millis := (read .cost).exp, budget := model.budgets.getD item.key ({} : Estimate).budget }

def Correction.apply (correction : Correction) (traits : Traits) (item : Item) (estimate : Estimate) : Estimate :=
  let factor := (traits.foldl (fun sum (name, value) => sum + value * correction.weights.getD name 0) 0).exp
  let corrected (chance : Float) := chance * factor / (chance * factor + 1 - chance)
  { estimate with closes := corrected estimate.closes, leads := corrected estimate.leads
                  millis := (correction.millis.filter fun _ => item.round == 0 && !item.asks).getD estimate.millis }

/-- Over some types, a tactic spends the usual budget on instances before it starts. So a budget stretches to twice what
the item's kind has taken in this search, but not beyond that of the next round. -/
def Estimate.atPace (estimate : Estimate) (record : Record) : Estimate :=
  let pace := (record.millis / (record.runs + 1).toFloat).toUInt32.toNat
  { estimate with budget := max estimate.budget (min (2 * pace) (growth * estimate.budget)) }

/-- Without the outcomes that the item cannot have, and with the budget of its round. -/
def Estimate.of (estimate : Estimate) (item : Item) : Estimate :=
  { estimate with closes := if item.asks then 0 else estimate.closes
                  opens := if item.asks || item.mayLeaveGoals then estimate.opens else 0
                  budget := estimate.budget * growth ^ item.round }

/-- Tuned: how much of its chance an item keeps when it has run out of its budget. -/
def keptChance : Float := 0.25

/-- Training searches are too short for many later rounds, so the model all but rules those out. The round before says
more of them. -/
def Estimate.resumed (estimate : Estimate) (item : Item) : Estimate :=
  item.cutShort?.elim estimate fun (closes, millis) =>
    { estimate with closes := max estimate.closes (keptChance * closes), millis := max estimate.millis (2 * millis) }

/-- The chance of a proof for the time that it takes: at once, or with the work on what the item opens. To ask
for steps is worth no more than to take them. -/
def Model.worth (model : Model) (item : Item) (estimate : Estimate) : Float :=
  let opens := (1 - estimate.closes) * estimate.opens
  let later := (if item.asks then model.afterAsking else 0) + if item.lane == .opening then model.afterStep else 0
  max (estimate.closes / (estimate.millis + 1))
    ((estimate.closes + weightOf item.aptness? * opens * estimate.leads) / (estimate.millis + opens * later))

end Mallet.Search
