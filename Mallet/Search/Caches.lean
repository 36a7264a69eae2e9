module
public import Lean.Meta.Basic
public import Mallet.Compat.InstanceCache
public import Mallet.Compat.ModuleUses
public import Mallet.Script.Basic
import Lean.Meta.Tactic.Simp.SimpTheorems
import Mallet.Limits

/-! Over Mathlib, most of a first `simp` goes to looking for instances. Lean caches those, but empties its caches at any
change of the environment. This keeps them from one work item to the next. -/

namespace Mallet.Search
open Lean Meta

export Compat (presumeModulesUsed)

/-- `simp` begins by declaring a lemma for each `↔` or plain fact that it is given, and the equations of each
definition. After this, it finds them there. -/
public def declareSimpLemmas (step : Step) : MetaM Unit := do
  unless step.head.startsWith "simp" do return
  for { name, text, .. } in step.citations do
    discard <| quietly? do
      if ← isProp (← getConstVal name).type then SimpTheorems.addConst {} name (inv := text.startsWith "←")
      else SimpTheorems.addDeclToUnfold {} name

/-- Tuned: the longest that the first work items are kept waiting for the equations. -/
def declaringMillis : Nat := 400

/-- Lean derives a definition's equations on demand, and copies them into each state that asks for them, which takes
milliseconds. Declared at the root, they are in the state of every goal. -/
public def declareEquations (definitions : Array Name) : MetaM Unit := do
  let deadline ← Deadline.after declaringMillis
  for name in definitions do
    discard <| attempt? (← deadline.left) (some <$> SimpTheorems.addDeclToUnfold {} name)

/-- What a search has learned of instances. -/
public structure Instances where
  store : Compat.InstanceStore

public def Instances.new : BaseIO Instances := .mk <$> Compat.InstanceStore.new

/-- Runs `action` with the instances known so far, and keeps those that it finds. -/
public def Instances.lend {α : Type} (instances : Instances) (action : MetaM α) : MetaM α := do
  instances.store.load
  try action finally instances.store.save

end Mallet.Search
