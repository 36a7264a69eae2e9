module
public import Lean.Meta.Basic
import Lean.AddDecl
import Lean.Util.FoldConsts
import Mallet.Compat.Kernel
import Mallet.Limits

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

/-- Gathers what `e` needs of the open file, each declaration after those that it needs. -/
private partial def gatherNeeds (e : Expr) : StateRefT (Array Declaration × NameSet) CoreM Unit := do
  for name in e.getUsedConstants do
    if (← getEnv).isImportedConst name || (← get).2.contains name then continue
    let (declaration, parts) ← declarationOf name
    modify fun (needs, started) => (needs, started.insertMany (name :: declaration.getNames))
    parts.forM gatherNeeds
    modify fun (needs, started) => (needs.push declaration, started)

/-- About a fifth of a second. -/
private def kernelHeartbeats : Nat := 3000000

/-- The fallback, which waits. -/
private def acceptsInTurn (declaration : Declaration) : MetaM Bool := withoutModifyingEnv do
  discard <| await (← getEnv).checked
  let limited := withOptions (maxHeartbeats.set · (kernelHeartbeats / 1000)) (withKernel (addDecl declaration))
  return (← quietly? limited).isSome

def kernelAccepts (claim proof : Expr) : CoreM Bool := do
  let name ← mkAuxDeclName `_counterexample
  let declaration := .thmDecl { name, levelParams := [], type := claim, value := proof }
  let accepted ← match Compat.checkAgainstImports? with
    | some check => do
      let (_, needs, _) ← (gatherNeeds (.app claim proof)).run (#[], {})
      check needs declaration kernelHeartbeats
    | none => (acceptsInTurn declaration).run'
  Core.checkInterrupted
  return accepted

end Mallet.Testing
