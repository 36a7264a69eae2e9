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
  let bySign := if comparison.isSign && comparison.relation != .eq then #[Proposal.of "positivity"] else #[]
  unless ← isNumeric comparison.type do return bySign.map ({ · with odds := 0.3 })
  let odds := if isDiscrete comparison.type then 0.05 else if comparison.isOrder then 1 else 0.3
  return bySign.push (.ofAll (if comparison.relation == .ne then #["intro _", "linarith"] else #["linarith"]) odds)

def withHints (hints : Array Expr) (odds : Float) : MetaM Proposal := do
  let citations := (← hints.filterMapM (printTerm? ·)).map ({ text := ·, name := .anonymous })
  return { steps := #[{ head := "nlinarith", citations }], odds }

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
  let odds := if target?.any (·.relation == .eq) then 0.2 else 1
  let completed := (← completedBases goal).filter (!isAtom ·)
  let guessed := (← guessedBases goal).filter fun base => base.isFVar || !isAtom base
  let all := #[← withHints (← squaresOf completed) odds, ← withHints (← squaresOf (completed ++ guessed)) (odds / 2),
    ← withHints (← productsOfHypotheses) (odds / 3)]
  return (all.toList.eraseDupsBy (·.steps.map (·.render) == ·.steps.map (·.render))).toArray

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
    .of (String.join (group.toList.map (s!"cases {·} <;> ")) ++ "nlinarith") (if group.size == all.size then 1 else 0.5)

/-- `gcongr`, all the way and one level deep, if the two sides have the same form. -/
def monotone : Proposer := fun _ goal => do
  let arguments := (← targetOf goal).getAppArgs
  let #[left, right] := arguments.drop (arguments.size - 2) | return #[]
  unless left.isApp && left.getAppFn == right.getAppFn do return #[]
  return #[.of "gcongr" (if isAtom left then 4 else 1), .of "gcongr 1" 0.5]

/-- Tuned: the largest bound of a variable whose values are all tried. -/
def maxValues : Nat := 24

def onSmallRanges : Proposer := fun _ _ => do
  let bounded := (← knownComparisons).filterMap fun (_, comparison@{ type, left, right, .. }) =>
    guard (comparison.isOrder && isDiscrete type && right.nat?.any (· ≤ maxValues)) *> left.fvarId?
  let finite := (← locals).filter fun decl =>
    decl.type.isAppOfArity ``Fin 1 && decl.type.appArg!.nat?.any (· ≤ maxValues)
  let dividing ← (← hypotheses).filterMapM fun decl => do
    let_expr Dvd.dvd _ _ divisor number := (← instantiateMVars decl.type) | return none
    unless divisor.isFVar && number.nat?.any (· ≤ 4 * maxValues) do return none
    return some <| .ofAll #[s!"have := Nat.le_of_dvd (by decide) {← printLocal decl.fvarId}",
      s!"interval_cases {← printLocal divisor.fvarId!} <;> simp_all +decide"]
  return (← bounded.mapM fun id => return .of s!"interval_cases {← printLocal id}") ++ dividing ++
    (← finite.mapM fun decl => return .of s!"fin_cases {← printLocal decl.fvarId}")

def isComparison (shape : Shape) : Bool := shape.target matches .order | .equation | .not | .false

def isPrepared (shape : Shape) : Bool := ["estimate", "denominators"].any shape.follows

public def inequalityRules : Array Rule := #[
  { id := "linarith", name := "arithmetic", needs? := "linarith", millis := 20, budget := 250, action := .finish linear
    prior := fun shape => if isComparison shape then (if isPrepared shape then 0.45 else 0.3) else 0 },
  { id := "nlinarith", name := "arithmetic", needs? := "nlinarith", millis := 60, budget := 900
    prior := fun shape => if !isComparison shape then 0 else if isPrepared shape then 0.6 else 0.35
    action := .finish nonlinear },
  { id := "absolute", name := "arithmetic", needs? := "nlinarith", millis := 200, budget := 2500
    prior := fun shape => if isComparison shape then 0.3 else 0, action := .finish splittingAbsolutes },
  { id := "bound", name := "arithmetic", needs? := "bound", millis := 80, budget := 300
    prior := fun shape => if shape.target == .order then 0.05 else 0, action := .close (tactic "bound") },
  { id := "gcongr", name := "congruence", needs? := "gcongr", millis := 10, action := .step monotone
    prior := fun shape => if (shape.target matches .order | .other) && !shape.follows "gcongr" then 0.35 else 0 },
  { id := "interval", name := "cases", needs? := "interval_cases x", millis := 20, followsForm := true, budget := 500
    prior := fun shape => if shape.target == .forall then 0 else 0.25, action := .step onSmallRanges }]

end Mallet.Rules
