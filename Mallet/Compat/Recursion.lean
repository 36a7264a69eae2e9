module
public import Lean.Meta.Basic
import Lean.Elab.PreDefinition.Structural.Eqns
import Lean.Elab.PreDefinition.WF.Eqns
import Lean.Meta.Eqns
import Lean.Meta.RecExt
import Mallet.Compat.Shortcut

/-! What Lean keeps of a recursive definition, to prove its equations from. -/

namespace Mallet.Compat
open Lean Elab Meta

public structure Recursion where
  /-- As it was written, before Lean compiled the recursion away. -/
  body : Expr
  /-- The definitions of its `mutual` block, or just itself. -/
  family : Array Name
  isWellFounded : Bool

initialize recorded? : Option (Environment → Name → Option Recursion) ←
  shortcut% "reading recursive definitions" fun env name =>
    ((Structural.eqnInfoExt.find? env name).map fun info =>
      { body := info.value, family := info.declNames, isWellFounded := false }) <|>
    (WF.eqnInfoExt.find? env name).map fun info =>
      { body := info.value, family := info.declNames, isWellFounded := true }

/-- For structural and well-founded recursion. The fallback knows of none. -/
public def recursionOf? (env : Environment) (name : Name) : Option Recursion := recorded?.bind (· env name)

/-- The `body` of a recursive definition. The fallback has Lean prove `name.eq_def`, and reads it from there. -/
public def recursiveBody? (name : Name) : MetaM (Option Expr) := do
  if recorded?.isSome then return (recursionOf? (← getEnv) name).map (·.body)
  unless ← isRecursiveDefinition name do return none
  let some equation ← getUnfoldEqnFor? name | return none
  forallTelescope (← getConstVal equation).type fun parameters claim => mkLambdaFVars parameters claim.appArg!

end Mallet.Compat
