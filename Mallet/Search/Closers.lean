module
public import Mallet.Search.Basic
import Lean.Meta.Tactic.Simp.Attr
import Mallet.Script.Print

/-! Lean's finishing tactics, given premises. -/

public section
namespace Mallet.Search
open Lean Meta

private def isEquation (name : Name) : MetaM Bool := do
  let conclusion := (← getConstVal name).type.getForallBody
  return conclusion.isEq || conclusion.isAppOf ``Iff

/-- A lemma whose conclusion or left side is a variable matches everything, and stalls `simp`. -/
private def suitsSimp (name : Name) : MetaM Bool := do
  let conclusion := (← getConstVal name).type.getForallBody
  let left := if conclusion.isEq || conclusion.isAppOfArity ``Iff 2 then conclusion.appFn!.appArg! else conclusion
  return !left.getAppFn.isBVar

/-- `head` is `simp` or one of its kin. With `only`, the default lemmas are left out. -/
def simpStep (context : Context) (head : String) (names : Array Name) (only := false) : MetaM Step := do
  let only := only || context.hints.only
  let defaults ← getSimpTheorems
  let isDefault (name : Name) := !only && defaults.isLemma (.decl name)
  let added ← (names.filter (!isDefault ·)).filterM suitsSimp
  return { head, keyword := if only then "only" else ""
           citations := (← citeAll added) ++ (← citeAll (context.hints.excluded.filter isDefault) "-") }

def simpWith (head : String) (count : Nat) (unfolding : Unfolding := .nothing) (only := false) :
    Strategy := fun context goal => do
  ofStep (← simpStep context head ((← context.premises count) ++ context.definitions unfolding) only) context goal

def grindStep (context : Context) (names : Array Name) (only := false) : MetaM Step := do
  let only := only || context.hints.only
  let citations := (← citeAll names) ++ (← citeAll (if only then #[] else context.hints.excluded) "-")
  -- Without `+lax`, one premise that has no usable pattern fails the whole call.
  let flags := if citations.isEmpty then #[] else #["+lax"]
  return { head := "grind", flags, keyword := if only then "only" else "", citations }

def grindWith (count : Nat) (unfolding : Unfolding := .nothing) (only := false) : Strategy := fun context goal => do
  let inductives := if unfolding matches .nothing then #[] else context.vocabulary.inductives
  let names := (← context.premises count) ++ context.definitions unfolding ++ inductives
  ofStep (← grindStep context names only) context goal

/-- For tactics that bring a library of their own, which `hammer only` rules out. -/
def unlessOnly (strategy : Strategy) : Strategy := fun context goal =>
  if context.hints.only then pure none else strategy context goal

def aesopWith (count : Nat) (unfolding : Unfolding := .nothing) : Strategy := unlessOnly fun context goal => do
  let { citations, .. } ← simpStep context "" ((← context.premises count) ++ context.definitions unfolding)
  ofStep { head := "aesop", citations := citations.filter (!·.text.startsWith "-"),
           brackets := ("(add simp [", "])") } context goal

/-- Aesop with the premises as rules to apply, at `priority` percent. -/
def aesopApplying (count priority : Nat) : Strategy := unlessOnly fun context goal => do
  -- Aesop warns of an `↔` that is given as such a rule.
  let rules ← (← context.premises count).filterM fun name =>
    return !(← getConstVal name).type.getForallBody.isAppOf ``Iff
  ofStep { head := "aesop", citations := ← citeAll rules, brackets := (s!"(add unsafe {priority}% apply [", "])") }
    context goal

/-- Each fails at once unless the file imports it. -/
def libraryTactics : Strategy := unlessOnly <| firstOf <|
  ["ring", "linarith", "positivity", "norm_num", "tauto", "gcongr", "abel", "order", "decide",
    "infer_instance"].map (tactic · |>.within 150)

/-- `simp` with one premise or definition at a time, in either direction. Several together often loop. -/
def simpWithEach (count : Nat) : Strategy := fun context goal => do
  let head := if ← (← hypotheses).anyM (isProp ·.type) then "simp_all" else "simp"
  (context.definitions .all ++ (← context.premises count)).findSomeM? fun name => do
    let step ← simpStep context head #[name]
    let reversed ← if ← isEquation name then citeAll #[name] "← " else pure #[]
    let steps := [step, { step with citations := reversed }].filter (!·.citations.isEmpty)
    firstOf (steps.map (ofStep · |>.within 80)) context goal

/-- `simp` with two premises or definitions at a time. -/
def simpWithPairs (count : Nat) : Strategy := fun context goal => do
  let names := (context.definitions .all).take 3 ++ (← context.premises count)
  let pairs := names.zipIdx.flatMap fun (name, index) => (names.take index).map (#[·, name])
  pairs.findSomeM? fun pair => do
    let step ← simpStep context "simp_all" pair
    if step.citations.size < 2 then return none
    (ofStep step).within 60 context goal

/-- The goal as a special case of one premise, up to simplification. -/
def simpaUsing (count : Nat) : Strategy := fun context goal => do
  (← citeAll (← context.premises count)).findSomeM? fun { name, text } => do
    let rec explicitArguments : Expr → Nat
      | .forallE _ _ body info => explicitArguments body + (if info.isExplicit then 1 else 0)
      | _ => 0
    let holes := String.join (List.replicate (explicitArguments (← getConstVal name).type) " _")
    let step ← simpStep context "simpa" (context.definitions .own)
    let isDefault := (← getSimpTheorems).isLemma (.decl name) && !context.hints.only
    let citations := step.citations ++ (← if isDefault then citeAll #[name] "-" else pure #[])
    (ofStep { step with citations, tail := s!"using {text}{holes}" }).within 80 context goal

end Mallet.Search
