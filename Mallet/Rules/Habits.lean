module
public import Mallet.Search.Rule
import Mallet.Premise.Fact
import Mallet.Rules.Habits.Steps
import Mallet.Rules.Matcher
import Mallet.Rules.ProjectTactics
import Mallet.Script.Print

/-! The tactics that the project's authors used on similar theorems, with this goal's names for their locals. -/

namespace Mallet.Rules
open Lean Meta Search

/-- A step, and what is known of the proofs that take it. -/
structure Custom extends Habit where
  likeness : Float
  distance? : Option Nat
  uses : Nat := 1

structure Customs where
  all : Array Custom
  deriving TypeName

/-- Tuned: so many of the most alike proofs are also tried whole. -/
def triedWhole : Nat := 3

def customsOf (context : GoalContext) : MetaM Customs := context.cachedFor .anonymous do
  let mut (all, places) := ((#[] : Array Custom), ({} : Std.HashMap UInt64 Nat))
  for (neighbour, rank) in (← neighboursOf context).zipIdx do
    for habit in (← habitsOf neighbour).filter (!·.isWhole || rank < triedWhole) do
      if let some place := places[habit.mark]? then
        all := all.modify place fun old => { old with
          uses := old.uses + 1, after := habit.after ++ old.after, opensProof := old.opensProof || habit.opensProof }
      else
        places := places.insert habit.mark all.size
        all := all.push { toHabit := habit, likeness := neighbour.likeness, distance? := neighbour.distance? }
  return { all }

/-- A local of the goal, which may stand in for one of a neighbour's. -/
structure StandIn where
  name : Name
  text : String
  head : Name
  isHypothesis : Bool
  isType : Bool
  symbols : NameSet

/-- The latest first. -/
def standInsOf (places : Array Place) : MetaM (Array StandIn) := do
  (← locals).reverse.filterMapM fun decl => do
    if decl.userName.hasMacroScopes then return none
    let place? := places.find? (·.local? == some decl.fvarId)
    return some { name := decl.userName, text := ← printLocal decl.fvarId, isHypothesis := place?.isSome
                  isType := decl.type.isSort
                  head := (← instantiateMVars decl.type).getForallBody.getAppFn.constName
                  symbols := (place?.map (·.glance.symbols)).getD {} }

/-- Where only its name tells. -/
def looksLikeHypothesis (name : Name) : Bool := ["h", "H", "ih", "IH", "this"].any (name.toString.startsWith ·)

/-- The likeliest first: by being a hypothesis or not, by the head of the type, by the name, and by what the step
speaks of. -/
def candidatesFor (standIns : Array StandIn) (constants : Array Name) (name : Name) (head? : Option Name) :
    List StandIn :=
  let isOfItsKind (standIn : StandIn) := standIn.name == name || standIn.isHypothesis == looksLikeHypothesis name ||
    !standIn.head.isAnonymous && head? == some standIn.head
  let fit (standIn : StandIn) := 10 * (isOfItsKind standIn).toNat + 4 * (head? == some standIn.head).toNat +
    3 * (standIn.name == name).toNat + 2 * (constants.any standIn.symbols.contains).toNat
  (standIns.toList.filter fun standIn => !standIn.isType || standIn.name == name).mergeSort (fit · ≥ fit ·)

/-- The step's text with the likeliest locals, and with the next for its last hypothesis. Each with its traits. -/
def Custom.spellings (custom : Custom) (standIns : Array StandIn) : List (String × Traits) :=
  let gaps := (custom.pieces.toList.filterMap fun | .local name head? => some (name, head?) | _ => none).eraseDups
  let varied? := (gaps.reverse.find? (looksLikeHypothesis ·.1) <|> gaps.getLast?).map (·.1)
  let spelled (skipped : Nat) : String × Traits :=
    let chosen := gaps.foldl (init := ([] : List (Name × StandIn))) fun chosen (name, head?) =>
      let free := (candidatesFor standIns custom.constants name head?).filter fun standIn =>
        !chosen.any (·.2.name == standIn.name)
      (free[if varied? == some name then skipped else 0]?.map (name, ·)).toList ++ chosen
    let words := custom.pieces.toList.map fun
      | .text text => text
      | .local name _ => (chosen.lookup name).elim name.toString (·.text)
    (.join words, amount "locals" gaps.length ++
      amount "locals renamed" (chosen.countP fun (name, its) => its.name != name) ++
      amount "locals missing" (gaps.length - chosen.length) ++ trait "second choice" (skipped > 0))
  ((if gaps.isEmpty || custom.isWhole then [0] else [0, 1]).map spelled).eraseDupsBy (·.1 == ·.1)

/-- The lemmas of `simp` and its kin become citations, so that the script keeps only those that it needs. -/
def Custom.step (custom : Custom) (text : String) : Step := Id.run do
  let plain := { head := text, layout := custom.layout }
  unless ["simp", "simp_all", "simpa", "grind"].contains custom.word && !text.contains '\n' do return plain
  let [head, rest] := text.splitOn " [" | return plain
  let [list, tail] := rest.splitOn "]" | return plain
  let cited (text : String) : Citation :=
    { text, name := (custom.constants.find? (·.toString.endsWith text)).getD .anonymous }
  return { plain with head, tail := tail.trimAscii.toString, citations := (splitTactics list).toArray.map cited }

/-- Tuned: the most steps that are proposed at one goal. -/
def maxCustoms : Nat := 40

def imitating : Proposer := fun context goal => do
  if context.hints.only then return #[]
  let (env, places, all) := (← getEnv, ← placesOf goal, (← customsOf context).all)
  if all.isEmpty then return #[]
  let (glances, standIns) := (places.map (·.glance), ← standInsOf places)
  let bears (constant : Name) : MetaM Bool := pure (glances.any (·.symbols.contains constant)) <||> do
    unless (env.findConstVal? constant).any (Premise.looksLikeProp env ·.type) do return false
    return (← outlineOf context constant).bearsOn glances
  let judged ← (all.filter (!·.isWhole || context.isRoot)).mapM fun custom =>
    return (custom, (← custom.constants.filterM bears).size)
  let order (entry : Custom × Nat) := entry.1.likeness + (entry.1.uses.toFloat.log / 4) +
    (entry.2.toFloat + 0.5) / (entry.1.constants.size + 1).toFloat
  ((judged.toList.mergeSort (order · ≥ order ·)).take maxCustoms).toArray.flatMapM fun (custom, bearing) => do
    let count := custom.constants.size
    let traits := trait s!"says {custom.word}" ++ [("likeness", 2 * custom.likeness)] ++
      amount "uses" (custom.uses - 1) ++
      custom.distance?.elim (trait "of another module") (amount "distance" <| · / 3) ++ trait "whole" custom.isWhole ++
      trait "opens a proof" custom.opensProof ++ trait "opens here" (custom.opensProof && context.isRoot) ++
      trait "ends a block" custom.endsBlock ++ amount "constants" count ++ share "constants bear" bearing count ++
      amount "constants astray" (count - bearing) ++ trait "states a claim" (custom.layout == .lemma)
    return (custom.spellings standIns).toArray.map fun (text, own) =>
      { steps := #[custom.step text], traits := own ++ traits, mark? := custom.mark, after := custom.after }

public def habitRule : Rule :=
  { id := "habit", name := "steps of similar proofs", usesPremises := true, action := .step imitating }

end Mallet.Rules
