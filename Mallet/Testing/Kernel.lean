module
public import Lean.Meta.Basic
import Lean.Util.FoldConsts

/-! Asks the kernel about a proof without waiting for the proofs above it in the file, as `addDecl` would. -/

public section
namespace Mallet.Testing
open Lean

/-- The declaration that brings `name`, and the terms in it. A theorem is taken on its statement alone. -/
private def declarationOf (name : Name) : CoreM (Declaration × List Expr) := do
  let constant ← getAsyncConstInfo name
  let assumed := (.axiomDecl { constant.toConstantVal with isUnsafe := false }, [constant.toConstantVal.type])
  if constant.kind == .thm then return assumed
  let family (name : Name) : CoreM (Declaration × List Expr) := do
    let info ← getConstInfoInduct name
    let types ← info.all.mapM fun name => do
      let member ← getConstInfoInduct name
      let ctors ← member.ctors.mapM fun name => return ({ name, type := (← getConstVal name).type } : Constructor)
      return ({ name, type := member.type, ctors } : InductiveType)
    let terms := types.flatMap fun type => type.type :: type.ctors.map (·.type)
    return (.inductDecl info.levelParams info.numParams types false, terms)
  match constant.toConstantInfo with
  | .defnInfo info => return (.defnDecl info, [info.type, info.value])
  | .inductInfo _ => family name
  | .ctorInfo info => family info.induct
  | .recInfo info => family info.all.head!
  | _ => return assumed

/-- Adds what `e` needs of the open file. -/
private partial def declare (e : Expr) : StateRefT (Kernel.Environment × NameSet) CoreM Unit := do
  for name in e.getUsedConstants do
    if ((← get).1.find? name).isSome || (← get).2.contains name then continue
    let (declaration, parts) ← declarationOf name
    modify fun (env, started) => (env, started.insertMany (name :: declaration.getNames))
    parts.forM declare
    let env ← ofExceptKernelException ((← get).1.addDeclWithoutChecking declaration)
    modify fun (_, started) => (env, started)

/-- About a fifth of a second. -/
private def kernelHeartbeats : Nat := 3000000

def kernelAccepts (claim proof : Expr) : CoreM Bool := do
  let some imported := (← getEnv).importEnv? | return false
  let (_, env, _) ← (declare (.app claim proof)).run (imported.toKernelEnv, {})
  let declaration := .thmDecl { name := `_counterexample, levelParams := [], type := claim, value := proof }
  let result :=
    env.addDeclCore kernelHeartbeats.toUSize (maxRecDepth.get (← getOptions)).toUSize declaration (← read).cancelTk?
  Core.checkInterrupted
  return result.isOk

end Mallet.Testing
