module
public import Mallet.Search.Breadth
public import Mallet.Search.Tree
import Mallet.Script.Print
import Mallet.Search.Backward
import Mallet.Search.Closers
import Mallet.Search.Induction
import Mallet.Search.Openings
import Mallet.Search.Provers

/-! What best-first search may do at a goal. -/

namespace Mallet.Search
open Lean Meta

def offering (heads : Array String) : Offer := fun _ _ => pure (heads.map ({ head := · }))

/-- `heads`, where the target is an application of one of `names`. -/
def onTarget (names : List Name) (heads : Array String) : Offer := fun context goal => do
  if names.any (← whnfR (← goal.getType)).isAppOf then offering heads context goal else return #[]

def exposing : Offer := fun _ _ =>
  return if (← hiddenLocals).isEmpty then #[] else #[{ head := "expose_names", isOptional := true }]

/-- Takes apart each hypothesis for which `pattern?` has a pattern. -/
def destructing (pattern? : String → Expr → MetaM (Option String)) : Offer := fun _ _ => do
  (← hypotheses).filterMapM fun decl => do
    let name ← printLocal decl.fvarId
    return (← pattern? name (← whnfR decl.type)).map ({ head := s!"obtain {·} := {name}" })

def conjunctions : Offer := destructing fun name type => do
  if type.isAppOf ``And then return s!"⟨{name}, {← freshName `h}⟩"
  if type.isAppOf ``Exists then witnessPattern? type else return none

def disjunctions : Offer := destructing fun name type =>
  return if type.isAppOf ``Or then s!"{name} | {name}" else none

def applyingHypotheses : Offer := fun _ _ => do
  (← hypotheses).filterMapM fun decl => do
    unless ← isProp decl.type <&&> return (← whnfD decl.type).isForall do return none
    return some { head := s!"apply {← printLocal decl.fvarId}" }

def normalising : Offer := fun context _ => return #[← simpStep context "simp_all" (context.definitions .own)]

/-- Logic and simplification, much as Aesop's built-in rules. They use no selected premise. -/
public def logicMoves : Array Move := #[
  { priority := 100, action := .step introSteps },
  { priority := 100, action := .step exposing },
  { priority := 100, action := .step conjunctions },
  { priority := 100, action := .close <| firstOf [
      (tactic "assumption").within 50, (tactic "rfl").within 50, (simpWith "simp_all" 0 .own).within 200] },
  { priority := 100, action := .step disjunctions },
  { priority := 90, action := .step (onTarget [``And, ``Iff] #["constructor"]) },
  { priority := 70, action := .step normalising },
  { priority := 60, action := .step (onTarget [``Eq] #["ext"]) },
  { priority := 60, action := .step (offering #["subst_vars", "split"]) },
  { priority := 50, action := .close (firstOf [(tactic "omega").within 100, libraryTactics]) },
  { priority := 50, action := .step applyingHypotheses },
  { priority := 40, action := .step (onTarget [``Or] #["left", "right"]) },
  -- It finds witnesses, and what else a step would leave as a metavariable.
  { priority := 40, action := .close ((backward 0 .default 6).within 100) }]

public def applyMoves (breadth : Breadth) : Array Move :=
  let { applyPremises := count, applyPriority := priority, .. } := breadth
  #[{ priority, usesPremises := true, action := .close ((backward count .default 9).within 200) },
    { priority, usesPremises := true, action := .step (applySteps count) }]

public def allProvers : List String := ["z3", "cvc5"] ++ tptpSlices

public def proverMove (breadth : Breadth) : Move :=
  { priority := breadth.proverPriority, usesPremises := true
    action := .close ((prove allProvers breadth.proverPremises 800).within 3000) }

/-- What the paper's search does not have. -/
public def furtherMoves (induction : Bool) : Array Move := #[
  { priority := 30, usesPremises := true, action := .close ((grindWith 16 .own).within 300) },
  { priority := 15, action := .step casesSteps }] ++
  if induction then #[{ priority := 15, action := .step inductionSteps }] else #[]

end Mallet.Search
