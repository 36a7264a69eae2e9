module
public import Mallet.Script.Basic
public import Lean.Meta.Basic
import Lean.Meta.AppBuilder
import Lean.Meta.Check
import Lean.Meta.Tactic.Util
import Mallet.Compat.Recursion
import Mallet.Conjecture.Statement
import Mallet.Script.Print

/-! Induction on a mutual or nested type needs a claim about each of its other types. It is guessed by putting,
for each function, the one that is defined together with it. -/

namespace Mallet.Rules
open Lean Meta

def siblingsOf (env : Environment) (name : Name) : Array Name :=
  ((Compat.recursionOf? env name).filter (!·.isWellFounded)).elim #[] (·.family)

/-- `e` with `new` for `old`, and with the functions that then fit. Throws if none does. -/
partial def transposed (old new e : Expr) : MetaM Expr := do
  if e == old then return new
  unless e.containsFVar old.fvarId! do return e
  if let .forallE name domain body kind := e then
    return ← withLocalDecl name kind (← transposed old new domain) fun x => do
      mkForallFVars #[x] (← transposed old new (body.instantiate1 x))
  let .const name levels := e.getAppFn | failure
  let arguments ← e.getAppArgs.mapM (transposed old new)
  if e.isEq then return ← mkEq arguments[1]! arguments[2]!
  let calls := (#[name] ++ siblingsOf (← getEnv) name).map fun name => mkAppN (mkConst name levels) arguments
  (← calls.findM? isTypeCorrect).getDM failure

/-- As `induction t using Tree.rec (motive_2 := fun ts => …)`, with guesses that survive testing. -/
public def mutualInduction? (goal : MVarId) (subject : FVarId) : MetaM (Option Step) := OptionT.run do
  let type ← whnfD (← subject.getType)
  let some info ← isInductive? type.getAppFn.constName | failure
  guard (info.numIndices == 0 && (info.isNested || info.all.length > 1))
  let recursor ← getConstInfoRec (mkRecName info.name)
  let signature := recursor.instantiateTypeLevelParams (.zero :: type.getAppFn.constLevels!)
  let domains ← forallBoundedTelescope (← instantiateForall signature type.getAppArgs)
      recursor.numMotives fun motives _ =>
    motives.mapM fun motive => return (← motive.fvarId!.getUserName, (← inferType motive).bindingDomain!)
  let target ← instantiateMVars (← goal.getType)
  let motives ← (domains.filter (·.2 != type)).mapM fun (name, domain) => do
    withLocalDeclD (← freshName `xs) domain fun other => do
      let claim ← OptionT.mk (observing? (transposed (.fvar subject) other target))
      guard (← Conjecture.isPlausible (← Conjecture.closeOver [] claim))
      return s!"({name} := {← OptionT.mk (printTerm? (← mkLambdaFVars #[other] claim))})"
  let { text, .. } ← OptionT.mk (cite? recursor.name)
  return { head := s!"induction {← printLocal subject} using {text} {" ".intercalate motives.toList}"
           layout := .alternatives }

end Mallet.Rules
