module
public import Lean.Environment
import all Lean.LibrarySuggestions.SymbolFrequency
import Lean.Util.FindExpr
import Mallet.Compat.Shortcut

/-! How many imported theorems speak of a constant. -/

namespace Mallet.Compat
open Lean

/-- Reads the statements of the modules from `home` on, until `enough` theorems have spoken of `name`. -/
public def countMentions (env : Environment) (name : Name) (home : ModuleIdx) (enough : Nat) : Nat := Id.run do
  let mut count := 0
  for module in env.header.moduleData.extract home.toNat do
    for info in module.constants do
      -- To a `module`, an imported theorem looks like an axiom.
      if (info matches .thmInfo _ | .axiomInfo _) && !info.name.isInternalDetail then
        if (info.type.find? (·.isConstOf name)).isSome then count := count + 1
        if count ≥ enough then return count
  return count

/-- Up to 4.34, each module stores its counts. -/
initialize storedCount? : Option (Environment → Name → ModuleIdx → Nat) ←
  shortcut% "counting a definition's lemmas" fun env name home =>
    (LibrarySuggestions.symbolFrequencyExt.getState env (asyncMode := .local)).foldl (start := home.toNat)
      (fun sum maps => maps.foldl (· + ·.getD name 0) sum) 0

/-- Counts at least as far as `enough`. Lean's `symbolFrequency` merges the counts of all modules, or later on reads
every statement, which takes seconds. -/
public def mentions (env : Environment) (name : Name) (home : ModuleIdx) (enough : Nat) : Nat :=
  match storedCount? with
  | some storedCount => storedCount env name home
  | none => countMentions env name home enough

end Mallet.Compat
