module

/-! A shortcut is a use of Lean's internals that Mallet can do without. On a Lean where it does not compile, it is left
out, and its fallback runs. `MALLET_SHORTCUTS=0` leaves them all out, for a Lean where one compiles and misbehaves. -/

namespace Mallet.Compat

initialize missing : IO.Ref (Array String) ← IO.mkRef #[]

/-- What the shortcuts that were left out are for. -/
public def missingShortcuts : BaseIO (Array String) := missing.get

public def register {α : Type} (purpose : String) (shortcut? : Option α) : IO (Option α) := do
  if shortcut?.isSome && (← IO.getEnv "MALLET_SHORTCUTS") != some "0" then return shortcut?
  missing.modify (·.push purpose)
  return none

/-- The right side of an `initialize`: `code`, or `none` if it does not compile. Such a constant is opaque to the
compiler, so the code of its callers is the same either way. -/
scoped macro "shortcut% " purpose:str code:term : term =>
  `(register $purpose (by first | exact some $code | exact none))

end Mallet.Compat
