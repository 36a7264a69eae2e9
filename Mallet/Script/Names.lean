module
public import Mallet.Script.Basic

/-! The names of locals in the text of a script. -/

namespace Mallet
open Lean

/-- Cuts `text` into pieces, and marks those that could name a local: the first component of each identifier. -/
partial def pieces (text : List Char) (afterDot := false) : List (String × Bool) :=
  match text with
  | [] => []
  | first :: rest =>
    let word := if first == '«' then first :: rest.takeWhile (· != '»') ++ ['»']
      else if isIdFirst first then first :: rest.takeWhile isIdRest else [first]
    (String.ofList word, !afterDot && (first == '«' || isIdFirst first)) ::
      pieces (text.drop word.length) (first == '.')

public def Script.mentions (script : Script) (name : String) : Bool :=
  name != "_" && script.allSteps.any fun step => (pieces step.render.toList).contains (name, true)

/-- Completes `pairs` to a permutation, so that a name which the script itself binds is moved out of the way. -/
def permutationOf (pairs : List (String × String)) : List (String × String) :=
  let (sources, targets) := pairs.unzip
  pairs ++ (targets.filter (!sources.contains ·)).zip (sources.filter (!targets.contains ·))

/-- The same proof, of a goal whose locals have the second name of each pair in place of the first. -/
public partial def Script.rename (script : Script) (pairs : List (String × String)) : Script :=
  if pairs.all fun (old, new) => old == new then script else inScript script
where
  inText (text : String) : String :=
    let permutation := permutationOf pairs
    String.join <| (pieces text.toList).map fun (piece, isName) =>
      if isName then (permutation.lookup piece).getD piece else piece
  inScript (script : Script) : Script := {
    entry := { script.entry with binders := script.entry.binders.map fun b => { b with name := inText b.name } }
    branches := script.branches.map inScript
    steps := script.steps.map fun step => { step with
      head := inText step.head, flags := step.flags.map inText, tail := inText step.tail
      link? := step.link?.map fun link => { link with proved := inText link.proved, left := inText link.left }
      citations := step.citations.map fun citation => { citation with text := inText citation.text } } }

end Mallet
