module
public import Lean.Data.Json
public import Mallet.Search.Rule

/-! The chance and the cost of a work item. `mallet train schedule` fits the corrections to the rules' priors. -/

public section
namespace Mallet.Search
open Lean

/-- As in `src/mallet/train/priorities.py`. -/
structure Correction where
  /-- What each feature adds to the log-odds. -/
  weights : Std.TreeMap String Float := {}
  millis : Option Float := none
  deriving FromJson

structure Priorities where
  /-- A rule that is not here goes by its prior. -/
  rules : Std.TreeMap String Correction := {}
  deriving FromJson

def Priorities.parse (text : String) : Except String Priorities := do
  let json ← Json.parse text
  unless json.getObjValD "format" == "mallet-priorities" && json.getObjValD "version" == (1 : Nat) do
    throw "it is not a file of priorities of version 1"
  fromJson? json

def Priorities.shipped : Except String Priorities := Priorities.parse (include_str "priorities.json")

/-- What is known of a work item before it runs. -/
structure Estimate where
  rule : String
  /-- The log-odds before any correction. -/
  prior : Float
  features : List (String × Float)
  chance : Float
  millis : Float
  deriving Inhabited

/-- What a budget is multiplied by in each round. -/
def growth : Nat := 4

def Rule.budgetIn (rule : Rule) (round : Nat) : Nat := rule.budget * growth ^ round

/-- Tuned: what the log-odds lose for the logarithm of a proposal's rank, and for each round. -/
private def rankPenalty : Float := 0.8
private def roundPenalty : Float := 1.6

def Priorities.estimate (priorities : Priorities) (rule : Rule) (shape : Shape) (rank round : Nat) (odds : Float) :
    Estimate :=
  let { weights, millis } := priorities.rules.getD rule.id {}
  let (stated, place) := (min (rule.prior shape) 0.99, (rank + 1).toFloat.log)
  let prior := (odds * stated / (1 - stated)).log - rankPenalty * place - roundPenalty * round.toFloat
  let features := ("bias" :: shape.features).map (·, 1) ++
    [("rank", place), ("round", round.toFloat)].filter (·.2 > 0)
  let logOdds := features.foldl (fun sum (name, value) => sum + value * weights.getD name 0) prior
  let usual := millis.getD rule.millis.toFloat
  { rule := rule.id, prior, features, chance := 1 / (1 + (-logOdds).exp)
    millis := (growth ^ round).toFloat * if round == 0 then usual else max usual (rule.budget.toFloat / 2) }

/-- Tuned: a step pays only once its goals are closed. These are the chance and the time of the first try at that. -/
private def followChance : Float := 0.35
private def followMillis : Float := 8

/-- Chance of success for the cost. -/
def Estimate.worth (estimate : Estimate) (rule : Rule) : Float :=
  if rule.leavesGoals then estimate.chance * followChance / (estimate.millis + followMillis)
  else estimate.chance / (estimate.millis + 1)

end Mallet.Search
