module
public import Lean.Environment
import Lean.Util.FoldConsts
import Mallet.Magnitude.Survey
import Mallet.Premise.Body
import Mallet.Testing.Generate

/-! The numerals in a claim and in the project's definitions below it. A cap of 100 shows only at values near 100. -/

namespace Mallet.Testing
open Lean

/-- Tuned: smaller numbers are drawn often enough by chance. -/
def minLandmark : Nat := 6
def maxVisited : Nat := 20000

partial def visit (env : Environment) (term : Expr) : StateM (Std.HashSet Expr × Array Nat) Unit := do
  if (← get).1.contains term || (← get).1.size > maxVisited then return
  modify fun (seen, found) => (seen.insert term, found)
  match term with
  | .lit (.natVal value) =>
    if minLandmark ≤ value && value ≤ maxLandmark then modify fun (seen, found) => (seen, found.push value)
  | .const name _ =>
    if (env.findAsync? name).any (·.kind == .defn) && !Magnitude.isOfLibrary env name then
      (Premise.bodyOf? env name).forM (visit env)
  | .app one other | .lam _ one other _ | .forallE _ one other _ | .letE _ _ one other _ =>
    visit env one *> visit env other
  | .mdata _ inner | .proj _ _ inner => visit env inner
  | _ => pure ()

public def landmarksOf (env : Environment) (claim : Expr) : Array Nat := ((visit env claim).run ({}, #[])).2.2

end Mallet.Testing
