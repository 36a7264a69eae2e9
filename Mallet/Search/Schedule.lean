module
public import Mallet.Search.Moves
import Mallet.Search.Backward
import Mallet.Search.Closers
import Mallet.Search.Counterexample
import Mallet.Search.Diagonal
import Mallet.Search.Induction
import Mallet.Search.Openings
import Mallet.Search.Provers
import Mallet.Search.Rewriting

/-! The attempts that `hammer` makes by default. -/

namespace Mallet.Search

public inductive Family where
  | direct | prover | induction
  deriving BEq

public structure Attempt where
  /-- As a schedule names it. -/
  id : String
  /-- As a failure lists it. -/
  name : String
  family : Family := .direct
  /-- If so, it waits for them before its own clock starts. -/
  needsPremises : Bool := true
  millis : Nat
  strategy : Strategy

/-- The processor time that the schedule is made for: ten seconds on two cores. -/
public def scheduleMillis : Nat := 20000

def trivial : Strategy :=
  firstOf [(tactic "rfl").within 100, (tactic "assumption").within 50, (tactic "omega").within 100]

/-- Closes a subgoal with no selected premise. -/
def plainLeaf : Strategy :=
  firstOf [(tactic "rfl").within 50, (simpWith "simp_all" 0 .own).within 200, (grindWith 0 .own).within 400]

def leaf : Strategy := firstOf [
  (tactic "rfl").within 50, (simpWith "simp_all" 0 .own).within 150, (backward 16 .default 6).within 100,
  (simpWith "simp_all" 8 .all).within 150, (grindWith 16 .own).within 300]

/-- For the cases of an induction that needs a lemma or two. -/
public def stepLeaf : Strategy := firstOf [
  (simpWith "simp_all" 0 .own).within 150, (grindWith 3 .own).within 400, (simpWith "simp_all" 8 .own).within 200]

def quickLeaf : Strategy :=
  firstOf [(tactic "assumption").within 30, (simpWith "simp_all" 0 .own).within 80, (grindWith 8 .own).within 150]

/-- Cheap enough to follow each of many rewrites. -/
def rewriteLeaf : Strategy := firstOf [
  (simpWith "simp_all" 0).within 40, (backward 16 .instances 4).within 30, (simpWith "simp_all" 4).within 40]

/-- For the few goals that one structural step leaves. -/
def deepLeaf : Strategy := firstOf [
  (unlessOnly (tactic "simp [*]")).within 80, (simpWith "simp_all" 4).within 100, (backward 32 .default 9).within 200,
  (simpWithEach 12).within 250, (aesopWith 0 .all).within 250, (grindWith 24 .all).within 400]

def onOwnDefinitions (strategy : Strategy) : Strategy := fun context goal =>
  if (context.definitions .own).isEmpty && context.vocabulary.inductives.isEmpty then pure none
  else strategy context goal

/-- The open file has a class or structure with laws, and so no library of their consequences. -/
def onOwnLaws (strategy : Strategy) : Strategy := fun context goal => do
  if context.vocabulary.laws.all (← Lean.getEnv).isImportedConst then pure none else strategy context goal

def diagonal : Strategy := diagonalThen (firstOf [(grindWith 0).within 200, (simpWith "simp_all" 0).within 100])

