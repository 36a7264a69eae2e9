module
public import MalletTools.Dataset.Source
import Lean.Meta.Tactic.Intro
import Lean.Meta.Tactic.Util
import Lean.Parser.Command
-- For the functions on info trees, whose module has another name from Lean 4.35 on.
import Lean.Linter.Coe
import Lean.Util.CollectLevelParams
import MalletTools.Dataset.Compiled
import Mallet.Premise.Fact
import Mallet.Limits

/-! The goals that a library's theorem gives: its statement, or a state from the middle of its proof. -/

namespace Mallet.Bench
open Lean Elab Meta Dataset Premise

public structure Goal where
  /-- Closed, so that the kernel can check a proof of it as a theorem. -/
  statement : Expr
  levels : List Name
  /-- How many of the statement's binders are hypotheses. -/
  binders : Nat
  line : Nat
  /-- The ground truth: the earlier theorems in the real proof of this goal, less basic logic and instances. -/
  premises : Array Name
  /-- The same without the blacklist, as in the paper's table 4. -/
  naivePremises : Array Name
  proofLines : Nat

public def Goal.start (goal : Goal) : MetaM (Expr × MVarId) := do
  let root ← mkFreshExprSyntheticOpaqueMVar goal.statement
  return (root, (← root.mvarId!.introNP goal.binders).2)

/-- The theorem, if this command declared it. In a `module` it may be private without saying so. -/
public def declared? (elaborated : Elaborated) (name : Name) : Option Name :=
  let (before, after) := (elaborated.before.env.setExporting false, elaborated.after.env.setExporting false)
  [name, mkPrivateName after name].find? fun name => after.contains name && !before.contains name

def proofLinesOf (command : Syntax) : Nat :=
  let kinds := [``Parser.Command.declValSimple, ``Parser.Command.declValEqns, ``Parser.Command.whereStructInst]
  let proof := (command.find? (kinds.contains ·.getKind)).getD command
  let text := ((proof.getSubstring? false false).map (·.toString)).getD ""
  ((text.splitOn "\n").filter (![":=", ":= by", "where", ""].contains ·.trimAscii.toString)).length

def naiveTruthOf (elaborated : Elaborated) (proof : Expr) : Array Name :=
  let env := elaborated.after.env.setExporting false
  (citedTheorems env proof).filter fun name =>
    (elaborated.before.env.setExporting false).contains name && !(isPrivateName name && env.isImportedConst name)

def withoutBlacklisted (env : Environment) (names : Array Name) : Array Name :=
  names.filter fun name =>
    let module := (env.getModuleIdxFor? name).elim env.mainModule (env.header.modules[·.toNat]!.module)
    !isBlacklisted env module name

/-- The tactic of `(h : p := by simp)` is a constant that comes with the theorem, so nothing before it can name that. -/
def withoutDefaultTactics (statement : Expr) : Expr :=
  statement.replace fun part => if part.isAutoParam then part.appFn!.appArg! else none

/-- Writes out what the command made for its own statement, such as the proof that an index is in bounds. -/
partial def inlineAuxiliaries (elaborated : Elaborated) (statement : Expr) : Expr :=
  statement.replace fun part => do
    let .const name levels := part | none
    if (elaborated.before.env.setExporting false).contains name then none
    let info ← (elaborated.after.env.setExporting false).find? name
    let value ← info.value? (allowOpaque := true)
    return inlineAuxiliaries elaborated (value.instantiateLevelParams info.levelParams levels)

public def opening (elaborated : Elaborated) (name : Name) : IO Goal := do
  let env := elaborated.after.env.setExporting false
  let some info := env.find? name | throw <| .userError s!"{name} is missing"
  let naivePremises := (info.value? (allowOpaque := true)).elim #[] (naiveTruthOf elaborated)
  return {
    statement := inlineAuxiliaries elaborated (withoutDefaultTactics info.type)
    levels := info.levelParams, binders := info.type.getNumHeadForalls
    line := (elaborated.context.fileMap.toPosition (elaborated.command.getPos?.getD 0)).line
    premises := withoutBlacklisted env naivePremises, naivePremises
    proofLines := proofLinesOf elaborated.command }

/-- The state as a closed claim, if that makes sense in `before`. A recursive proof loses its own name. -/
def closed? (before : Environment) (goal : MVarId) : MetaM (Option (Expr × Nat)) := goal.withContext do
  unless ← isProp (← goal.getType) do return none
  let locals := (← getLCtx).foldl (init := #[]) fun all decl =>
    if decl.isImplementationDetail then all else all.push decl.toExpr
  let statement ← mkForallFVars locals (← instantiateMVars (← goal.getType)) (usedLetOnly := false)
  let statement := withoutDefaultTactics (← instantiateMVars statement)
  if statement.hasMVar || statement.hasFVar || !statement.getUsedConstants.all before.contains then return none
  return (statement, locals.size)

/-- How the real proof closes `goal`. A state that it tried and gave up has no such term. -/
def proofOf? (elaborated : Elaborated) (goal : MVarId) : Option Expr :=
  -- The outermost tactics come first, and they end last.
  let endings := elaborated.trees.foldl (init := #[]) fun all tree => tree.foldInfo (init := all) fun _ info all =>
    if let .ofTacticInfo info := info then all.push info.mctxAfter else all
  endings.findSome? fun ending =>
    let proof := (instantiateMVarsCore ending (.mvar goal)).1
    if proof.hasExprMVar then none else some proof

/-- One of the proof's states, picked by the theorem's name and the `offset`. The first counts only if it may be
`anywhere`. -/
public def state? (elaborated : Elaborated) (name : Name) (anywhere : Bool) (offset : Nat) : IO (Option Goal) := do
  let whole ← opening elaborated name
  let steps := (goalsOf elaborated.trees).filter (·.1.parentDecl? == some name)
  let some (_, first) := steps[0]? | return none
  let steps := steps.filter (anywhere || ·.2.goalsBefore.head? != first.goalsBefore.head?)
  let states ← steps.filterMapM fun (context, info) => do
    let closing := quietly? (closed? (elaborated.before.env.setExporting false) info.goalsBefore.head!)
    let some (some (statement, binders)) ← context.runMetaM {} closing | return none
    let levels := (collectLevelParams {} statement).params.toList
    let { line, .. } := context.fileMap.toPosition (info.stx.getPos?.getD 0)
    return some (info.goalsBefore.head!, { whole with statement, binders, levels, line })
  return (states.toList.rotateLeft ((name.hash.toNat + offset) % states.size)).findSome? fun (state, goal) => do
    let naivePremises := naiveTruthOf elaborated (← proofOf? elaborated state)
    return { goal with
      naivePremises, premises := withoutBlacklisted (elaborated.after.env.setExporting false) naivePremises }

end Mallet.Bench
