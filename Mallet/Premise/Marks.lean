module
public import Lean.Meta.Basic
import Lean.Attributes
import Lean.Meta.InferType
import Lean.ScopedEnvExtension

/-! The attributes with which a project steers and extends `hammer`. -/

namespace Mallet
open Lean Meta

/-- A rule of your own, for `@[hammer_rule]`. Given a goal, it gives the texts of tactics, the likeliest first.
Each may close the goal, or leave goals to the search. -/
@[expose] public def Moves := MVarId → MetaM (Array String)

namespace Premise

public inductive Mark where
  | always | never | rule
  deriving BEq, Inhabited

/-- The latest first. -/
initialize marks : SimpleScopedEnvExtension (Name × Mark) (List (Name × Mark)) ←
  registerSimpleScopedEnvExtension { initial := [], addEntry := fun all entry => entry :: all.filter (·.1 != entry.1) }

/-- In the order in which they were marked. A later mark replaces an earlier one. -/
public def marked (env : Environment) (mark : Mark) : Array Name :=
  (((marks.getState env).filter (·.2 == mark)).map (·.1)).reverse.toArray

def checkMark (name : Name) (mark : Mark) : MetaM Unit := do
  let info ← getAsyncConstInfo name
  if mark == .rule then
    unless ← isDefEq info.toConstantVal.type (.const ``Moves []) do
      throwError "A rule for `hammer` must have the type `Mallet.Moves`, which is `MVarId → MetaM (Array String)`."
  else unless info.kind == .defn || (← isProp info.toConstantVal.type) do
    throwError "`{.ofConstName name}` is not a theorem or a definition. Remove the attribute."

initialize
  for (name, mark, descr) in [
      (`hammer_always, Mark.always, "`hammer` always has this lemma among its premises, or unfolds this definition"),
      (`hammer_never, .never, "`hammer` uses this only in a call that names it"),
      (`hammer_rule, .rule, "`hammer` tries the tactics that this gives")] do
    registerBuiltinAttribute {
      name, descr, applicationTime := if mark == .rule then .afterCompilation else .afterTypeChecking
      add := fun declaration stx kind => do
        Attribute.Builtin.ensureNoArgs stx
        (checkMark declaration mark).run'
        marks.add (declaration, mark) kind }

end Mallet.Premise
