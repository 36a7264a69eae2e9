module
public import Lean.Data.Json
public import Mallet.Search.Traits

/-! The network that judges moves and goals, and the file that holds it. `mallet train schedule` fits it. -/

public section
namespace Mallet.Search
open Lean

/-- Its inputs are traits. Each adds to one hidden layer, and also straight to the outputs. -/
structure Network where
  /-- For each trait: its weights to the outputs, and then to the hidden units. -/
  inputs : Std.HashMap String FloatArray := {}
  /-- For each output: its weights from the hidden units. -/
  outputs : Array FloatArray := #[]

/-- As `OUTPUTS` in `src/mallet/train/network.py`. -/
inductive Output where
  /-- The log-odds that a move closes its goal, or that a test refutes it. -/
  | closes
  /-- If not: that it leaves goals, or that a rule has proposals. -/
  | opens
  /-- If so: that these lead to a proof. For a goal itself: that it is proved. -/
  | leads
  /-- The logarithm of the milliseconds that it takes. -/
  | cost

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

def Network.read (network : Network) (sums : Sums) (output : Output) : Float := Id.run do
  let some weights := network.outputs[output.ctorIdx]? | return 0
  let mut total := sums.values[output.ctorIdx]!
  for unit in [:weights.size] do
    let activation := sums.values[network.outputs.size + unit]!
    if activation > 0 then total := total + activation * weights[unit]!
  return total

/-- What a file of version 1 says of a rule. -/
structure Correction where
  /-- What each trait adds to the log-odds. -/
  weights : Std.TreeMap String Float := {}
  millis : Option Float := none
  deriving FromJson

/-- As `Priorities` in `src/mallet/train/priorities.py`. Weights are in thousandths. -/
structure Stored where
  inputs : Std.TreeMap String (Array Int)
  outputs : Array (Array Int)
  budgets : Std.TreeMap String Nat
  afterStep : Float
  afterAsking : Float
  deriving FromJson

structure Model where
  network : Network := {}
  /-- By `Rule.key`: what a first run may take. -/
  budgets : Std.TreeMap String Nat := {}
  /-- The work that a proof takes once a step has applied, and once a rule has made proposals. -/
  afterStep : Float := 0
  afterAsking : Float := 0
  /-- By the ids of rules. -/
  corrections : Std.TreeMap String Correction := {}

private def Model.ofStored (stored : Stored) : Except String Model := do
  let hidden := (stored.outputs[0]?.map (·.size)).getD 0
  unless stored.outputs.size == Output.cost.ctorIdx + 1 && stored.outputs.all (·.size == hidden) &&
      stored.inputs.contains "bias" && stored.inputs.all (fun _ row => row.size == stored.outputs.size + hidden) do
    throw "its weights do not make a network"
  let scaled (row : Array Int) : FloatArray := ⟨row.map (Float.ofInt · / 1000)⟩
  let inputs := stored.inputs.foldl (fun all name row => all.insert name (scaled row)) {}
  return { stored with network := { inputs, outputs := stored.outputs.map scaled } }

/-- A file of version 1 corrects the `shipped` model. -/
def Model.parse (text : String) (shipped : Except String Model) : Except String Model := do
  let json ← Json.parse text
  match json.getObjValD "format" == "mallet-priorities", (json.getObjValD "version").getNat? with
  | true, .ok 1 => return { ← shipped with corrections := ← fromJson? (json.getObjValD "rules") }
  | true, .ok 2 => ofStored (← fromJson? json)
  | _, _ => throw "it is not a file of priorities of version 1 or 2"

def Model.shipped : Thunk (Except String Model) := .mk fun _ => parse (include_str "priorities.json") (.ok {})

end Mallet.Search
