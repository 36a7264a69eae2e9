module
public import Mallet.Search.Context
public import MalletTools.Worker.Repair.Pieces
import Lean.Parser.Term
import Mallet.Frontend.Hints
import MalletTools.Worker.Repair.Names

/-! The hints in a broken proof: the lemmas that it cites, the definitions that it unfolds, and its proof terms. -/

namespace Mallet.Worker.Repair
open Lean Elab

/-- Tuned. More would crowd out the premises that are selected. -/
def mostNames : Nat := 16
def mostTerms : Nat := 3

/-- Each term, and whether a tactic takes it as it is, as `simp` and `unfold` take a definition. -/
partial def termsIn (env : Environment) (isArgument : Bool) (stx : Syntax) : Array (Syntax × Bool) :=
  let inside := !isTerm env stx && (isArgument || Dataset.isStep env stx)
  (if isTerm env stx then #[(stx, isArgument)] else #[]) ++ stx.getArgs.flatMap (termsIn env inside)

def constantsOf (ident : Syntax) : TermElabM (List Name) := do
  if (← resolveLocalName ident.getId).isSome then return []
  return (← resolveGlobalName ident.getId).map (successorOf (← getEnv) ·.1)

def addConstant (hints : Search.Hints) (name : Name) : MetaM Search.Hints := do
  let info ← getAsyncConstInfo name
  if ← Meta.isProp info.toConstantVal.type then return { hints with lemmas := hints.lemmas.push name }
  return if info.kind == .defn then { hints with definitions := hints.definitions.push name } else hints

/-- A term that cannot be stated at this goal is passed over. -/
def addTerm (hints : Search.Hints) (term : Syntax) : TermElabM Search.Hints := withoutModifyingState do
  tryCatchRuntimeEx (handler := fun _ => pure hints) do
    let more ← Frontend.include hints term
    let goal := (← Meta.mkFreshExprSyntheticOpaqueMVar (mkConst ``True)).mvarId!
    for step in more.steps do discard <| (← Runner.here).run [goal] step.head
    return more

public def hintsIn (cited : Array Syntax) (more : Array Name) : TermElabM Search.Hints := do
  let env ← getEnv
  let terms := cited.flatMap (termsIn env false)
  let named ← (terms.toList.filter (·.1.isIdent)).flatMapM fun (ident, isArgument) =>
    return (← constantsOf ident).map (·, isArgument)
  let usable ← (named ++ more.toList.map (·, false)).filterM fun (name, isArgument) => do
    let some { type, .. } := env.findConstVal? name | return false
    return !type.hasSorry && (isArgument || (← Meta.isProp type))
  let mut hints ← ((usable.map (·.1)).eraseDups.take mostNames).foldlM (addConstant · ·) {}
  for (term, _) in terms do
    let isField ← pure term.isIdent <&&> return (← resolveLocalName term.getId).any (!·.2.isEmpty)
    let hasTactics := (term.find? fun stx => stx.isOfKind ``Parser.Term.byTactic || isSorry stx).isSome
    if hints.steps.size < mostTerms && !hasTactics && (isField || term.isOfKind ``Parser.Term.app) then
      hints ← addTerm hints term
  return hints

end Mallet.Worker.Repair
