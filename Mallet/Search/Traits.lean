module

/-! What the model is told of a goal or a move. No trait names a constant, so one model serves any library. -/

public section
namespace Mallet.Search

/-- Named numbers. One that is absent is zero. -/
abbrev Traits := List (String × Float)

def trait (name : String) (holds : Bool := true) : Traits := if holds then [(name, 1)] else []

/-- On a logarithmic scale. -/
def amount (name : String) (count : Nat) : Traits := if count == 0 then [] else [(name, (count + 1).toFloat.log)]

def growthOf (name : String) (before after : Nat) : Traits :=
  if before == after then [] else [(name, ((after + 1).toFloat / (before + 1).toFloat).log)]

def share (name : String) (part whole : Nat) : Traits :=
  if part == 0 then [] else [(name, part.toFloat / whole.toFloat)]

/-- A selector's chance that a premise is needed, as log-odds. These are scaled to the size of the other traits. -/
def scoreOf (name : String) (chance : Float) : Traits :=
  let chance := min 0.97 (max 0.001 chance)
  [(name, 1 + (chance / (1 - chance)).log / 3)]

end Mallet.Search
