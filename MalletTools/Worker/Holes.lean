module
public import MalletTools.Dataset.Source
import Lean.Meta.Sorry
import Lean.Parser.Command
-- For the functions on info trees, whose module has another name from Lean 4.35 on.
import Lean.Linter.Coe
import Lean.Util.ForEachExprWhere
import Mallet.Frontend.Trust

/-! The holes of a file, however they were left. They are read from its terms, since warnings can be silenced. -/

namespace Mallet.Worker
open Lean Elab Dataset

/-- Where each `sorry` of `term` was written. A `sorry` that has no place in `module` is put at `elsewhere`. -/
def holesIn (module : Name) (elsewhere : Position) (term : Expr) : Array Position := runST fun σ => do
  unless term.hasSorry do return #[]
  let found : ST.Ref σ (Array Position) ← ST.mkRef #[]
  let isLabelled (part : Expr) := part.isAppOfArity ``sorryAx 3 && (Meta.isLabeledSorry? part).isSome
  let isPlain (part : Expr) := part.isAppOfArity ``sorryAx 2 && !(part.getArg! 0 matches .forallE `tag ..)
  term.forEachWhere (ω := σ) (m := ST σ) (fun part => isLabelled part || isPlain part) fun part =>
    let label? := (Meta.isLabeledSorry? part >>= (·.module?)).filter (·.module == module)
    found.modify (·.push (label?.elim elsewhere (·.range.pos)))
  let places ← found.get
  return if places.isEmpty then #[elsewhere] else places

/-- An `example` leaves nothing in the environment. -/
public def holesOfExamples (elaborated : Elaborated) (start : Position) : Array Position := Id.run do
  unless (elaborated.command.find? (·.isOfKind ``Parser.Command.example)).isSome do return #[]
  let bodies := elaborated.trees.foldl (init := #[]) fun bodies tree =>
    tree.foldInfo (init := bodies) fun _ info bodies => bodies ++ (Term.getBodyInfo? info >>= (·.value?)).toArray
  return bodies.flatMap (holesIn elaborated.before.env.mainModule start)

/-- A constant that has holes. -/
public structure Unfinished where
  /-- The constant itself, or the declaration that it was generated for. -/
  owner : Name
  holes : Array Position
  deriving ToJson

/-- Waits for all proofs. `startOf` says where a constant's command begins. -/
public def unfinishedIn (env : Environment) (startOf : Name → Position) : Array Unfinished :=
  env.constants.foldStage2 (s := #[]) fun found name info =>
    let terms := (#[info.type] ++ (info.value? (allowOpaque := true)).toArray).filter (·.hasSorry)
    if terms.isEmpty then found
    else found.push {
      owner := Frontend.ownerOf env name, holes := terms.flatMap (holesIn env.mainModule (startOf name)) }

end Mallet.Worker
