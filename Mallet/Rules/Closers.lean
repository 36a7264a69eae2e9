module
public import Mallet.Search.Rule
import Lean.Meta.Eqns
import Lean.Meta.RecExt
import Lean.Meta.Tactic.Simp.Attr
import Mallet.Compat
import Mallet.Magnitude.Coefficients
import Mallet.Script.Print

/-! Lean's finishing tactics, given premises. -/

public section
namespace Mallet.Rules
open Lean Meta Search

def isEquation (name : Name) : MetaM Bool := do
  let conclusion := (← getConstVal name).type.getForallBody
  return conclusion.isEq || conclusion.isAppOf ``Iff

/-- A lemma whose conclusion or left side is a variable matches everything, and stalls `simp`. -/
private def suitsSimp (name : Name) : MetaM Bool := do
  -- A recursive function with just one equation would be unfolded for ever.
  if ← isRecursiveDefinition name then return (← quietly? (getEqnsFor? name)).join.any (·.size > 1)
  let conclusion := (← getConstVal name).type.getForallBody
  let left := if conclusion.isEq || conclusion.isAppOfArity ``Iff 2 then conclusion.appFn!.appArg! else conclusion
  return !left.getAppFn.isBVar

/-- `head` is `simp` or one of its kin. With `only`, the default lemmas are left out. -/
def simpStep (context : GoalContext) (head : String) (names : Array Name) (only := false) : MetaM Step := do
  let only := only || context.hints.only
  let defaults ← getSimpTheorems
  let isDefault (name : Name) := !only && (defaults.isLemma (.decl name) || defaults.isDeclToUnfold name)
  let added ← (names.toList.eraseDups.toArray.filter (!isDefault ·)).filterM suitsSimp
  return { head, keyword := if only then "only" else ""
           citations := (← citeAll added) ++ (← citeAll (context.hints.excluded.filter isDefault) "-") }

/-- `simp_all` where there are hypotheses for it to use. -/
def simpHead : MetaM String := return if (← hypotheses).isEmpty then "simp" else "simp_all"

def simpWith (context : GoalContext) (count : Nat) (unfolding : Unfolding := .nothing) (only := false) :
    MetaM Step := do
  simpStep context (← simpHead) ((← context.premises count) ++ context.definitions unfolding) only

/-- `simp [*]` rewrites with each hypothesis as it stands, where `simp_all` may first rewrite it away. -/
def withHypotheses (step : Step) : Step := { step with citations := step.citations.push { text := "*", name := `«*» } }

def grindStep (context : GoalContext) (names : Array Name) (only := false) : MetaM Step := do
  let only := only || context.hints.only
  let citations := (← citeAll names) ++ (← citeAll (if only then #[] else context.hints.excluded) "-")
  -- Without `+lax`, one premise that has no usable pattern fails the whole call.
  let flags := if citations.isEmpty then #[] else #["+lax"]
  return { head := "grind", flags, keyword := if only then "only" else "", citations }

/-- If `grind` stops at limits of its own, the next round raises them. -/
def grindWith (count : Nat) (unfolding : Unfolding) : Closer := fun context goal => do
  unless ← canParse "grind" do context.didNotRun; return none
  let inductives := if unfolding == .nothing then #[] else context.vocabulary.inductives
  let step ← grindStep context ((← context.premises count) ++ context.definitions unfolding ++ inductives)
  let raised := if context.round == 0 then #[] else #[Compat.moreSplits 30, "(ematch := 10)", "(gen := 12)"]
  let step := { step with flags := step.flags ++ raised }
  orUndo do
    try return guard (← context.runner.run [goal] step.render).isEmpty *> some (.of step)
    catch error =>
      if context.round == 0 && error.toMessageData.hasTag (· == `limits) then context.askForMore
      return none

/-- Those of `steps` whose tactics the file imports. They bring libraries, which `hammer only` rules out. -/
def imported (context : GoalContext) (steps : Array Step) : MetaM (Array Proposal) := do
  if context.hints.only then return #[]
  return (← steps.filterM (canParse ·.head)).map .ofStep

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
  imported context #[{ head := "aesop", citations := ← citeAll rules
                       brackets := (s!"(add unsafe {priority}% apply [", "])") }]

def distinct (steps : Array Step) : Array Proposal :=
  (steps.toList.eraseDupsBy (·.render == ·.render)).toArray.map .ofStep

private def plainSimp : Proposer := fun context _ => do
  let unfolding ← simpStep context "simp" (context.hints.lemmas ++ context.definitions .own)
  let starred := if (← hypotheses).isEmpty then #[] else #[withHypotheses unfolding]
  return distinct (#[← simpWith context 0 .own, ← simpStep context "simp" #[]] ++ starred ++
    #[← simpWith context 0])

private def simpWithPremises : Proposer := fun context _ =>
  return distinct #[← simpWith context 4 .own, ← simpWith context 16, ← simpWith context 8 .all,
    ← simpWith context 0 .all, ← simpWith context 12 .own (only := true)]

