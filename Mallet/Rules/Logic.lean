module
public import Mallet.Search.Rule
import Lean.Structure
import Mallet.Rules.Closers
import Mallet.Script.Print

/-! Steps that follow the logical form of the target or of a hypothesis. -/

public section
namespace Mallet.Rules
open Lean Meta Search

/-- With `through`, also the binders that a chain of definitions hides, as long as no hypothesis has come. -/
private partial def binderNames (type : Expr) (through : Bool) (names : Array Name := #[]) : MetaM (Array Name) := do
  match ← if through then whnfD type else pure type.cleanupAnnotations.headBeta with
  | .forallE name domain body _ | .letE name domain _ body _ =>
    let isClaim ← isProp domain
    let fresh ← freshName (if name.hasMacroScopes && isClaim then `h else name) names
    if type.isLet then return names.push fresh
    withLocalDeclD fresh domain fun x => binderNames (body.instantiate1 x) (through && !isClaim) (names.push fresh)
  | _ => return names

private def introducing (type : Expr) (through := false) : MetaM (Array Proposal) := do
  let names ← binderNames type through
  if names.isEmpty then return #[]
  return #[.ofStep { head := " ".intercalate ("intro" :: names.toList.map toString), isOptional := true }]

/-- Runs `closer` once what the goal assumes has been introduced. -/
def afterIntro (closer : Closer) : Closer := fun context goal => orUndo do
  let steps := (← introducing (← instantiateMVars (← goal.getType))).flatMap (·.steps)
  let some step := steps[0]? | closer context goal
  let some (_, next) ← context.runner.advance? goal #[step.render] | return none
  return (← next.withContext (closer context next)).map (·.after steps)

/-- A pattern such as `⟨x, h, h₁⟩`, if `type` is an existential or a conjunction. -/
partial def patternOf (type : Expr) (names : Array Name := #[]) : MetaM (Array Name) := do
  match_expr type.cleanupAnnotations.headBeta with
  | Exists domain predicate =>
    let hint := if ← isProp domain then `h else if predicate.isLambda then predicate.bindingName! else `x
    let witness ← freshName hint names
    withLocalDeclD witness domain fun x => patternOf (predicate.beta #[x]) (names.push witness)
  | And _ right => patternOf right (names.push (← freshName `h names))
  | _ => if names.isEmpty then return #[] else return names.push (← freshName `h names)

def pattern? (type : Expr) : MetaM (Option String) := do
  let names ← patternOf type
  return guard (!names.isEmpty) *> some s!"⟨{", ".intercalate (names.toList.map toString)}⟩"

private def obtaining : Proposer := fun _ _ => do
  let first? ← (← hypotheses).findSomeM? fun decl => do
    let some pattern ← pattern? (← instantiateMVars decl.type) | return none
    return some { head := s!"obtain {pattern} := {← printLocal decl.fvarId}", isOptional := true : Step }
  return first?.toArray.map .ofStep

private def substituting : Proposer := fun _ _ => do
  let first? ← (← hypotheses).findM? fun decl => do
    let some (_, left, right) := (← instantiateMVars decl.type).cleanupAnnotations.eq? | return false
    return left.isFVar && !right.containsFVar left.fvarId! || right.isFVar && !left.containsFVar right.fvarId!
  first?.toArray.mapM fun decl => return .ofStep { head := s!"subst {← printLocal decl.fvarId}", isOptional := true }

/-- Proves the parts of an `↔`, an `∧` or another structure one by one. -/
private def splitting : Proposer := fun _ goal => do
  let some info ← isInductive? (← whnfD (← goal.getType)).getAppFn.constName | return #[]
  if info.numCtors != 1 || info.numIndices > 0 || info.name == ``Exists then return #[]
  return #[.of "constructor"]

private def choosingSide : Proposer := fun _ goal => do
  return if (← whnfD (← goal.getType)).isAppOf ``Or then #[.of "left", .of "right"] else #[]

