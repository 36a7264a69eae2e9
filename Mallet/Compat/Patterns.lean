module
public import Lean.CoreM
import Mallet.Compat.Shortcut

/-! For each theorem that `grind` is given by name, it works out patterns in twelve ways, which takes some 10 ms, and
keeps the first. Written as `!. foo`, the theorem gets just that one. -/

namespace Mallet.Compat
open Lean Parser.Tactic

initialize naming? : Option ((Ident → CoreM Bool) → Syntax → CoreM Syntax) ←
  shortcut% "choosing the patterns of `grind`" fun isTheorem => Syntax.replaceM fun part => do
    unless part.isOfKind ``grindParam do return none
    let `(grindParam| $name:ident) := part | return none
    if ← isTheorem name then some <$> `(grindParam| !. $name:ident) else return none

/-- `tactic`, spelled so that it starts sooner. The fallback leaves it as it is. -/
public def withFirstPatterns (isTheorem : Ident → CoreM Bool) (tactic : Syntax) : CoreM Syntax :=
  naming?.elim (pure tactic) (· isTheorem tactic)

end Mallet.Compat
