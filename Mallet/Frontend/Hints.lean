module
public import Mallet.Search.Context
import Lean.Elab.SyntheticMVars
import Lean.Util.FoldConsts
import Mallet.Script.Print

/-! Reads the list in `hammer [foo, h x, -bar]`. -/

namespace Mallet.Frontend
open Lean Meta Elab Search

def localOf? (entry : Syntax) : MetaM (Option LocalDecl) :=
  return (← getLCtx).findFromUserName? entry.getId |>.filter fun _ => entry.isIdent

/-- Gives `none` for field notation such as `h.symm`, and fails on an ambiguous name. -/
def constantOf? (entry : Syntax) : TermElabM (Option Name) := do
  unless entry.isIdent && (← resolveLocalName entry.getId).isNone do return none
  unless (← resolveGlobalName entry.getId).any (·.2.isEmpty) || isReservedName (← getEnv) entry.getId do return none
  realizeGlobalConstNoOverloadWithInfo entry

public def exclude (hints : Hints) (entry : Syntax) : TermElabM Hints := do
  let some decl ← localOf? entry
    | return { hints with excluded := hints.excluded.push (← realizeGlobalConstNoOverloadWithInfo entry) }
  return { hints with steps := hints.steps.push { head := s!"clear {← printLocal decl.fvarId}" } }

public def «include» (hints : Hints) (entry : Syntax) : TermElabM Hints := withRef entry do
  if let some name ← constantOf? entry then
    let info ← getAsyncConstInfo name
    if ← isProp info.toConstantVal.type then return { hints with lemmas := hints.lemmas.push name }
    if info.kind == .defn then return { hints with definitions := hints.definitions.push name }
    if info.kind == .induct then return { hints with inductives := hints.inductives.push name }
    throwError "`{.ofConstName name}` is not a theorem, a definition or an inductive type. Remove it from the list."
  let mentioned ← withoutModifyingState do
    let term ← Term.withoutErrToSorry (Term.elabTermAndSynthesize entry none)
    unless ← isProof term do throwError "This is not a proof, a theorem or a definition. Remove it from the list."
    if term.hasExprMVar then throwError "This proof has holes. Fill them in, or give the theorem's name alone."
    return hints.mentioned ++ term.getUsedConstants
  if (← localOf? entry).isSome then return hints
  let text := (← PrettyPrinter.ppTerm ⟨entry.unsetTrailing⟩).pretty 100000
  return { hints with mentioned, steps := #[{ head := s!"have := {text}", isOptional := true }] ++ hints.steps }

end Mallet.Frontend
