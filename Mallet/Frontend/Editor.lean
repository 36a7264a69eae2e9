module
public meta import Lean.Elab.Tactic.Try
public meta import Mallet.Frontend.Actions
public meta import Mallet.Frontend.Memory

/-! Where Lean brings Mallet in by itself: the editor's code actions, and `try?`. -/

namespace Mallet.Frontend
open Lean Elab Tactic

public meta section

@[code_action_provider] def hammerActions : Server.CodeActionProvider := offerHammer

declare_syntax_cat malletFallback

/-- Stands for Mallet among the tactics of `try?`, and is never written. `try?` runs each registered tactic before its
own, so this one does nothing then; it searches only when its turn comes, after all of Lean's have failed. -/
syntax (name := fallback) "hammer" : malletFallback

@[try_suggestion] def offerFallback : Try.TrySuggestionGenerator := fun _ _ =>
  return if mallet.tryFallback.get (← getOptions) then #[⟨mkNode ``fallback #[mkAtom "hammer"]⟩] else #[]

@[try_tactic Mallet.Frontend.fallback] def evalFallback : Try.TryTactic := fun _ => do
  let (.proved script, _) ← answer {} {} (← getMainGoal) | throwError "`hammer` found no proof."
  replaceMainGoal []
  return ⟨← parseScript script.render⟩

end

end Mallet.Frontend
