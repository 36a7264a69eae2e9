import Mallet.Rules.Schedules
import Mallet.Search.Priority

/-! What the model makes of an item, and what a rule starts from that it does not know. -/

open Mallet.Search

def closer : Item := { rule := { id := "toy", action := .close default } }
def step : Item := { rule := { id := "toy", action := .step fun _ _ => pure #[] }, proposal? := some (.of "skip") }

def worthOfNew (record : Record) (round := 0) : Float := ({} : Model).worth closer (.ofNewRule record round)

-- A new rule loses by each failure and by being slow, and gains by a win. A later round has a larger budget.
#guard worthOfNew { runs := 20, millis := 400 } < worthOfNew {} / 2
#guard worthOfNew { runs := 1, millis := 500 } < worthOfNew { runs := 1, millis := 5 } / 10
#guard worthOfNew {} < worthOfNew { runs := 2, closed := 2, millis := 40 }
#guard worthOfNew {} 1 < worthOfNew {} && (Estimate.of { budget := 100 } { closer with round := 2 }).budget == 1600

-- An item that was cut short keeps a part of its chance, whatever the model says, and takes longer.
def resumed : Estimate := Estimate.resumed { closes := 0, millis := 1 } { closer with cutShort? := (0.3, 100.0) }
#guard 0.05 < resumed.closes && resumed.closes < 0.3 && resumed.millis > 100

-- Only a step is worth anything for the goals that it leaves, and less the longer those usually take.
def opening : Estimate := { closes := 0, opens := 1, leads := 0.5 }
#guard ({} : Model).worth closer (opening.of closer) == 0
#guard ({ afterStep := 80 } : Model).worth step (opening.of step) == 0.005

-- To ask for steps is worth no more than to take one.
#guard ({ afterStep := 80, afterAsking := 10 } : Model).worth { step with proposal? := none } opening < 0.005

-- A step that no proof would take loses priority. One that the policy does not know loses none.
#guard weightOf (some (-6)) < weightOf (some (-3)) && weightOf (some 0) == 1 && weightOf none == 1

#guard Model.shipped.get.isOk
#guard !(Model.parse "{\"rules\": {}}" Model.shipped.get).isOk
#guard !(Model.parse "{\"format\": \"mallet-priorities\", \"version\": 2, \
  \"outcomes\": {\"inputs\": {\"bias\": [1]}, \"outputs\": [[], [], [], []]}, \
  \"blind\": {\"inputs\": {\"bias\": [1, 1, 1, 1]}, \"outputs\": [[], [], [], []]}, \
  \"policy\": {\"inputs\": {\"bias\": [1, 1]}, \"outputs\": [[], []]}, \
  \"budgets\": {}, \"afterStep\": 1, \"afterAsking\": 1}" (.ok {})).isOk

-- A budget stretches to twice the pace of its kind, up to that of the next round.
#guard [10, 900, 9000].map (fun millis => (Estimate.atPace { budget := 100 } { runs := 9, millis }).budget) ==
  [100, 180, 400]

-- Few mechanisms, each of whose sources has a name of its own.
#guard (Mallet.Rules.allRules.toList.map (·.id)).eraseDups.length < 40
#guard (Mallet.Rules.allRules.toList.map (·.label)).Nodup

-- The packed weights are those of the file.
def isSame (one other : Network) : Bool :=
  one.inputs.size == other.inputs.size && one.outputs.map (·.data) == other.outputs.map (·.data) &&
    one.inputs.all fun name row => other.inputs[name]?.any (·.data == row.data)
#guard (Model.shipped.get.toOption.bind fun packed =>
  (Model.parse (include_str "../Mallet/Search/priorities.json") (.ok {})).toOption.map fun plain =>
    isSame packed.outcomes plain.outcomes && isSame packed.blind plain.blind && isSame packed.policy plain.policy) ==
  some true
