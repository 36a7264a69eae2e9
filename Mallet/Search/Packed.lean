module
public import Lean.Data.Json
public meta import Lean.Elab.Term.TermElabM

/-! The shipped model has some 100,000 weights, and to parse them as JSON would cost each Lean's first call 50 ms. So the
build turns each row into a string, with a character for each weight. -/

public section
namespace Mallet.Search
open Lean

/-- Weights, which a file has in thousandths. -/
structure Row where
  values : FloatArray

/-- The character for a weight of zero: the middle of the last sixteen planes of Unicode, which have no gap. -/
local macro "zero%" : term => `(0x90000)

instance : FromJson Row where
  fromJson?
    | .str packed => return ⟨packed.foldl (fun row char => row.push ((char.val.toFloat - zero%) / 1000)) .empty⟩
    | json => return ⟨⟨(← fromJson? (α := Array Int) json).map (Float.ofInt · / 1000)⟩⟩

private meta partial def pack : Json → Json
  | .obj fields => .mkObj (fields.toList.map fun (name, value) => (name, pack value))
  | .arr values => match values.mapM (·.getInt?) with
    | .ok row => .str (.ofList (row.toList.map fun weight => Char.ofNat (weight + zero%).toNat))
    | .error _ => .arr (values.map pack)
  | other => other

/-- The text of a JSON file beside this one, with its rows packed. -/
scoped elab "packed% " name:str : term => do
  let file := (System.FilePath.mk (← getFileName)).withFileName name.getString
  return mkStrLit (pack (← ofExcept (Json.parse (← IO.FS.readFile file)))).compress

end Mallet.Search