/-- In the order that `mallet train schedule` gives: `docs/figures.md` has the command.
`moves` are those of the best-first search. -/
public def defaultAttempts (breadth : Breadth) (moves : Array Move) : Array Attempt := #[
  { id := "rfl", name := "rfl", needsPremises := false, millis := 300, strategy := trivial },
  { id := "simp", name := "simp", needsPremises := false, millis := 400
    strategy := firstOf [simpWith "simp" 0, simpWith "simp_all" 0 .own] },
  { id := "grind", name := "grind", needsPremises := false, millis := 400, strategy := grindWith 0 .own },
  { id := "apply", name := "premise application", millis := 400, strategy := backward 32 .default },
  { id := "simp-premises", name := "simp", millis := 400
    strategy := firstOf [
      (simpWith "simp_all" 4).within 100, (simpWith "simp_all" 16).within 150, simpWith "simp_all" 8 .all] },
  { id := "grind-16", name := "grind", millis := 700, strategy := grindWith 16 .own },
  { id := "counterexample", name := "small values", needsPremises := false, millis := 150, strategy := counterexample },
  { id := "induct-own", name := "induction", family := .induction, needsPremises := false, millis := 1500
    strategy := onOwnDefinitions (inductionThen plainLeaf) },
  { id := "rewrite", name := "rewriting", millis := 900, strategy := rewriteThen 24 rewriteLeaf },
  { id := "induct-lemmas", name := "induction", family := .induction, millis := 1500
    strategy := onOwnDefinitions (inductionThen stepLeaf) },
  { id := "grind-unfold", name := "grind", millis := 700, strategy := grindWith 8 .all },
  { id := "eliminate", name := "induction", family := .induction, millis := 900, strategy := eliminatorThen 32 leaf },
  { id := "aesop-simp", name := "aesop", millis := 500, strategy := aesopWith 0 .own },
  { id := "split-z3", name := "Z3", family := .prover, millis := 2000
    strategy := firstOf [extThen (prove ["z3"] 32 400 .all), splitThen (prove ["z3"] 32 400)] },
  { id := "z3", name := "Z3", family := .prover, millis := 2000, strategy := prove ["z3"] 32 500 },
  { id := "apply-deep", name := "premise application", millis := 1500, strategy := applyThen 8 deepLeaf },
  { id := "cvc5-laws", name := "cvc5", family := .prover, millis := 5000
    strategy := onOwnLaws (prove ["cvc5-enumerating"] 8 2500) },
  { id := "induct-deep", name := "induction", family := .induction, millis := 2500
    strategy := onOwnDefinitions (inductionThen (firstOf [plainLeaf, (grindWith 12 .own).within 700, deepLeaf])) },
  { id := "library", name := "arithmetic", millis := 500, strategy := introducing libraryTactics },
  { id := "cases-deep", name := "cases", millis := 1200
    strategy := firstOf [casesThen deepLeaf, eliminatorThen 48 deepLeaf] },
  { id := "diagonal", name := "a diagonal argument", millis := 800, strategy := diagonal },
  { id := "refute", name := "refutation", family := .prover, millis := 2000
    strategy := refutingThen (firstOf [diagonal, seeding (prove ["z3", "cvc5-enumerating"] 0 500)]) },
  { id := "aesop-apply", name := "aesop", millis := 1000
    strategy := aesopApplying breadth.applyPremises breadth.applyPriority },
  { id := "rewrite-twice", name := "rewriting", millis := 1500
    strategy := rewriteThen 12 (firstOf [rewriteThen 12 rewriteLeaf, (grindWith 8).within 120]) },
  { id := "apply-64", name := "premise application", millis := 800, strategy := unpacking (backward 64 .instances) },
  { id := "cvc5", name := "cvc5", family := .prover, millis := 2500, strategy := prove ["cvc5"] 16 700 .all },
  { id := "aesop-premises", name := "aesop", millis := 700, strategy := aesopWith 8 .all },
  { id := "apply-close", name := "premise application", millis := 900, strategy := applyThen 16 quickLeaf },
  { id := "tptp", name := "TPTP provers", family := .prover, millis := 6000, strategy := prove tptpSlices 32 1000 },
  { id := "induct", name := "induction", family := .induction, millis := 1200, strategy := inductionThen leaf },
  { id := "simp-z3", name := "simp", millis := 1500
    strategy := simpThen 0 .own false (firstOf [prove ["z3"] 24 400, deepLeaf]) },
  { id := "best-first", name := "best-first search", millis := 4000, strategy := bestFirst moves },
  { id := "split-deep", name := "splitting", millis := 1500
    strategy := firstOf [extThen deepLeaf, splitThen deepLeaf, introThen deepLeaf] },
  { id := "simp-each", name := "simp", millis := 500, strategy := simpWithEach 16 },
  { id := "grind-64", name := "grind", millis := 1200, strategy := grindWith 64 .own },
  { id := "ext", name := "extensionality", millis := 800, strategy := extThen leaf },
  { id := "z3-96", name := "Z3", family := .prover, millis := 3000, strategy := prove ["z3"] 96 1000 .all },
  { id := "simp-close", name := "simp", millis := 700
    strategy := firstOf [simpThen 6 .nothing true leaf, simpThen 0 .all false leaf] },
  { id := "unfold", name := "unfolding", millis := 800, strategy := unfoldThen leaf },
  { id := "cases", name := "cases", millis := 800, strategy := casesThen leaf },
  { id := "cvc5-enum", name := "cvc5", family := .prover, millis := 3000
    strategy := prove ["cvc5-enumerating"] 8 1500 },
  { id := "split", name := "splitting", millis := 900, strategy := firstOf [splitThen leaf, introThen leaf] },
  { id := "cvc5-ho", name := "cvc5", family := .prover, millis := 3000
    strategy := prove ["cvc5-higher-order"] 0 1200 },
  { id := "simp-pairs", name := "simp", millis := 700, strategy := simpWithPairs 8 },
  { id := "simpa", name := "simp", millis := 400, strategy := simpaUsing 12 },
  { id := "apply-long", name := "premise application", millis := 2000, strategy := backward 24 .default }]

end Mallet.Search
