module
public import Mallet.Search.Packed
public import Mallet.Search.Traits

/-! The networks that judge moves and goals, and the file that holds them. `mallet train schedule` fits them. -/

public section
namespace Mallet.Search
open Lean

/-- Its inputs are traits. Each adds to one hidden layer, and also straight to the outputs. -/
structure Network where
  /-- For each trait: its weights to the outputs, and then to the hidden units. -/
  inputs : Std.HashMap String FloatArray := {}
  /-- For each output: its weights from the hidden units. -/
  outputs : Array FloatArray := #[]

/-- As `OUTPUTS` in `src/mallet/train/priorities.py`. -/
inductive Output where
  /-- The log-odds that a move closes its goal, or that a test refutes it. -/
  | closes
  /-- If not: that it leaves goals, or that a rule has proposals. -/
  | opens
  /-- If so: that these lead to a proof. For a goal itself: that it is proved. -/
  | leads
  /-- The logarithm of the milliseconds that it takes. -/
  | cost

/-- The outputs of the policy, as `SIGHTS` in `src/mallet/train/policy.py`. Each is the log-odds that a known proof
takes a step, given that it comes to the step's goal. -/
inductive Sight where
  /-- Going by the step, before it has run. -/
  | step
  /-- Going by a goal that it has left. -/
  | goal

/-- What some traits add up to. Those of a goal are added once for all its moves. -/
structure Sums where
  values : FloatArray := .empty
  deriving Inhabited

def Network.add (network : Network) (sums : Sums) (traits : Traits) : Sums :=
  .mk <| traits.foldl (init := sums.values) fun sums (name, value) => Id.run do
    let some weights := network.inputs[name]? | return sums
    let mut sums := if sums.isEmpty then ⟨.replicate weights.size 0⟩ else sums
    for unit in [:weights.size] do sums := sums.set! unit (sums[unit]! + value * weights[unit]!)
    return sums

private def Network.readAt (network : Network) (sums : Sums) (output : Nat) : Float := Id.run do
  let some weights := network.outputs[output]? | return 0
  let mut total := sums.values[output]!
  for unit in [:weights.size] do
    let activation := sums.values[network.outputs.size + unit]!
    if activation > 0 then total := total + activation * weights[unit]!
  return total

def Network.read (network : Network) (sums : Sums) (output : Output) : Float := network.readAt sums output.ctorIdx

/-- What a file of version 1 says of a rule. -/
structure Correction where
  /-- What each trait adds to the log-odds. -/
  weights : Std.TreeMap String Float := {}
  millis : Option Float := none
  deriving FromJson

structure Weights where
  inputs : Std.TreeMap String Row
  outputs : Array Row
  deriving FromJson

/-- As `Priorities` in `src/mallet/train/priorities.py`. -/
structure Stored where
  outcomes : Weights
  blind : Weights
  policy : Weights
  budgets : Std.TreeMap String Nat
  afterStep : Float
  afterAsking : Float
  deriving FromJson

structure Model where
  /-- What will come of a move or a goal. -/
  outcomes : Network := {}
  /-- The same of a move, going only by its kind and by what has failed at its goal. No goal can mislead it. -/
  blind : Network := {}
  /-- Which steps a proof would take. -/
  policy : Network := {}
  /-- By `Rule.key`: what a first run may take. -/
  budgets : Std.TreeMap String Nat := {}
  /-- The work that a proof takes once a step has applied, and once a rule has made proposals. -/
  afterStep : Float := 0
  afterAsking : Float := 0
  /-- By the ids of rules. -/
  corrections : Std.TreeMap String Correction := {}

/-- The paper's schedules have none. -/
def Model.isAbsent (model : Model) : Bool := model.outcomes.inputs.isEmpty

/-- Nothing, for a kind of step of which the policy has seen too few. -/
def Model.aptness? (model : Model) (key : String) (sums : Sums) (sight : Sight) : Option Float :=
  guard (model.policy.inputs.contains key) *> some (model.policy.readAt sums sight.ctorIdx)

private def Weights.network (weights : Weights) (count : Nat) : Except String Network := do
  let (inputs, outputs) := (weights.inputs, weights.outputs.map (·.values))
  let hidden := (outputs[0]?.map (·.size)).getD 0
  unless outputs.size == count && outputs.all (·.size == hidden) && inputs.contains "bias" &&
      inputs.all (fun _ row => row.values.size == count + hidden) do
    throw "its weights do not make a network"
  return { inputs := inputs.foldl (fun all name row => all.insert name row.values) {}, outputs }

private def Model.ofStored (stored : Stored) : Except String Model :=
  return { stored with outcomes := ← stored.outcomes.network (Output.cost.ctorIdx + 1)
                       blind := ← stored.blind.network (Output.cost.ctorIdx + 1)
                       policy := ← stored.policy.network (Sight.goal.ctorIdx + 1) }

/-- A file of version 1 corrects the `shipped` model. -/
def Model.parse (text : String) (shipped : Except String Model) : Except String Model := do
  let json ← Json.parse text
  match json.getObjValD "format" == "mallet-priorities", (json.getObjValD "version").getNat? with
  | true, .ok 1 => return { ← shipped with corrections := ← fromJson? (json.getObjValD "rules") }
  | true, .ok 2 => ofStored (← fromJson? json)
  | _, _ => throw "it is not a file of priorities of version 1 or 2"

def Model.shipped : Thunk (Except String Model) := .mk fun _ => parse (packed% "priorities.json") (.ok {})

end Mallet.Search
