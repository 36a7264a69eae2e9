module
public import Mallet.Script.Names
import Mallet.Script.Wrap

/-! A script as lines, with its cases written as a person would write them. -/

namespace Mallet

/-- `opening`, with `body` after it if that is short, or else below. -/
public def block (width : Nat) (opening : String) : List String → List String
  | [line] => if opening.length + line.length < width then [s!"{opening} {line}"] else [opening, s!"  {line}"]
  | body => opening :: body.map ("  " ++ ·)

def words (parts : List String) : String := " ".intercalate (parts.filter (!·.isEmpty))

def Script.names (script : Script) : List String := script.entry.binders.toList.map (·.name)

def Script.usesItsNames (script : Script) : Bool := script.names.any script.mentions

/-- As in `| cons x xs ih =>`. An implicit field is named only if the script needs one. -/
def Script.pattern (script : Script) : String :=
  let fields := script.entry.binders.toList.filter (·.name != "_")
  let needsAll := fields.any fun field => !field.isExplicit && script.mentions field.name
  let shown := fields.filter (needsAll || ·.isExplicit)
  let names := (shown.reverse.dropWhile (·.isHidden)).reverse.map fun field =>
    if field.isHidden then "_" else field.name
  words (["|", (if needsAll then "@" else "") ++ script.entry.tag] ++ names)

/-- Tuned: so many cases with one proof are written once, as `| _ =>`. -/
def wildcardCases : Nat := 3

/-- Cases with the same proof share it. -/
def alternativeLines (width : Nat) (cases : List (Script × List String)) : List String :=
  let nameless := (cases.filter (!·.1.usesItsNames)).map (·.2)
  let common? := nameless.find? (nameless.count · ≥ wildcardCases)
  let special := cases.filter fun (script, body) => script.usesItsNames || common? != some body
  let together (body : List String) :=
    words ((special.filter (·.2 == body)).map (·.1.pattern) ++ ["=>"])
  (special.map (·.2)).eraseDups.flatMap (fun body => block width (together body) body) ++
    common?.toList.flatMap (block width "| _ =>")

def entered (script : Script) (body : List String) : List String :=
  if script.names.isEmpty then body else words ("rename_i" :: script.names) :: body

def branchLines (width : Nat) (layout : Layout) (script : Script) (body : List String) : List String :=
  if script.entry.isCluster then entered script body
  else if layout == .cases then block width (words (["case", script.entry.tag] ++ script.names ++ ["=>"])) body
  else if script.names.isEmpty then body.mapIdx fun i line => (if i == 0 then "· " else "  ") ++ line
  else block width (words ("next" :: script.names ++ ["=>"])) body

partial def Script.body (script : Script) (width : Nat) : List String :=
  let steps := script.steps.toList.flatMap fun step => match step.render.splitOn "\n" with
    | [line] => if step.layout == .bullets then wrapped width "  " line else wrapped (width - 6) "    " line
    | lines => lines
  let (earlier, last) := (steps.dropLast, steps.getLastD "skip")
  let cases := script.branches.toList.map fun branch => (branch, branch.body (width - 2))
  match script.layout, cases with
  | _, [] => steps
  | .lemma, [(proof, its), (rest, others)] =>
    earlier ++ block width s!"{last} := by" (entered proof its) ++ entered rest others
  | layout, [(only, body)] =>
    if layout == .alternatives && only.usesItsNames then earlier ++ s!"{last} with" :: alternativeLines width cases
    else steps ++ entered only body
  | layout, (_, first) :: _ =>
    let hasCluster := cases.any (·.1.entry.isCluster)
    let isAlike := cases.all fun (branch, body) => body == first && !branch.usesItsNames
    if isAlike && first.length == 1 && layout != .shared && !hasCluster then
      earlier ++ block width s!"{last} <;>" first
    else if layout == .alternatives && !hasCluster then earlier ++ s!"{last} with" :: alternativeLines width cases
    else steps ++ cases.flatMap fun (branch, body) => branchLines width layout branch body

/-- Mathlib's hundred columns, less the indentation of a call. -/
public def scriptWidth : Nat := 96

public def Script.lines (script : Script) : List String := entered script (script.body scriptWidth)

public def Script.render (script : Script) : String := "\n".intercalate script.lines

/-- `rename_i` names the last inaccessible locals, so the unused names in front can go. -/
public partial def Script.withoutUnusedNames (script : Script) (isAlternative := false) : Script :=
  let needed := script.entry.binders.toList.dropWhile (!script.mentions ·.name)
  { script with
    entry.binders := if isAlternative then script.entry.binders else needed.toArray
    branches := script.branches.map fun branch =>
      branch.withoutUnusedNames (script.layout == .alternatives && (script.branches.size > 1 || branch.usesItsNames)) }

end Mallet
