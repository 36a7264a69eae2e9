module
public import Mallet.Conjecture.Bank
import Lean.Meta.AppBuilder
import Mallet.Conjecture.Statement

/-! Rewrite rules for a stuck goal. The left side is the top of one of its subterms, with variables for the rest;
the right side is a simpler term that has the same values. -/

public section
namespace Mallet.Conjecture
open Lean Meta Testing

structure Equation where
  statement : Expr
  left : Term
  /-- The equation only reorders variables, as commutativity does. -/
  permutes : Bool

/-- What has been worked out for one signature. -/
structure Explorer where
  signature : Signature
  machine : Machine := {}
  /-- A bank of terms for each list of the variables' types. -/
  banks : Std.HashMap (List Nat) (Option Bank) := {}
  equations : Std.HashMap Term (Option Equation) := {}

/-- Tuned: the most symbols and variables in a left side, and the most left sides for one subterm. -/
private def maxSymbols : Nat := 4
private def maxVariables : Nat := 4
private def maxPatterns : Nat := 40

/-- The tops of `e` that have at most `budget` symbols. A variable is the position of a subterm in the state. -/
private partial def topsOf (signature : Signature) (budget : Nat) (e : Expr) :
    StateRefT (Array Expr) MetaM (List Term) := do
  let cut ← modifyGet fun seen => (seen.idxOf? e).elim (seen.size, seen.push e) (·, seen)
  if budget == 0 then return [.var cut]
  let some (outline, data) ← outline? e | return [.var cut]
  let some symbol := signature.positions[outline]? | return [.var cut]
  let lists ← data.foldrM (init := [[]]) fun part (rests : List (List Term)) => do
    return (← topsOf signature (budget - 1) part).flatMap fun top =>
      (rests.map (top :: ·)).filter fun list => (list.flatMap (·.symbols)).length < budget
  return .var cut :: lists.map (.app symbol)

private partial def apart : Term → StateM Nat Term
  | .var _ => modifyGet fun next => (.var next, next + 1)
  | .app symbol arguments => .app symbol <$> arguments.mapM apart

/-- The type of each occurrence of a variable. -/
private partial def typedVariables (signature : Signature) (type : Nat) : Term → List (Nat × Nat)
  | .var index => [(index, type)]
  | .app symbol arguments =>
    (signature.symbols[symbol]!.domain.toList.zip arguments).flatMap fun (type, part) =>
      typedVariables signature type part

/-- Numbers the variables by their types, and then from left to right, so that like patterns share a bank. -/
private def canonical (signature : Signature) (term : Term) : Term × List Nat :=
  let sorted := (typedVariables signature 0 term).eraseDups.mergeSort (·.2 ≤ ·.2)
  (term.rename (sorted.map (·.1)).idxOf, sorted.map (·.2))

/-- `left` with an argument that is a call replaced by one of that call's own arguments, or kept. A function that
distributes over the call gives a term made of these, too large for the bank. -/
private def pieces (signature : Signature) : Term → List Term
  | .var _ => []
  | .app f arguments => arguments.zipIdx.flatMap fun
    | (.app g parts, i) => (parts.zip signature.symbols[g]!.domain.toList).filterMap fun (part, type) =>
      if type == signature.symbols[g]!.range then some (.app f (arguments.set i part)) else none
    | _ => []

/-- `term` without one of its constructors, each with the way to put that back around a term of its type. -/
private partial def unwrappings (signature : Signature) : Term → List (Term × Nat × (Term → Term))
  | .var _ => []
  | .app f arguments =>
    let symbol := signature.symbols[f]!
    arguments.zipIdx.flatMap fun (part, i) =>
      let own := if symbol.isConstructor && symbol.domain[i]! == symbol.range
        then [(part, symbol.range, fun inner => Term.app f (arguments.set i inner))] else []
      own ++ (unwrappings signature part).map fun (rest, wrap) => (.app f (arguments.set i rest), wrap)

/-- `term` with `wrap` around one of its calls that has this type. -/
private partial def wrappings (signature : Signature) (type : Nat) (wrap : Term → Term) : Term → List Term
  | .var _ => []
  | term@(.app f arguments) => (if signature.symbols[f]!.range == type then [wrap term] else []) ++
    arguments.zipIdx.flatMap fun (part, i) =>
      (wrappings signature type wrap part).map fun new => .app f (arguments.set i new)

private def inversions : List Nat → Nat
  | [] => 0
  | first :: rest => rest.countP (· < first) + inversions rest

