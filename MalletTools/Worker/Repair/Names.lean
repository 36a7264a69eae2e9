module
public import MalletTools.Worker.Repair.Draft
-- For the functions on info trees, whose module has another name from Lean 4.35 on.
import Lean.Linter.Coe
import Lean.Linter.Deprecated
import Lean.Parser.Term

/-! What a name has become: the successor of one that is deprecated, and the likeliest for one that is gone. -/

namespace Mallet.Worker.Repair
open Lean

/-- The name itself, if it has none. -/
public def successorOf (env : Environment) (name : Name) : Name :=
  -- A successor may be deprecated in its turn.
  Nat.repeat (fun name => (Linter.getDeprecatedNewName env name).getD name) 8 name

def lastOf (name : Name) : String := (name.components.getLast?.getD name).toString

/-- Changes only the last component of the name at `span`, which keeps field notation and open namespaces. -/
def withLast (source : String) (span : Span) (name : Name) : Edit :=
  { span := ⟨span.stop - ((span.text source).splitOn ".").getLast!.utf8ByteSize, span.stop⟩, text := lastOf name }

/-- The constants that Lean has met in `span`, and where their names are written, the last first. -/
def Draft.constants (draft : Draft) (span : Span) : List (Span × Name) :=
  let found := draft.probed.after.infoState.trees.foldl (init := []) fun found tree =>
    tree.foldInfo (init := found) fun _ info found => Id.run do
      let .ofTermInfo { stx, expr, .. } := info | found
      let some name := expr.getAppFn.constName? | found
      let isName := stx.isIdent || stx.isOfKind ``Parser.Term.dotIdent
      let isWritten := span.includes (spanOf stx) && ((spanOf stx).text draft.source).endsWith (lastOf name)
      return if isName && isWritten then (spanOf stx, name) :: found else found
  (found.eraseDupsBy fun (one other : Span × Name) => one.1.stop == other.1.stop).mergeSort (·.1.start ≥ ·.1.start)

/-- An edit for each deprecated name in `span`, the last first. -/
public def Draft.renamings (draft : Draft) (span : Span) : List Edit :=
  (draft.constants span).filterMap fun (own, old) => do
    let new := successorOf draft.probed.after.env old
    guard (new != old)
    let whole : Edit := { span := own, text := (privateToUserName new).toString }
    return if new.getPrefix == old.getPrefix then withLast draft.source own new else whole

/-- Tuned: how many variants of one name are tried. -/
def mostVariants : Nat := 2

/-- When a constant no longer fits, its other form often has a longer name, such as `foo'`. `heads` are the functions
that are applied around the error. -/
public def Draft.variants (draft : Draft) (heads : List Span) : List Edit :=
  let env := draft.probed.after.env
  (heads.flatMap fun head => (draft.constants head).take 1).flatMap fun (own, old) =>
    let found := env.constants.fold (init := #[]) fun found name _ => Id.run do
      let .str space last := name | found
      let isVariant := space == old.getPrefix && name != old && last.startsWith (lastOf old)
      -- What follows an underscore makes a lemma about it.
      let isForm := isVariant && !last.startsWith (lastOf old ++ "_") && !Linter.isDeprecated env name
      return if isForm then found.push name else found
    ((found.qsort fun one other => (lastOf one).length < (lastOf other).length).take mostVariants).toList.map
      (withLast draft.source own)

/-- The names that a message quotes. -/
def Fault.quoted (fault : Fault) : IO (List String) := do
  let parts := ((← fault.message.toString).splitOn "`").zipIdx
  return parts.filterMap fun (text, index) => guard (index % 2 == 1 && !text.contains ' ') *> some text

/-- If one of the `labels` of cases is wrong, Lean quotes it, and then those that it expects. -/
public def Draft.relabellings (draft : Draft) (labels : List Span) : IO (List Edit) :=
  draft.faults.toList.flatMapM fun fault => do
    let wrong :: expected ← fault.quoted | return []
    let some span := labels.find? fun span => fault.span.start ≤ span.start && span.text draft.source == wrong
      | return []
    return expected.map ({ span, text := · })

/-- The name that Lean did not find, as fully as its message gives it. -/
public def Fault.unknownName? (fault : Fault) (source : String) : IO (Option Name) := do
  unless fault.isUnknown do return none
  let last := ((fault.span.text source).splitOn ".").getLast!
  let quoted := (← fault.quoted).filter (·.endsWith last)
  return (quoted.mergeSort (·.length ≥ ·.length)).head?.map (·.toName)

def pairsOf (text : String) : List (Char × Char) :=
  let letters := ('_' :: text.toList ++ ['_']).map Char.toLower
  letters.zip letters.tail

/-- Tuned: the least likeness, and what a namespace in common adds to it. -/
def leastLikeness : Float := 0.5
def namespaceBonus : Float := 0.25

/-- The constants whose last components share the most pairs of letters with that of `gone`. -/
public def namesLike (env : Environment) (currNamespace gone : Name) (count : Nat) : Array Name :=
  let wanted := Std.HashSet.ofList (pairsOf (lastOf gone))
  let spaces := [gone.getPrefix, currNamespace ++ gone.getPrefix]
  let found := env.constants.fold (init := #[]) fun found name _ => Id.run do
    let .str space last := name | found
    if last.length > 2 * wanted.size || 2 * last.length < wanted.size then return found
    let pairs := pairsOf last
    let shared := (pairs.filter wanted.contains).eraseDups.length
    let likeness := 2 * shared.toFloat / (pairs.length + wanted.size).toFloat
    if likeness < leastLikeness || name.isInternalDetail || Linter.isDeprecated env name then return found
    return found.push (name, likeness + if spaces.contains space then namespaceBonus else 0)
  ((found.qsort (·.2 > ·.2)).take count).map (·.1)

/-- The ways to write `name` in place of `gone`. -/
public def respellings (source : String) (span : Span) (gone name : Name) : List Edit :=
  let (short, whole) := (withLast source span name, { span, text := name.toString })
  if gone.getPrefix == name.getPrefix then [short] else if gone.isAtomic then [short, whole] else [whole]

end Mallet.Worker.Repair
