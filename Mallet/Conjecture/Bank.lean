module
public import Mallet.Conjecture.Term

/-! The small terms over some variables, sorted into classes by their values on a few samples. -/

public section
namespace Mallet.Conjecture
open Lean Testing

/-- A term's value on each sample. -/
abbrev Column := Array Value

structure Entry where
  term : Term
  type : Nat
  column : Column
  deriving Inhabited

structure Bank where
  variables : Array Entry := #[]
  /-- The terms with each fingerprint, the smallest first. -/
  classes : Std.HashMap UInt64 (Array Term) := {}
  deriving Inhabited

/-- Tuned: the size of each sample. Large ones would make powers of unary numbers run out of fuel. -/
private def sampleSizes : Array Nat := #[3, 2, 3, 1, 2, 3, 2, 3, 4, 2, 3, 1, 3, 4, 2, 3, 3, 2, 4, 3, 2, 3]
private def callFuel : Nat := 20000

/-- Tuned: how many terms are evaluated for one bank, and how large they may be. -/
private def maxTerms : Nat := 1200
private def maxSize : Nat := 7

private def fingerprint (type : Nat) (column : Column) : EvalM UInt64 :=
  column.foldlM (fun print value => mixHash print <$> value.digest) (hash type)

def Entry.apply? (signature : Signature) (index : Nat) (arguments : List Entry) : TestM (Option (Entry × UInt64)) :=
  run? callFuel do
    let symbol := signature.symbols[index]!
    let column ← (Array.range sampleSizes.size).mapM fun i => do
      match ← enter 0 symbol.code [] (arguments.map (·.column[i]!)) with
      | .claim claim locals => evaluate 0 locals (.decide claim)
      | value => pure value
    let entry : Entry := { term := .app index (arguments.map (·.term)), type := symbol.range, column }
    return (entry, ← fingerprint symbol.range column)

/-- The entry for a call, with its fingerprint. A function has no fingerprint. -/
partial def Bank.evaluate? (bank : Bank) (signature : Signature) : Term → OptionT TestM (Entry × UInt64)
  | .var index => return (bank.variables[index]!, 0)
  | .app symbol arguments => do
    let entries ← arguments.mapM (bank.evaluate? signature)
    OptionT.mk (Entry.apply? signature symbol (entries.map (·.1)))

/-- Lists of entries of these types whose sizes add up to `size`. `bySize` holds one entry for each class. -/
private def argumentLists (bySize : Array (Array Entry)) (size : Nat) : List Nat → List (List Entry)
  | [] => if size == 0 then [[]] else []
  | type :: rest => (List.range (size + 1)).flatMap fun own =>
    let firsts := (bySize.getD own #[]).toList.filter (·.type == type)
    let others := if firsts.isEmpty then [] else (argumentLists bySize (size - own) rest).take maxTerms
    (firsts.take (maxTerms / (others.length + 1) + 1)).flatMap fun first => others.map (first :: ·)

/-- `types` has the type of each variable. -/
def Bank.build? (signature : Signature) (types : List Nat) : OptionT TestM Bank := do
  let mut bank : Bank := {}
  for (type, index) in types.zipIdx do
    let column ← sampleSizes.mapIdxM fun i size => OptionT.mk <| run? callFuel <|
      (generate evaluator signature.types[type]!.2 [] size).run' { seed := hash (i, index), reuses := false }
    bank := { bank with variables := bank.variables.push { term := .var index, type, column } }
    if let some print ← OptionT.lift (run? callFuel (fingerprint type column)) then
      bank := { bank with classes := bank.classes.insert print #[.var index] }
  let mut (bySize, left) := (#[#[], bank.variables], maxTerms)
  for size in [1:maxSize + 1] do
    let calls := signature.symbols.mapIdx fun index symbol =>
      (index, argumentLists bySize (size - 1) symbol.domain.toList)
    if size > 1 then bySize := bySize.push #[]
    -- Symbols with few calls go first, and each leaves a fair share to the rest.
    for ((index, lists), place) in (calls.qsort (·.2.length < ·.2.length)).zipIdx do
      for arguments in lists.take (left / (calls.size - place)) do
        left := left - 1
        let some (entry, print) ← OptionT.lift (Entry.apply? signature index arguments) | continue
        let known := bank.classes.getD print #[]
        if known.isEmpty then bySize := bySize.modify size (·.push entry)
        if known.size < 10 then bank := { bank with classes := bank.classes.insert print (known.push entry.term) }
  return bank

end Mallet.Conjecture
