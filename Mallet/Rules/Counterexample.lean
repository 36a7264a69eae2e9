module
public import Mallet.Search.Rule
import Mallet.Rules.Provers
import Mallet.Testing.Basic

/-! Tests a goal on values. The kernel confirms what the user is told; a subgoal is only dropped. -/

namespace Mallet.Rules
open Lean Meta Search

/-- Tuned: the effort of the tests of the user's own goal in the first round. A claim about their own
definitions is false more often, and at larger values. -/
def rootEffort (context : GoalContext) : Nat := if context.vocabulary.own.isEmpty then 4 else 30

/-- Tests the user's own goal, and keeps the values for them to see. -/
def refutes (context : GoalContext) (goal : MVarId) (effort : Nat) (numbers : List (Name × Int) := []) :
    MetaM Bool := do
  let some values ← Testing.refute? goal effort (context.trusts goal) numbers | return false
  context.findings.modify (·.push (.refuted values))
  return true

def isFalse (context : GoalContext) (goal : MVarId) : MetaM Bool := do
  unless context.isRoot do
    let verdict ← Testing.testGoal goal 1
    if verdict matches .untestable then context.didNotRun
    return verdict matches .refuted
  if context.round < 2 then context.askForMore
  refutes context goal (rootEffort context * 5 ^ context.round)

/-- Guards such as `500 ≤ lo` and `hi % 8 = 0` are seldom met by chance, and are easy for a prover. -/
def isFalseInModel (context : GoalContext) (goal : MVarId) : MetaM Bool := do
  let numbers ← modelOf context goal
  pure !numbers.isEmpty <&&> refutes context goal (rootEffort context) numbers

public def counterexampleRules : Array Rule := #[
  { id := "counterexample", name := "small values", action := .refute isFalse },
  { id := "counterexample", source := "model", name := "Z3", family := .prover, usesPremises := true
    applies := fun shape => shape.isRoot && shape.hasArithmetic && shape.hasHypotheses && shape.target != .forall
    action := .refute isFalseInModel }]

end Mallet.Rules
