module
public import Mallet.Script.Layout

/-! Shorter ways to write a script, which nearly always work too. -/

namespace Mallet

/-- With `_` for the fields of a case that its proof does not use. -/
partial def Script.hidingFields (script : Script) : Script :=
  let hide (branch : Script) := { branch with
    entry.binders := branch.entry.binders.map fun field => { field with isHidden := !branch.mentions field.name } }
  { script with branches := script.branches.map fun branch =>
      (if script.layout == .alternatives then hide branch else branch).hidingFields }

/-- With each `?_` of a stated fact replaced by its proof, if all of those take one line. -/
partial def Script.fillingHoles (script : Script) : Script := Id.run do
  let script := { script with branches := script.branches.map fillingHoles }
  let some step := script.steps.back?.filter (·.layout == .holes) | return script
  let rest :: sides := script.branches.toList | return script
  let (first :: pieces, proofs) := (step.head.splitOn "?_", sides.map (·.lines)) | return script
  if pieces.length != sides.length || proofs.any (·.length != 1) || script.branches.any (·.entry.isCluster) then
    return script
  let head := first ++ .join ((proofs.zip pieces).map fun (lines, piece) => s!"(by {String.join lines}){piece}")
  return { script with steps := script.steps.pop.push { step with head, layout := .bullets }, branches := #[rest] }

/-- Two rewrites of one place are one `rw`, and two `intro`s are one. -/
def Step.joinedWith? (step next : Step) : Option Step :=
  let isIntro (step : Step) := step.head.startsWith "intro " && !step.head.contains '\n' && !step.head.contains ';'
  if step.head == "rw" && next.head == "rw" && step.tail == next.tail then
    some { next with citations := step.citations ++ next.citations }
  else guard (isIntro step && isIntro next) *> some { next with head := step.head ++ next.head.dropPrefix "intro" }

partial def Script.joiningSteps (script : Script) : Script := Id.run do
  let script := { script with branches := script.branches.map joiningSteps }
  let (some last, #[rest]) := (script.steps.back?, script.branches) | return script
  let (some joined, true) := (rest.steps[0]?.bind last.joinedWith?, rest.entry.binders.isEmpty) | return script
  return { script with steps := script.steps.pop.push joined ++ rest.steps.drop 1, branches := rest.branches }

/-- The lines of each link, from left to right, of a chain that proves `claim`. -/
partial def Script.links (script : Script) (claim : String) : List (List String) :=
  match script.steps, script.branches with
  | #[{ link? := some link, .. }], #[rest] =>
    if link.isFirst then [link.proved] :: rest.links link.left else rest.links link.left ++ [[link.proved]]
  | _, _ => [block (scriptWidth - 8) s!"{claim} := by" script.lines]

/-- Tuned: a shorter chain reads better with `trans`. -/
def leastLinks : Nat := 3

partial def Script.withCalc (script : Script) : Script :=
  let links := if script.steps.any (·.link?.isSome) then script.links "_" else []
  if links.length < leastLinks then { script with branches := script.branches.map withCalc }
  else { script with
    steps := #[{ head := "\n  ".intercalate ("calc" :: links.flatten), layout := .shared }], branches := #[] }

/-- Ways to write the script, the most readable first. A later one assumes less about how Lean orders the locals. -/
public def Script.spellings (script : Script) : List Script :=
  let plain := script.mapSteps fun step =>
    if step.layout matches .alternatives | .cases then { step with layout := .bullets } else step
  let short := script.withoutUnusedNames
  [short.hidingFields.fillingHoles.joiningSteps.withCalc, short,
    plain.withoutUnusedNames, plain].eraseDupsBy (·.lines == ·.lines)

end Mallet
