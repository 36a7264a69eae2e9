module
public import Mallet.Search.Rule
import Lean.Meta.AppBuilder
import Mallet.Rules.Closers
import Mallet.Rules.Mathematics.Preparation
import Mallet.Rules.Squares
import Mallet.Rules.Terms
import Mallet.Script.Print

/-! Mathlib's tactics for inequalities, each where the goal's form suits it. -/

namespace Mallet.Rules
open Lean Meta Search

public def linear : Proposer := fun _ goal => do
  let some comparison := comparison? (← targetOf goal)
    | return if ← isAboutNumbers goal then #[.of "linarith"] else #[]
  let bySign := if comparison.isSign && comparison.relation != .eq then
    #[Proposal.of "positivity" (trait "says positivity")] else #[]
  unless ← isNumeric comparison.type do return bySign
  return bySign.push (.ofAll (if comparison.relation == .ne then #["intro _", "linarith"] else #["linarith"]))

def withHints (hints : Array Expr) (kind : String) : MetaM Proposal := do
  let citations := (← hints.filterMapM (printTerm? ·)).map ({ text := ·, name := .anonymous })
  return { steps := #[{ head := "nlinarith", citations }]
           traits := trait kind ++ amount "lemmas cited" citations.size }

/-- Tuned: the most hypotheses whose products are given as hints. `nlinarith` multiplies each with one more. -/
def maxMultiplied : Nat := 4

def productsOfHypotheses : MetaM (Array Expr) := do
  let bounds := ((← knownComparisons).reverse.filter (·.2.isOrder)).take maxMultiplied
  let signs ← bounds.filterMapM fun (id, { relation, left, .. }) => quietly? do
    let weak ← if relation == .lt then mkAppM `LT.lt.le #[.fvar id] else pure (.fvar id)
    if left.nat? == some 0 then pure weak else mkAppM `sub_nonneg_of_le #[weak]
  let pairs := signs.zipIdx.flatMap fun (one, index) => (signs.take (index + 1)).map (#[·, one])
  pairs.filterMapM (quietly? <| mkAppM `mul_nonneg ·)

/-- `nlinarith`: with the squares that the target completes to, with those of its factors, and with products. -/
public def nonlinear : Proposer := fun _ goal => do
  unless ← isAboutNumbers goal do return #[]
  if (← nonlinearFactors goal).isEmpty then return #[]
  let target? := comparison? (← targetOf goal)
  if target?.any (·.relation == .ne) then return #[]
  let completed := (← completedBases goal).filter (!isAtom ·)
  let guessed := (← guessedBases goal).filter fun base => base.isFVar || !isAtom base
  return distinct #[← withHints (← squaresOf completed) "completed squares",
    ← withHints (← squaresOf (completed ++ guessed)) "guessed squares", ← withHints (← productsOfHypotheses) "products"]

/-- Tuned: the most absolute values, maxima and minima that are split at once. -/
def maxSplit : Nat := 3

/-- Cases on absolute values, maxima and minima, in a goal that is not linear. `grind` does the linear ones. -/
def splittingAbsolutes : Proposer := fun _ goal => do
  unless ← isAboutNumbers goal do return #[]
  if (← nonlinearFactors goal).isEmpty then return #[]
  let splitsIn (terms : Array Expr) := terms.filterMapM fun term => do
    let arguments := term.getAppArgs
    let cases := [(`abs, `abs_cases, 1), (``Max.max, `max_cases, 2), (``Min.min, `min_cases, 2)]
    let some (name, count) := cases.lookup term.getAppFn.constName | return none
    (← quietly? (mkAppM name (arguments.drop (arguments.size - count)))).bindM (printTerm? ·)
  let (own, all) := (← splitsIn (← subtermsOf #[← targetOf goal]), ← splitsIn (← termsOf goal))
  let groups := [all, own].eraseDups.filter fun group => !group.isEmpty && group.size ≤ maxSplit
  return groups.toArray.map fun group =>
    .of (String.join (group.toList.map (s!"cases {·} <;> ")) ++ "nlinarith")

/-- `gcongr`, all the way and one level deep, if the two sides have the same form. -/
def monotone : Proposer := fun _ goal => do
  let arguments := (← targetOf goal).getAppArgs
  let #[left, right] := arguments.drop (arguments.size - 2) | return #[]
  unless left.isApp && left.getAppFn == right.getAppFn do return #[]
  return #["gcongr", "gcongr 1"].map (.of · (trait "under a function" (isAtom left)))

/-- Tuned: the largest bound of a variable whose values are all tried. -/
def maxValues : Nat := 24

def onSmallRanges : Proposer := fun _ _ => do
  let bounded := (← knownComparisons).filterMap fun (_, comparison@{ type, left, right, .. }) =>
    guard (comparison.isOrder && isDiscrete type && right.nat?.any (· ≤ maxValues)) *> left.fvarId?
  let finite := (← locals).filter fun decl =>
    decl.type.isAppOfArity ``Fin 1 && decl.type.appArg!.nat?.any (· ≤ maxValues)
  return (← bounded.mapM fun id => return .of s!"interval_cases {← printLocal id}") ++
    (← finite.mapM fun decl => return .of s!"fin_cases {← printLocal decl.fvarId}")

def isComparison (shape : Shape) : Bool := shape.target matches .order | .equation | .not | .false

def arithmeticRule (source tactic : String) (action : Action) : Rule :=
  { id := "linarith", source, name := "arithmetic", needs? := tactic, applies := isComparison, action }

public def inequalityRules : Array Rule := #[arithmeticRule "" "linarith" (.finish linear),
  arithmeticRule "nonlinear" "nlinarith" (.finish nonlinear),
  arithmeticRule "absolute" "nlinarith" (.finish splittingAbsolutes),
  { arithmeticRule "bound" "bound" (.close (tactic "bound")) with applies := (·.target == .order) },
  { id := "congr", source := "monotone", name := "congruence", needs? := "gcongr"
    applies := (·.target matches .order | .other), action := .step monotone },
  { id := "cases", source := "range", needs? := "interval_cases x", applies := (·.target != .forall)
    action := .step onSmallRanges }]

end Mallet.Rules
