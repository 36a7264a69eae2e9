module
public import MalletTools.Worker.Revision
import Lean.Meta.InferType
import Lean.Meta.Transform
import Lean.Parser.Command
import Mallet.Frontend.Trust

/-! A definition takes the variables that its body uses, so a new proof inside it can change its type. -/

namespace Mallet.Worker
open Lean Meta

/-- The constants that `after` has and `before` lacks, less those that Lean generates. -/
public def declaredBetween (before after : Environment) : Array ConstantInfo :=
  let (before, after) := (before.setExporting false, after.setExporting false)
  after.constants.foldStage2 (s := #[]) fun found name info =>
    if before.contains name || Frontend.ownerOf after name != name then found else found.push info

public def withoutProofs (env : Environment) (term : Expr) : IO Expr := do
  let erase : MetaM Expr := transform term fun part =>
    return if ← isProof part then .done (mkConst ``True.intro) else .continue
  Prod.fst <$> erase.toIO { fileName := "", fileMap := default } { env := env.setExporting false }

public structure Retyped where
  name : Name
  /-- The arguments that it would gain. -/
  gained : List Name

public def Retyped.message (retyped : Retyped) : String :=
  let cause := if retyped.gained.isEmpty then "" else
    s!" uses {", ".intercalate (retyped.gained.map (s!"`{·.eraseMacroScopes}`"))}, and so"
  s!"The proof that was found{cause} would change the type of `{privateToUserName retyped.name}`. \
    If you want that, put what it needs among the declaration's own arguments."

/-- Hints that keep the arguments gained from a search, as far as they can be named here. -/
public def Retyped.unwanted (retyped : Retyped) : MetaM (Array String) := do
  let context ← getLCtx
  return (retyped.gained.reverse.filter fun name => !name.hasMacroScopes && context.usesUserName name).toArray.map
    (s!"-{·}")

/-- The first of the constants declared after `before` whose type in `new` is not its type in `old`. -/
public def retyped? (before old new : Environment) : IO (Option Retyped) :=
  (declaredBetween before old).findSomeM? fun was => do
    let some now := (new.setExporting false).find? was.name | return none
    if was.levelParams == now.levelParams then
      if was.type == now.type then return none
      if (← withoutProofs old was.type) == (← withoutProofs new now.type) then return none
    let had := was.type.getForallBinderNames.map (·.eraseMacroScopes)
    let gained := had.foldl (fun left name => left.eraseP (·.eraseMacroScopes == name)) now.type.getForallBinderNames
    return some { name := was.name, gained }

/-- What would change if `lines` were written in place of the site's `sorry`. -/
public def Document.retypedBy? (document : Document) (token : IO.CancelToken) (site : Site) (lines : List String) :
    IO (Option Retyped) := do
  unless isSorry site.call && (site.call.getPos? (canonicalOnly := true)).isSome do return none
  let span := spanOf site.call
  let some index := document.steps.findIdx? (spanOf ·.command |>.includes span) | return none
  let (some step, some next) := (document.steps[index]?, document.steps[index + 1]?) | return none
  let declared := declaredBetween step.before.env next.before.env
  -- A theorem takes the variables of its statement, whatever its proof. An instance does not.
  let isLoneProof := declared.size == 1 && declared.all (· matches .thmInfo _) &&
    (valuesOf step.command).any (spanOf · |>.includes span) &&
    (step.command.find? (·.isOfKind ``Parser.Command.instance)).isNone
  if declared.isEmpty || isLoneProof then return none
  let map := step.context.fileMap
  let edit : Edit := { span, text := aligned (map.toPosition ⟨span.start⟩).column lines }
  retyped? step.before.env next.before.env (← step.revise token (edit.apply map.source)).probed.after.env

end Mallet.Worker
