module
public import Mallet.Search.Basic
import Mallet.Script.Print
import Mallet.Search.Closers

/-! First steps that leave easier goals for another strategy. -/

public section
namespace Mallet.Search
open Lean Meta

private partial def binderNames (type : Expr) (names : Array Name := #[]) : MetaM (Array Name) := do
  let type := type.cleanupAnnotations
  let .forallE name domain body _ ←
    if type.isForall || names.isEmpty || type.isAppOf ``Not || type.isAppOf ``Ne then whnfD type else pure type
    | return names
  let fresh ← freshName (if name.hasMacroScopes && (← isProp domain) then `h else name) names
  withLocalDeclD fresh domain fun x => binderNames (body.instantiate1 x) (names.push fresh)

/-- Introduces what the goal assumes, even behind a definition. -/
def introSteps : Offer := fun _ goal => do
  let names ← binderNames (← instantiateMVars (← goal.getType))
  if names.isEmpty then return #[]
  return #[{ head := " ".intercalate ("intro" :: names.toList.map toString), isOptional := true }]

def introThen (next : Strategy) : Strategy := introSteps.andThen next

def introducing (next : Strategy) : Strategy := fun context goal => do
  if (← binderNames (← instantiateMVars (← goal.getType))).isEmpty then next context goal
  else introThen next context goal

/-- A pattern such as `⟨x, h⟩`, if `type` is an existential. -/
def witnessPattern? (type : Expr) : MetaM (Option String) := do
  let_expr Exists _ predicate := (← whnfD type) | return none
  let witness ← freshName (if predicate.isLambda then predicate.bindingName! else `x)
  return s!"⟨{witness}, {← freshName `h #[witness]}⟩"

/-- Names the witnesses of the existential hypotheses. -/
def unpacking (next : Strategy) : (depth : Nat := 4) → Strategy
  | 0 => next
  | depth + 1 => naming fun context goal => do
    for decl in ← hypotheses do
      if let some pattern ← witnessPattern? decl.type then
        let step := { head := s!"obtain {pattern} := {← printLocal decl.fvarId}", isOptional := true }
        return ← after step (unpacking next depth) context goal
    next context goal

/-- Extensionality, where the goal is an equation between functions, sets or structures. -/
def extThen (next : Strategy) : Strategy := introducing fun context goal => do
  unless (← whnfR (← goal.getType)).isEq do return none
  for head in ["ext", s!"funext {← freshName `x}"] do
    if (← withoutModifyingState (context.runner.run? goal head)).isSome then return ← after { head } next context goal
  return none

/-- Proves the parts of an `↔`, an `∧` or another structure one by one. -/
def splitThen (next : Strategy) : Strategy := introducing fun context goal => do
  let some info ← isInductive? (← whnfD (← goal.getType)).getAppFn.constName | return none
  if info.numCtors != 1 || info.numIndices > 0 || info.name == ``Exists then return none
  after { head := "constructor" } (introducing next) context goal

/-- Assumes that an existential goal has no witness. That hypothesis can be instantiated, as often as it takes. -/
def refutingThen (next : Strategy) : Strategy := introducing fun context goal => do
  unless (← whnfD (← goal.getType)).isAppOf ``Exists do return none
  let name ← freshName `h
  let citations ← citeAll #[``not_exists, ``Classical.not_imp, ``Classical.not_forall, ``Classical.not_not, ``ne_eq]
  after { head := s!"refine Classical.byContradiction fun {name} => ?_" }
    (after { head := "simp", keyword := "only", citations, tail := s!"at {name}" } next) context goal

def applySteps (count : Nat) : Offer := fun context _ => do
  (← citeAll (← context.premises count)).filterMapM fun { name, text } => do
    return if (← getConstVal name).type.getForallBody.getAppFn.isBVar then none else some { head := s!"apply {text}" }

/-- Applies each premise in turn. -/
def applyThen (count : Nat) (next : Strategy) : Strategy :=
  introducing <| (applySteps count).andThen fun context subgoal => do
    if ← isProp (← subgoal.getType) then next context subgoal else return none

/-- Simplifies as far as the premises go, with or without the default lemmas. -/
def simpThen (count : Nat) (unfolding : Unfolding) (only : Bool) (next : Strategy) : Strategy := fun context goal => do
  let names := (← context.premises count) ++ context.definitions unfolding
  after (← simpStep context "simp_all" names only) next context goal

/-- Shows the bodies of the goal's definitions, one at a time. -/
def unfoldThen (next : Strategy) : Strategy := fun context goal => do
  (← citeAll (context.definitions .all)).findSomeM? fun { text, .. } =>
    after { head := s!"unfold {text} at *" } next context goal

end Mallet.Search
