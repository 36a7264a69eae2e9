module
public import Lean.Environment
import Lean.Util.FoldConsts

/-! Which modules and theorems bear on a goal, before any of them has been indexed. -/

namespace Mallet.Premise
open Lean

/-- Tuned: so many statements tell what a module is about, and so many modules are read in full. -/
def sampleSize : Nat := 12
def modulesRead : Nat := 48

/-- To a `module`, an imported theorem looks like an axiom. -/
def theoremsOf (env : Environment) (module : Name) : Array ConstantInfo :=
  (env.getModuleIdx? module).elim #[] fun index => env.header.moduleData[index.toNat]!.constants.filter fun info =>
    (info matches .thmInfo _ | .axiomInfo _) && !info.name.isInternalDetail

/-- The constants of some theorems' statements, evenly spread over the module. -/
def sampleOf (stated : Array ConstantInfo) : Array (Array Name) :=
  let count := min sampleSize stated.size
  (Array.range count).map fun place => stated[place * stated.size / count]!.type.getUsedConstants

def bestFirst {α : Type} (scored : Array (α × Float)) : Array α :=
  ((scored.toList.mergeSort (·.2 ≥ ·.2)).map (·.1)).toArray

/-- `modules`, best first, and the score of a statement's constants. It is highest for one that has the most of `focus`,
and little else. A rare constant counts most. -/
def survey (env : Environment) (focus modules : Array Name) : Array Name × (Array Name → Float) :=
  let samples := modules.map fun module => sampleOf (theoremsOf env module)
  let total := (samples.map Array.size).sum.toFloat
  let rarities := focus.map fun name =>
    (name, ((total + 1) / ((samples.map (·.countP (·.contains name))).sum + 1).toFloat).log)
  let likeness (used : Array Name) : Float :=
    (rarities.map fun (name, rarity) => if used.contains name then rarity else 0).sum ^ 2 / (used.size + 1).toFloat
  (bestFirst (modules.zip (samples.map fun sample => (sample.map likeness).sum)), likeness)

/-- `modules`, and first those that speak most of `focus`. -/
public def byBearing (env : Environment) (focus modules : Array Name) : Array Name :=
  if focus.isEmpty then modules else (survey env focus modules).1

/-- The theorems of the modules that speak most of `focus`, best first. -/
public def theoremsBearing (env : Environment) (focus modules : Array Name) : Array Name :=
  let (modules, likeness) := survey env focus modules
  bestFirst <| ((modules.take modulesRead).flatMap (theoremsOf env)).map fun info =>
    (info.name, likeness info.type.getUsedConstants)

end Mallet.Premise
