module
public import Lean.Environment
import Lean.Elab.PreDefinition.Structural.Eqns
import Lean.Elab.PreDefinition.WF.Eqns

/-! Definitions as they were written, before Lean compiled their recursion away. -/

public section
namespace Mallet.Premise
open Lean

/-- Whether its recursion is structural or well-founded. -/
def recursiveBody? (env : Environment) (name : Name) : Option Expr :=
  (Elab.Structural.eqnInfoExt.find? env name).map (·.value) <|> (Elab.WF.eqnInfoExt.find? env name).map (·.value)

def bodyOf? (env : Environment) (name : Name) : Option Expr :=
  recursiveBody? env name <|> (env.find? name).bind (·.value?)

end Mallet.Premise