/-- `simp` with one premise or definition at a time, in either direction. Several together often loop. -/
private def simpWithEach (count : Nat) : Proposer := fun context _ => do
  let steps ← ((context.definitions .all).take 6 ++ (← context.premises count)).flatMapM fun name => do
    let step ← simpStep context (← simpHead) #[name]
    let reversed ← if ← isEquation name then citeAll #[name] "← " else pure #[]
    return #[step, { step with citations := reversed }].filter (!·.citations.isEmpty)
  return distinct steps

private def simpWithPairs (count : Nat) : Proposer := fun context _ => do
  let names := (context.definitions .all).take 3 ++ (← context.premises count)
  let pairs := names.zipIdx.flatMap fun (name, index) => (names.take index).map (#[·, name])
  return distinct ((← pairs.mapM (simpStep context (← simpHead) ·)).filter (·.citations.size ≥ 2))

/-- A ` _` for each explicit argument that a fact of this type takes. -/
def explicitHoles : Expr → String
  | .forallE _ _ body kind => (if kind.isExplicit then " _" else "") ++ explicitHoles body
  | _ => ""

/-- The goal as a special case of one premise, up to simplification. -/
private def simpaUsing (count : Nat) : Proposer := fun context _ => do
  let step ← simpStep context "simpa" (context.definitions .own)
  (← citeAll (← context.premises count)).mapM fun { name, text } => do
    let holes := explicitHoles (← getConstVal name).type
    let isDefault := (← getSimpTheorems).isLemma (.decl name) && !context.hints.only
    let citations := step.citations ++ (← if isDefault then citeAll #[name] "-" else pure #[])
    return { steps := #[{ step with citations, tail := s!"using {text}{holes}" }] }

private def libraryTactics : Proposer := fun context _ => imported context <|
  #["norm_num", "tauto", "order", "decide", "infer_instance"].map ({ head := · })

def trivialRule : Rule :=
  { id := "rfl", millis := 2, budget := 30, fillsHoles := true
    prior := fun shape => if shape.comparesReals && shape.target == .order && !shape.hasHoles then 0.04 else 0.12
    action := .close (firstOf [tactic "rfl", tactic "assumption"]) }

def omegaOrLia : Closer := fun context goal => do
  tactic (if ← Magnitude.stallsOmega goal then "lia" else "omega") context goal

def omegaRule : Rule :=
  { id := "omega", millis := 3, budget := 100, action := .close omegaOrLia
    prior := fun shape => if !shape.hasArithmetic then 0 else if shape.comparesReals then 0.005 else 0.15 }

def simpRule : Rule :=
  { id := "simp", millis := 10, budget := 120, action := .finish plainSimp
    prior := fun shape => if shape.comparesReals && shape.target == .order && !shape.path.isEmpty then 0.04 else 0.3 }

def libraryRule : Rule :=
  { id := "library", name := "arithmetic", prior := fun _ => 0.03, millis := 10, budget := 100
    action := .finish libraryTactics }

/-- These are part of every schedule that lists rules. -/
def closingRules : Array Rule := #[trivialRule, omegaRule, simpRule,
  { id := "grind", millis := 35, budget := 500, action := .close (grindWith 0 .own)
    prior := fun shape => if shape.hasDefinitions || shape.hasPredicates then 0.65 else 0.4 },
  { id := "simp-premises", name := "simp", usesPremises := true, millis := 20, budget := 120
    prior := fun shape => if shape.hasRecursion && !shape.path.isEmpty then 0.3 else 0.12
    action := .finish simpWithPremises },
  { id := "grind-16", name := "grind", usesPremises := true, prior := fun _ => 0.2, millis := 100, budget := 400
    action := .close (grindWith 16 .own) }]

def furtherClosingRules : Array Rule := #[libraryRule,
  { id := "grind-4", name := "grind", usesPremises := true, prior := fun _ => 0.12, millis := 55, budget := 450
    action := .close (grindWith 4 .own) },
  { id := "grind-unfold", name := "grind", usesPremises := true, prior := fun _ => 0.1, millis := 100, budget := 400
    action := .close (grindWith 8 .all) },
  { id := "grind-64", name := "grind", usesPremises := true, prior := fun _ => 0.025, millis := 400, budget := 900
    action := .close (grindWith 64 .own) },
  { id := "simp-each", name := "simp", usesPremises := true, prior := fun _ => 0.02, millis := 12, budget := 60
    action := .finish (simpWithEach 16) },
  { id := "simp-pairs", name := "simp", usesPremises := true, prior := fun _ => 0.005, millis := 12, budget := 60
    action := .finish (simpWithPairs 8) },
  { id := "simpa", name := "simp", usesPremises := true, prior := fun _ => 0.008, millis := 12, budget := 60
    action := .finish (simpaUsing 12) },
  { id := "aesop-simp", name := "aesop", prior := fun _ => 0.08, millis := 100, budget := 350
    action := .finish (aesopWith 0 .own) },
  { id := "aesop-premises", name := "aesop", usesPremises := true, prior := fun _ => 0.05, millis := 150, budget := 400
    action := .finish (aesopWith 8 .all) }]

end Mallet.Rules