/-- Terms with the values of `left`: the simpler ones, best first, and then those that permute it. -/
private def rightSides (signature : Signature) (bank : Bank) (left : Term) : OptionT TestM (List (Term × Bool)) := do
  let (entry, print) ← bank.evaluate? signature left
  let agrees (term : Term) : TestM Bool := return (← (bank.evaluate? signature term).run).any (·.2 == print)
  let mut found := (bank.classes.getD print #[]).toList.filter (left.simplifiesTo signature)
  if found.isEmpty then
    let parts := pieces signature left
    let joins := signature.symbols.toList.zipIdx.filter fun (symbol, _) =>
      symbol.range == entry.type && symbol.domain == #[entry.type, entry.type]
    let joined :=
      joins.flatMap fun (_, join) => parts.flatMap fun a => (parts.erase a).map fun b => Term.app join [a, b]
    -- A constructor that moves outwards lets the calls around it unfold.
    let moved := (unwrappings signature left).flatMap fun (rest, type, wrap) =>
      rest :: wrappings signature type wrap rest
    found ← ((moved ++ joined).filter (left.simplifiesTo signature)).filterM (agrees ·)
  let cost (term : Term) := 100 * term.size + 10 * term.symbols.countP (signature.symbols[·]!.rank ≥ 1000) +
    inversions (term.variables.map left.variables.idxOf)
  let swaps := bank.variables.toList.zipIdx.flatMap fun (a, i) => (List.range i).filterMap fun j =>
    guard (a.type == bank.variables[j]!.type) *>
      some (left.rename fun k => if k == i then j else if k == j then i else k)
  return ((found.mergeSort (cost · ≤ cost ·)).take 2).map (·, false) ++ (← swaps.filterM (agrees ·)).map (·, true)

private def stated (signature : Signature) (types : List Nat) (left right : Term) : MetaM Expr :=
  withLocalDeclsDND (types.toArray.map (`x, signature.types[·]!.1)) fun variables => do
    let (left, right) := (left.toExpr signature variables, right.toExpr signature variables)
    closeOver [] <| ← if !(← isProp left) then mkEq left right
      else pure (if right.isTrue then left else if right.isFalse then mkNot left else mkIff left right)

private def equationFor? (explorer : IO.Ref Explorer) (left : Term) (types : List Nat) : MetaM (Option Equation) := do
  let { signature, banks, equations, machine } ← explorer.get
  if let some known := equations[left]? then return known
  let search : TestM (Option Bank × List (Term × Bool)) := do
    let some bank ← (banks[types]?).getDM (Bank.build? signature types).run | return (none, [])
    return (bank, (← (rightSides signature bank left).run).getD [])
  let ((bank?, rights), machine) ← search.run machine
  let found? ← rights.findSomeM? fun (right, permutes) => do
    let statement ← stated signature types left right
    return if ← isPlausible statement 2 then some { statement, left, permutes : Equation } else none
  explorer.set { signature, machine, banks := banks.insert types bank?, equations := equations.insert left found? }
  return found?

/-- A call of one of the user's functions; or a library function, not an operator, applied to such calls.
The library has the laws of operators. -/
private def isAboutOwn (signature : Signature) (top : Term) : Bool :=
  match top.symbols.map (signature.symbols[·]!) with
  | [] => false
  | head :: rest => head.isOwn || !head.isConstructor && head.domain != #[head.range, head.range] &&
    rest.any (·.isOwn) && rest.all fun symbol => symbol.isOwn || symbol.isConstructor

/-- For each subterm of `terms`, the most general equations that survive testing and that `isWanted`. -/
def equationsFor (explorer : IO.Ref Explorer) (terms : Array Expr) (isWanted : Expr → MetaM Bool) :
    MetaM (Array Equation) := do
  let signature := (← explorer.get).signature
  let mut found : Array Equation := #[]
  for subterm in (terms.foldl (fun found term => subterms term found) #[]).reverse do
    let tops := (← (topsOf signature maxSymbols subterm).run' #[]).filter (isAboutOwn signature)
    let patterns := (tops.mergeSort (·.symbols.length ≤ ·.symbols.length)).flatMap fun top => [(apart top).run' 0, top]
    for (left, types) in (patterns.map (canonical signature)).eraseDups.take maxPatterns do
      if types.isEmpty || types.length > maxVariables || found.any fun old =>
        old.left == left || !old.permutes && old.left.occursIn left then continue
      let some equation ← equationFor? explorer left types | continue
      -- An instance of commutativity adds nothing to it.
      let isInstance := equation.permutes && found.any fun old =>
        old.permutes && left.symbols.eraseDups.length > 1 && old.left.occursIn left
      if !isInstance && (← isWanted equation.statement) then found := found.push equation
  return found

end Mallet.Conjecture
