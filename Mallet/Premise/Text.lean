module
public import Lean.Meta.Basic
import Lean.DocString.Markdown
import Lean.Meta.PPGoal
import Lean.OriginalConstKind
import Lean.PrettyPrinter
import Lean.PrettyPrinter.Delaborator.Builtins

/-! Premises and states as an encoder reads them. Datasets and the tactic both print with this. -/

public section
namespace Mallet.Premise
open Lean Meta PrettyPrinter

inductive Printing where
  /-- No notation, and full names. -/
  | plain
  /-- Lean's defaults. -/
  | naive
  deriving FromJson, ToJson, BEq, Hashable, Inhabited

/-- The caller's own `pp` options must not change what an encoder is shown. -/
private def Printing.apply {α : Type} (printing : Printing) (action : MetaM α) : MetaM α :=
  withOptions (x := action) fun options =>
    let depth := maxRecDepth.set {} (maxRecDepth.get options)
    if printing == .naive then depth else (depth.set `pp.notation false).set `pp.fullNames true

def kindOf (env : Environment) (name : Name) : String :=
  match getOriginalConstKind? env name with
  | some .thm => "theorem"
  | some .axiom => "axiom"
  | some .opaque => "opaque"
  | some .induct => if isClass env name then "class" else if isStructure env name then "structure" else "inductive"
  | _ => "def"

/-- `docstring? kind name arguments : type`. Unlike `ppSignature`, it does not wait for the proof. -/
def printSignature (printing : Printing) (name : Name) (withDocstring := true) : MetaM String :=
  printing.apply <| withLCtx {} {} do
    let env ← getEnv
    let docstring? ← if withDocstring then findSimpleDocString? env name else pure none
    let constant := Expr.const name ((← getConstVal name).levelParams.map .param)
    let (signature, _) ← delabCore constant (delab := Delaborator.delabConstWithSignature (universes := false))
    let docstring := (docstring?.map (s!"/-- {·.trimAsciiEnd} -/\n")).getD ""
    return s!"{docstring}{kindOf env name} {(← ppTerm ⟨signature⟩).pretty (width := 1000000000)}"

def printState (printing : Printing) (goal : MVarId) : MetaM String :=
  printing.apply do return (← Meta.ppGoal goal).pretty

/-- The state in which a proof of `statement` begins: the named binders are in the context. -/
def printOpening (printing : Printing) (statement : Expr) : MetaM String :=
  let rec named : Expr → Nat
    | .forallE name _ body kind => if name.hasMacroScopes && kind.isExplicit then 0 else named body + 1
    | _ => 0
  forallBoundedTelescope statement (named statement) fun _ target => do
    printState printing (← mkFreshExprMVar target).mvarId!

end Mallet.Premise
