module
public import Lean.Environment
import Mallet.Compat.Recursion

/-! Definitions as they were written, before Lean compiled their recursion away. -/

public section
namespace Mallet.Premise
open Lean

def bodyOf? (env : Environment) (name : Name) : Option Expr :=
  (Compat.recursionOf? env name).map (·.body) <|> (env.find? name).bind (·.value?)

end Mallet.Premise