/-- Extensionality, where the goal is an equation between functions, sets or structures. -/
private def extending : Proposer := fun _ goal => do
  let some (type, _, _) := (← whnfR (← goal.getType)).eq? | return #[]
  if type.isConstOf ``Nat || type.isConstOf ``Int || type.isFVar then return #[]
  let hidesFunction := !type.isForall && (← whnfD type).isForall
  let name ← freshName `x
  let functions := if hidesFunction then #[.of s!"funext {name}" (trait "a hidden function")] else #[]
  let all := #[.of "ext"] ++ functions ++ if type.isForall ||
    type.isProp then #[] else #[.of "ext1" (trait "one level")]
  return all

/-- Case analysis on a hypothesis: a disjunction, an inductive predicate, or what a definition hides. -/
private def inverting : Proposer := fun _ _ => do
  (← hypotheses).reverse.filterMapM fun decl => do
    let (name, type) := (← printLocal decl.fvarId, ← whnfD (← instantiateMVars decl.type))
    let some info ← isInductive? type.getAppFn.constName | return none
    if info.name == ``Or then return some (.of s!"rcases {name} with {name} | {name}" (trait "a disjunction"))
    if let some pattern ← pattern? type then
      return some (.of s!"obtain {pattern} := {name}" (trait "names a witness"))
    if info.name == ``Nonempty then
      return some (.of s!"obtain ⟨{← freshName `x}⟩ := {name}" (trait "names a witness"))
    if [``Eq, ``Iff, ``True, ``Nat.le, ``Int.NonNeg].contains info.name then return none
    -- With a constructor among its indices, few cases remain.
    let isNarrow ← (type.getAppArgs.drop info.numParams).anyM fun index => isConstructorApp' index
    return some { steps := #[{ head := s!"cases {name}", layout := .cases }]
                  traits := trait "on a constructor" isNarrow ++ trait "recursive" info.isRec ++
                    amount "constructors" (info.numCtors - 1) }

/-- Assumes that an existential goal has no witness. That hypothesis can be instantiated, as often as it takes. -/
private def refuting : Proposer := fun _ goal => do
  unless (← whnfD (← goal.getType)).isAppOf ``Exists do return #[]
  let name ← freshName `h
  let citations ← citeAll #[``not_exists, ``Classical.not_imp, ``Classical.not_forall, ``Classical.not_not, ``ne_eq]
  return #[{ steps := #[{ head := s!"refine Classical.byContradiction fun {name} => ?_" },
    { head := "simp", keyword := "only", citations, tail := s!"at {name}" }] }]

/-- Names the function that a hypothesis `∀ x, ∃ y, …` gives. -/
private def choosing : Proposer := fun _ _ => do
  (← hypotheses).reverse.filterMapM fun decl => do
    let claim ← instantiateMVars decl.type
    unless claim.isForall && claim.getForallBody.isAppOf ``Exists do return none
    return some (.of s!"choose {← freshName `f} {← freshName `h} using {← printLocal decl.fvarId}")

def safeRules : Array Rule := #[
  { id := "intro", applies := (·.target == .forall), fillsHoles := true
    action := .safe fun _ goal => do introducing (← instantiateMVars (← goal.getType)) },
  { id := "obtain", applies := fun shape => shape.hasHypotheses && shape.target != .forall, action := .safe obtaining }]

/-- Whether a library's definition hides a claim about all sets or filters, as `Tendsto` and `IsCompact` do. Such a
definition is used through its lemmas. -/
private def hidesSets (target : Expr) : MetaM Bool := do
  let .forallE _ domain _ _ ← whnfD target | return false
  return (← getEnv).isImportedConst target.getAppFn.constName && [`Set, `Filter].any domain.isAppOf

/-- Through one definition, and through all of them. -/
private def introducingThrough : Proposer := fun _ goal => do
  let target ← instantiateMVars (← goal.getType)
  let (all, one) := (← introducing target (through := true), ← introducing (← whnfD target))
  let traits := trait "hides sets" (← hidesSets target)
  return (distinct (all ++ one)).map (·.with traits)

def logicRules : Array Rule := Array.map ({ · with losesNothing := fun _ => true }) #[
  { id := "intro", source := "through", applies := (·.target matches .not | .order | .other)
    action := .step introducingThrough },
  { id := "subst", applies := fun shape => shape.hasHypotheses && shape.target != .forall
    action := .step substituting },
  { id := "split", name := "splitting", fillsHoles := true, splitsTarget := true
    applies := (·.target matches .and | .iff | .other | .order), action := .step splitting },
  { id := "ext", name := "extensionality", applies := (·.target == .equation), action := .step extending },
  { id := "cases", source := "hypotheses", applies := (·.hasHypotheses), action := .step inverting : Rule }]

def sideRule : Rule :=
  { id := "split", source := "sides", name := "splitting", applies := (·.target matches .or | .other)
    action := .step choosingSide }

def choiceRule : Rule :=
  { id := "forward", source := "choice", name := "forward reasoning", needs? := "choose f h using k"
    applies := fun shape => shape.hasUniversal && shape.target != .forall, losesNothing := fun _ => true
    action := .step choosing }

def refutationRule : Rule :=
  { id := "refute", name := "refutation", applies := (·.target matches .exists | .other), action := .step refuting }

end Mallet.Rules
