module
public import Lean.Meta.Basic
public import Mallet.Testing.Code
import Mallet.Testing.Compile

/-! Runs an evaluation, compiling each definition when it is first called. -/

public section
namespace Mallet.Testing
open Lean Meta

/-- Compiled definitions. An entry serves only its very declaration, since an edit above makes a new declaration. -/
private initialize compiled : IO.Ref (PersistentHashMap Name (ConstantInfo × Code)) ← IO.mkRef {}

private def codeOf (name : Name) : MetaM Code := do
  let info ← getConstInfo name
  if let some (source, code) := (← compiled.get).find? name then
    if unsafe ptrEq source info then return code
  let code ← compileDefinition info
  compiled.modify (·.insert name (info, code))
  return code

structure Machine where
  program : Program := {}
  /-- The fuel burnt so far. -/
  spent : Nat := 0

abbrev TestM := StateRefT Machine MetaM

/-- The most definitions compiled for a claim. More mean library code that is too slow to interpret. -/
private def maxDefinitions : Nat := 400

/-- Tuned: the interpreter allocates so much faster than a tactic does, and budgets are meant to stand for time. -/
private def allocationsPerHeartbeat : Nat := 4

/-- Gives `none` if `action` is stuck. -/
partial def run? {α : Type} (fuel : Nat) (action : EvalM α) : TestM (Option α) := do
  Core.checkSystem "hammer"
  let (program, before) := ((← get).program, ← IO.getNumHeartbeats)
  let outcome ← IO.lazyPure fun _ => action program fuel
  IO.setNumHeartbeats (before + ((← IO.getNumHeartbeats) - before) / allocationsPerHeartbeat)
  match outcome with
  | .ok result left => charge left; return result
  | .error .stuck left => charge left; return none
  | .error (.missing name) _ =>
    let code ← if (← get).program.size < maxDefinitions then codeOf name else pure .stuck
    modify fun machine => { machine with program := machine.program.insert name code }
    run? fuel action
where charge (left : Nat) : TestM Unit := modify fun machine => { machine with spent := machine.spent + fuel - left }

end Mallet.Testing
