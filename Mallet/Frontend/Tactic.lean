module
public meta import Lean.Elab.Tactic.Config
public meta import Mallet.Frontend.Hints
public meta import Mallet.Frontend.Suggestion
public import Lean.LibrarySuggestions.Basic
public import Mallet.Frontend.SetOption

/-! The syntax of `hammer`, and the selector's registration. -/

namespace Mallet.Frontend
open Lean Elab Tactic Parser.Tactic

public meta section

syntax exclusion := "-" ident

/--
`hammer` looks for a proof of the main goal, closes it, and suggests a script that needs only Lean.
It selects lemmas from your imports and from the file above, and gives them to Lean's tactics and
to the provers cvc5 and Z3.

* `hammer [foo, h x, -bar]` also uses the lemma, definition or inductive predicate `foo` and the term `h x`, and
  avoids `bar`.
* `hammer only [foo]` uses just `foo` and the hypotheses.
* `hammer (timeout := 30)` allows 30 seconds instead of 10. `Mallet.Config` lists the other options.
* `hammer [foo] {autoPremises := 16}` takes LeanHammer's options.
-/
syntax (name := hammerTactic) "hammer" optConfig (&" only")?
  (" [" withoutPosition((exclusion <|> term),*,?) "]")? (LeanHammer.braces)? : tactic

declare_config_elab elabConfig Config

@[tactic hammerTactic] def evalHammer : Tactic := fun call => withMainContext do
  let config ← LeanHammer.configure (← withoutRecover (elabConfig call[1])) call[4][0][1].getSepArgs
  let hints ← call[3][1].getSepArgs.foldlM (init := { only := !call[2].isNone }) fun hints entry =>
    if entry.isOfKind ``exclusion then exclude hints entry[1] else «include» hints entry
  hammer call config hints (← getMainGoal)
  replaceMainGoal []

end

set_library_suggestions Premise.selector

end Mallet.Frontend
