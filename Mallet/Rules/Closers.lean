module
public import Mallet.Search.Rule
import Lean.Meta.Eqns
import Lean.Meta.RecExt
import Lean.Meta.Tactic.Simp.Attr
import Mallet.Compat
import Mallet.Magnitude.Coefficients
import Mallet.Rules.Excerpt
import Mallet.Rules.Matcher
import Mallet.Script.Print

/-! Lean's finishing tactics, given premises. -/

public section
namespace Mallet.Rules
open Lean Meta Search

def isEquation (name : Name) : MetaM Bool := do
  let conclusion := (← getConstVal name).type.getForallBody
  return conclusion.isEq || conclusion.isAppOf ``Iff

/-- A lemma whose conclusion or left side is a variable matches everything, and stalls `simp`. -/
private def judgeForSimp (name : Name) : MetaM Bool := do
  -- A recursive function with just one equation would be unfolded for ever.
  if ← pure ((← getAsyncConstInfo name).kind == .defn) <&&> isRecursiveDefinition name then
    return (← quietly? (getEqnsFor? name)).join.any (·.size > 1)
  let conclusion := (← getConstVal name).type.getForallBody
  let left := if conclusion.isEq || conclusion.isAppOfArity ``Iff 2 then conclusion.appFn!.appArg! else conclusion
  return !left.getAppFn.isBVar

private structure SuitsSimp where
  holds : Bool
  deriving TypeName

private def suitsSimp (context : GoalContext) (name : Name) : MetaM Bool :=
  SuitsSimp.holds <$> context.cachedFor name (.mk <$> judgeForSimp name)

/-- `head` is `simp` or one of its kin. With `only`, the default lemmas are left out. -/
def simpStep (context : GoalContext) (head : String) (names : Array Name) (only := false) : MetaM Step := do
  let only := only || context.hints.only
  let defaults ← getSimpTheorems
  let isDefault (name : Name) := !only && (defaults.isLemma (.decl name) || defaults.isDeclToUnfold name)
  let added ← (names.toList.eraseDups.toArray.filter (!isDefault ·)).filterM (suitsSimp context)
  return { head, keyword := if only then "only" else ""
           citations := (← citing context added) ++ (← citing context (context.hints.excluded.filter isDefault) "-") }

/-- `simp_all` where there are hypotheses for it to use. -/
def simpHead : MetaM String := return if (← hypotheses).isEmpty then "simp" else "simp_all"

def simpWith (context : GoalContext) (count : Nat) (unfolding : Unfolding := .nothing) (only := false) :
    MetaM Step := do
  simpStep context (← simpHead) ((← context.premises count) ++ context.definitions unfolding) only

/-- `simp [*]` rewrites with each hypothesis as it stands, where `simp_all` may first rewrite it away. -/
def withHypotheses (step : Step) : Step := { step with citations := step.citations.push { text := "*", name := `«*» } }

def grindStep (context : GoalContext) (names : Array Name) (only := false) : MetaM Step := do
  let only := only || context.hints.only
  let citations := (← citing context names) ++ (← citing context (if only then #[] else context.hints.excluded) "-")
  -- Without `+lax`, one premise that has no usable pattern fails the whole call.
  let flags := if citations.isEmpty then #[] else #["+lax"]
  return { head := "grind", flags, keyword := if only then "only" else "", citations }

/-- If `grind` stops at limits of its own, the next round raises them. -/
private def grindBy (names : Array Name) (flags : Array String) : Closer := fun context goal => do
  unless ← canParse "grind" do context.didNotRun; return none
  let step ← grindStep context names
  let raised := if context.round == 0 then #[] else #[Compat.moreSplits 30, "(ematch := 10)", "(gen := 12)"]
  let step := { step with flags := step.flags ++ flags ++ raised }
  orUndo do
    try return guard (← context.runner.run [goal] step.render).isEmpty *> some (.of step)
    catch error =>
      if context.round == 0 && error.toMessageData.hasTag (· == `limits) then context.askForMore
      return none

private def grindWith (count : Nat) (unfolding : Unfolding) : Closer := fun context goal => do
  let names := (← context.premises count) ++ context.definitions unfolding ++ context.vocabulary.inductives
  -- By default it uses a conditional lemma only where the condition is known, and never splits on that.
  grindBy names (if count > 0 then #["+splitImp"] else #[]) context goal

/-- With just the definitions that the goal itself names, and a recursive one only if it is given a constructor. The
others can drown `grind` in cases. -/
private def grindShallowly : Closer := fun context goal => do
  let (places, { own, inductives, .. }) := (← placesOf goal, context.vocabulary)
  let named ← own.filterM fun name => do
    let isRecursive ← isRecursiveDefinition name
    return context.hints.definitions.contains name ||
      places.any fun { glance, .. } => (if isRecursive then glance.onConstructors else glance.symbols).contains name
  if named.size == own.size + inductives.size then context.didNotRun; return none
  grindBy (context.hints.lemmas ++ named) #[] context goal

/-- Tuned: the most lemmas of an excerpt that a tactic is given at first. -/
private def excerptSize : Nat := 10

/-- First with the project's lemmas alone, and then with ever more. -/
private def grindByExcerpt : Closer := fun context goal => do
  let { lemmas, definitions } ← excerptFor context goal (pure (context.width != 0) <||> isAtHand context ·)
  let count := excerptSize * 2 ^ context.width
  context.effort.modify ({ · with leftPremises := lemmas.size > count })
  let isNew ← if context.width == 0 then pure (!lemmas.isEmpty || definitions.size < context.vocabulary.own.size)
    else pure (decide (lemmas.size > excerptSize)) <||> lemmas.anyM (notM <| isAtHand context ·)
  unless isNew do context.didNotRun; return none
  grindBy (lemmas.take count ++ definitions) #["+splitImp"] context goal

/-- Those of `steps` whose tactics the file imports. They bring libraries, which `hammer only` rules out. -/
def imported (context : GoalContext) (steps : Array Step) : MetaM (Array Proposal) := do
  if context.hints.only then return #[]
  return (← steps.filterM (canParse ·.head)).map fun step => { steps := #[step], traits := trait s!"says {step.head}" }

private def aesopWith (count : Nat) (unfolding : Unfolding) : Proposer := fun context _ => do
  unless ← canParse "aesop" do return #[]
  let { citations, .. } ← simpWith context count unfolding
  imported context #[{ head := "aesop", citations := citations.filter (!·.text.startsWith "-")
                       brackets := ("(add simp [", "])") }]

/-- Aesop with the premises as rules to apply, at `priority` percent. -/
def aesopApplying (count priority : Nat) : Proposer := fun context _ => do
  unless ← canParse "aesop" do return #[]
  -- Aesop warns of an `↔` that is given as such a rule.
  let rules ← (← context.premises count).filterM fun name =>
    return !(← getConstVal name).type.getForallBody.isAppOf ``Iff
  imported context #[{ head := "aesop", citations := ← citing context rules
                       brackets := (s!"(add unsafe {priority}% apply [", "])") }]

