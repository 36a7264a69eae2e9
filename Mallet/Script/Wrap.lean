module

/-! Breaks a long tactic into lines. -/

namespace Mallet

/-- From one of these on, the meaning of the text may depend on its columns or its spaces. -/
def fragile : List String := ["by ", "conv ", "match ", "let ", "do ", "calc ", ";", "\"", "«", "--"]

/-- Each line but the first starts with `indentation`. A break is made in as few brackets as may be, and there as late
as may be, with a liking for one after a comma or a main symbol. -/
public partial def wrapped (width : Nat) (indentation line : String) : List String := Id.run do
  if line.length ≤ width || width ≤ 4 * indentation.length then return [line]
  let chars := line.toList
  let safe := fragile.foldl (fun least word => min least ((line.splitOn word).headD "").length) width
  let cost (place : Nat) :=
    let before := chars.take place
    let depth := before.countP "([{⟨".toList.contains - before.countP ")]}⟩".toList.contains
    2 * depth + (!before.getLast?.any ",:=↔→".toList.contains).toNat
  let places := (List.range (safe + 1)).filter fun place => 2 * place > width && chars[place]? == some ' '
  let place :: _ := places.reverse.mergeSort (cost · ≤ cost ·) | return [line]
  return .ofList (chars.take place) :: wrapped width indentation (indentation ++ .ofList (chars.drop (place + 1)))

end Mallet
