module
public import Lean.Environment
import Lean.Util.FoldConsts

/-! Which modules bear on a goal, before any of them has been indexed. -/

namespace Mallet.Premise
open Lean

/-- Tuned: so many statements tell what a module is about. -/
def sampleSize : Nat := 12

/-- The constants of some theorems' statements, evenly spread over the module. -/
def sampleOf (data : ModuleData) : Array (Array Name) :=
  let stated := data.constants.filter fun info => info matches .thmInfo _ && !info.name.isInternalDetail
  let count := min sampleSize stated.size
  (Array.range count).map fun place => stated[place * stated.size / count]!.type.getUsedConstants

/-- `modules`, and first those whose theorems have the most of `focus`, and little else. A rare constant counts most. -/
public def byBearing (env : Environment) (focus modules : Array Name) : Array Name := Id.run do
  if focus.isEmpty then return modules
  let samples : Array (Array (Array Name)) := modules.map fun module =>
    (env.getModuleIdx? module).elim #[] fun index => sampleOf env.header.moduleData[index.toNat]!
  let total := (samples.map Array.size).sum.toFloat
  let rarities := focus.map fun name =>
    (name, ((total + 1) / ((samples.map (·.countP (·.contains name))).sum + 1).toFloat).log)
  let likeness (used : Array Name) : Float :=
    (rarities.map fun (name, rarity) => if used.contains name then rarity else 0).sum ^ 2 / (used.size + 1).toFloat
  let scored := (modules.zip (samples.map fun sample => (sample.map likeness).sum)).toList
  return ((scored.mergeSort (·.2 ≥ ·.2)).map (·.1)).toArray

end Mallet.Premise