def distinct (proposals : Array Proposal) : Array Proposal :=
  (proposals.toList.eraseDupsBy (·.steps.map (·.render) == ·.steps.map (·.render))).toArray

/-- A way to call `simp`, under the name that the model knows it by. If it `mustClose`, what it leaves is of no use. -/
private def simpAs (name : String) (step : Step) (mustClose := false) : Proposal :=
  { steps := #[step], mustClose, traits := trait s!"simp {name}" ++ amount "lemmas cited" step.citations.size }

/-- As far as the definitions go; or by their lemmas alone, which unfolding would keep from matching. -/
private def plainSimp : Proposer := fun context _ => do
  let unfolding ← simpStep context "simp" (context.hints.lemmas ++ context.definitions .own)
  let starred := if (← hypotheses).isEmpty then #[] else #[simpAs "starred" (withHypotheses unfolding)]
  return distinct (#[simpAs "unfolding" (← simpWith context 0 .own), simpAs "everywhere" (← simpWith context 0),
    simpAs "target" (← simpStep context "simp" #[])] ++ starred)

private def simpByExcerpt : Proposer := fun context goal => do
  let rewrites (name : Name) := suitsSimp context name <&&> do
    let { isEquation, assumptions, .. } ← outlineOf context name
    return isEquation || assumptions == 0
  let excerpts := #[(← excerptFor context goal fun name => isAtHand context name <&&> rewrites name, []),
    (← excerptFor context goal rewrites, trait "with the library")]
  distinct <$> excerpts.flatMapM fun ({ lemmas, definitions }, traits) => do
    if lemmas.isEmpty && definitions.size == context.vocabulary.own.size then return #[]
    let step ← simpStep context "simp" (lemmas.take excerptSize ++ definitions)
    return Array.map (·.with traits) <| if (← hypotheses).isEmpty then #[simpAs "target" step]
      else #[simpAs "starred" (withHypotheses step), simpAs "everywhere" { step with head := "simp_all" }]

private def simpWithPremises : Proposer := fun context _ => do
  return distinct <| Array.filter (·.steps.all (!·.citations.isEmpty)) #[simpAs "few" (← simpWith context 4 .own),
    simpAs "many" (← simpWith context 16) (mustClose := true),
    simpAs "all" (← simpWith context 8 .all) (mustClose := true), simpAs "definitions" (← simpWith context 0 .all),
    simpAs "only few" (← simpWith context 6 (only := true)),
    simpAs "only many" (← simpWith context 12 .own (only := true)) (mustClose := true)]

/-- `simp` with one premise or definition at a time, in either direction. Several together often loop. -/
private def simpWithEach (count : Nat) : Proposer := fun context goal => do
  let (head, glances) := (← simpHead, (← placesOf goal).map (·.glance))
  let definitions ← ((context.definitions .all).take 6).mapM fun name => return {
    steps := #[← simpStep context head #[name]]
    traits := trait "a definition" ++ trait "found" (glances.any (·.symbols.contains name)) : Proposal }
  let premises ← (← knownPremises context count).flatMapM fun fact => do
    let (step, whole) := (← simpStep context head #[fact.name], fact.outline.conclusion)
    let using_ (step : Step) (pattern : Pattern) (traits : Traits) : Proposal :=
      { steps := #[step], traits := traits ++ fact.usedFor pattern ++
          trait "found" (glances.any (pattern.missingIn · == 0)) }
    let some (left, right) := fact.outline.sides?.filter fun _ =>
      fact.outline.isEquation | return #[using_ step whole []]
    let reversed ← if right.size == 0 then pure #[] else citing context #[fact.name] "← "
    return #[using_ step left (growthOf "replacement" left.size right.size),
      using_ { step with citations := reversed } right (trait "reversed" ++
        growthOf "replacement" right.size left.size)]
  return (definitions ++ premises).filter (·.steps.all (!·.citations.isEmpty))

private def simpWithPairs (count : Nat) : Proposer := fun context _ => do
  let (names, head) := ((context.definitions .all).take 3 ++ (← context.premises count), ← simpHead)
  let pairs := names.zipIdx.flatMap fun (name, index) => (names.take index).map (#[·, name])
  return ((← pairs.mapM (simpStep context head ·)).filter (·.citations.size ≥ 2)).map .ofStep

/-- A ` _` for each explicit argument that a fact of this type takes. -/
def explicitHoles : Expr → String
  | .forallE _ _ body kind => (if kind.isExplicit then " _" else "") ++ explicitHoles body
  | _ => ""

/-- The goal as a special case of one fact, up to simplification. -/
private def simpaUsing (count : Nat) : Proposer := fun context goal => do
  let (step, target) := (← simpStep context "simpa" (context.definitions .own), ← Place.of (← goal.getType))
  (((← knownHypotheses context).take 4) ++ (← knownPremises context count)).filterMapM fun fact => do
    let some text ← fact.text? | return none
    let holes := explicitHoles (← instantiateMVars (← inferType (← fact.proof)))
    let isDefault := (← getSimpTheorems).isLemma (.decl fact.name) && !context.hints.only
    let citations := step.citations ++ (← if isDefault then citing context #[fact.name] "-" else pure #[])
    let conclusion := fact.outline.conclusion
    return some { steps := #[{ step with citations, tail := s!"using {text}{holes}" }]
                  traits := fact.usedFor conclusion ++ amount "missing symbols" (conclusion.missingIn target.glance) }

private def libraryTactics : Proposer := fun context _ => imported context <|
  #["norm_num", "tauto", "order", "decide", "infer_instance"].map ({ head := · })

def trivialRule : Rule :=
  { id := "rfl", fillsHoles := true, action := .close (firstOf [tactic "rfl", tactic "assumption"]) }

def omegaOrLia : Closer := fun context goal => do
  tactic (if ← Magnitude.stallsOmega goal then "lia" else "omega") context goal

def omegaRule : Rule := { id := "omega", applies := (·.hasArithmetic), action := .close omegaOrLia }

def simpRule : Rule := { id := "simp", action := .step plainSimp }

def libraryRule : Rule := { id := "library", name := "arithmetic", action := .finish libraryTactics }

def closingRules : Array Rule := #[trivialRule, omegaRule, simpRule, libraryRule,
  { id := "simp", source := "premises", usesPremises := true, action := .step simpWithPremises },
  { id := "simp", source := "excerpt", usesPremises := true, action := .step simpByExcerpt },
  { id := "simp", source := "each", usesPremises := true, widths := 1, action := .finish (simpWithEach 16) },
  { id := "simp", source := "pairs", usesPremises := true, action := .finish (simpWithPairs 7) },
  { id := "simp", source := "using", usesPremises := true, widths := 1, action := .finish (simpaUsing 12) },
  { id := "grind", action := .close (grindWith 0 .own) },
  { id := "grind", source := "shallow", applies := fun shape => shape.hasDefinitions || shape.hasPredicates
    action := .close grindShallowly },
  { id := "grind", source := "premises", usesPremises := true, widths := 3, action := .close (grindWith 4 .own) },
  { id := "grind", source := "excerpt", usesPremises := true, widths := 2, action := .close grindByExcerpt },
  { id := "grind", source := "unfolding", usesPremises := true, action := .close (grindWith 8 .all) },
  { id := "aesop-simp", name := "aesop", needs? := "aesop", action := .finish (aesopWith 0 .own) },
  { id := "aesop-simp", source := "premises", name := "aesop", needs? := "aesop", usesPremises := true
    action := .finish (aesopWith 8 .all) }]

end Mallet.Rules
