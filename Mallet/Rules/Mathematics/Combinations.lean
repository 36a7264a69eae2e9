module
public import Mallet.Search.Rule
import Lean.Meta.AppBuilder
import Mallet.Rules.Comparisons
import Mallet.Rules.Mathematics.Cofactors
import Mallet.Rules.Mathematics.Words
import Mallet.Script.Print

/-! Goals that combine the hypotheses: equations, divisibility, and membership in an ideal or a subgroup. -/

namespace Mallet.Rules
open Lean Meta Search

/-- A set that is closed under sums, such as the multiples of a number. -/
structure Closed where
  /-- The element, if the claim says that it is in the set. -/
  element? : Expr → Option Expr
  /-- From the proofs for two elements, or from a factor and a proof. -/
  add : Expr → Expr → MetaM Expr
  subtract : Expr → Expr → MetaM Expr
  multiply : Expr → Expr → MetaM Expr
  /-- The type of the factors, if they are only integers. -/
  factors? : Option Expr := none
  /-- Proofs that need no hypothesis. -/
  given : Array Expr := #[]

def multiplesOf (divisor : Expr) : MetaM Closed := do
  let isNat := (← inferType divisor).isConstOf ``Nat
  return {
    element? := fun claim => guard (claim.isAppOfArity ``Dvd.dvd 4 && claim.getArg! 2 == divisor) *> claim.appArg!
    add := (mkAppM `dvd_add #[·, ·]), subtract := (mkAppM (if isNat then ``Nat.dvd_sub else `dvd_sub) #[·, ·])
    multiply := fun factor proof => mkAppM `Dvd.dvd.mul_left #[proof, factor]
    given := (← quietly? (mkAppM `dvd_refl #[divisor])).toArray }

def memberOf? (set claim : Expr) : Option Expr :=
  guard (claim.isAppOfArity ``Membership.mem 5 && claim.getArg! 3 == set) *> claim.appArg!

def membersOf (set : Expr) : MetaM Closed := do
  let isIdeal := (← inferType set).isAppOf `Ideal
  return {
    element? := memberOf? set, factors? := if isIdeal then none else mkConst ``Int
    add := (mkAppM `AddMemClass.add_mem #[·, ·]), subtract := (mkAppM `sub_mem #[·, ·])
    multiply := fun factor proof =>
      if isIdeal then mkAppM `Ideal.mul_mem_left #[set, factor, proof] else mkAppM `zsmul_mem #[proof, factor] }

/-- The hypotheses and given proofs about the set, with their elements. -/
def Closed.known (set : Closed) : MetaM (List (Expr × Expr)) := do
  ((← hypotheses).map (·.toExpr) ++ set.given).toList.filterMapM fun proof =>
    return (set.element? (← instantiateMVars (← inferType proof)).cleanupAnnotations).map (proof, ·)

/-- The proof for a combination: what is added, less what is subtracted. Natural numbers allow no other order. -/
def Closed.combine (set : Closed) (type : Expr) (atoms : Array Expr) (parts : List (Expr × Polynomial)) :
    MetaM Expr := do
  let total (sign : Rat) : MetaM (Option Expr) := do
    let terms ← parts.filterMapM fun (proof, cofactor) => do
      let part : Polynomial := (cofactor.scaled sign).filter (·.2 > 0)
      if part.isEmpty then return none
      if part == [([], 1)] then return proof else set.multiply (← part.toTerm (set.factors?.getD type) atoms) proof
    terms.head?.mapM (terms.tail.foldlM set.add)
  match ← total 1, ← total (-1) with
  | some added, some subtracted => set.subtract added subtracted
  | some added, none => return added
  | none, some subtracted => set.multiply (← Polynomial.toTerm [([], -1)] (set.factors?.getD type) atoms) subtracted
  | none, none => failure

def equationsOn (type : Expr) : MetaM (List (FVarId × Expr)) := do
  (← knownComparisons).reverse.toList.filterMapM fun (id, comparison) => do
    unless comparison.relation == .eq && comparison.type == type do return none
    return (← quietly? (mkSub comparison.left comparison.right)).map (id, ·)

def polynomialsOf (terms : List Expr) : List Polynomial × Array Expr := (terms.mapM Polynomial.of).run #[]

def converting (proof : Expr) : MetaM (Array Proposal) := do
  return distinct ((← [Style.plain, .typedBinders].filterMapM (printTerm? proof ·)).map (s!"convert {·} using 1"))
where distinct (texts : List String) := (texts.eraseDups.map (Proposal.of ·)).toArray

/-- The equations in the context count as combinations that come to zero. -/
def Closed.proving (set : Closed) (element : Expr) : MetaM (Array Proposal) := do
  let (known, type) := (← set.known, ← inferType element)
  let zeros := (← equationsOn type).map (·.2)
  let (target :: generators, atoms) := polynomialsOf (element :: known.map (·.2) ++ zeros) | return #[]
  let some cofactors := cofactors? generators target set.factors?.isSome | return #[]
  unless (cofactors.take known.length).all (·.isIntegral) do return #[]
  (← quietly? (set.combine type atoms ((known.map (·.1)).zip cofactors))).elim (pure #[]) converting

/-- Tuned: the most hypotheses that are multiplied, and the longest product of them. -/
def maxGenerators : Nat := 4
def maxProduct : Nat := 4

def inSubgroup (set element : Expr) : MetaM (Array Proposal) := do
  let known := ((← (← membersOf set).known).take maxGenerators).map fun (proof, member) => (proof, Word.of member)
  let letters := known.flatMap fun (proof, word) =>
    [(pure proof, word), (mkAppM `InvMemClass.inv_mem #[proof], word.inverse)]
  let longer (products : List (MetaM Expr × Word)) := products.flatMap fun (one, word) =>
    letters.map fun (other, more) => ((do mkAppM `MulMemClass.mul_mem #[← one, ← other]), word.times more)
  let wanted := Word.of element
  let mut products := letters
  for _ in [:maxProduct] do
    if let some (proof, _) := products.find? (·.2 == wanted) then return ← (← quietly? proof).elim (pure #[]) converting
    products := longer products
  return #[]

def combining : Proposer := fun _ goal => do
  match_expr ← targetOf goal with
  | Dvd.dvd _ _ divisor element => (← multiplesOf divisor).proving element
  | Membership.mem type _ _ set element =>
    if (← (← membersOf set).known).isEmpty then return #[]
    if ← isInstanceOf type `Group then inSubgroup set element else (← membersOf set).proving element
  | _ => return #[]

def linearCombination : Proposer := fun _ goal => do
  let some (type, left, right) := (← targetOf goal).eq? | return #[]
  let equations ← equationsOn type
  if equations.isEmpty || type.isConstOf ``Nat then return #[]
  let isRing ← isInstanceOf type `CommRing
  let (target :: generators, atoms) := polynomialsOf ((← mkSub left right) :: equations.map (·.2)) | return #[]
  let some cofactors := cofactors? generators target !isRing | return #[]
  let terms ← ((equations.zip cofactors).filter (!·.2.isEmpty)).mapM fun ((id, _), cofactor) => do
    let isNegative := cofactor.all (·.2 < 0)
    let size := if isNegative then cofactor.scaled (-1) else cofactor
    let factor ← printTerm? (← size.toTerm (if isRing then type else mkConst ``Nat) atoms)
    let times := if size == [([], 1)] then "" else s!"{asArgument (factor.getD "_")} {if isRing then "*" else "•"} "
    return s!"{if isNegative then "-" else "+"} {times}{← printLocal id}"
  let head := if isRing then "linear_combination" else "linear_combination (norm := abel)"
  return if terms.isEmpty then #[] else #[.of s!"{head} {(" ".intercalate terms).dropPrefix "+ "}"]

public def combinationRules : Array Rule := #[wordRule,
  { id := "combine", name := "combination", needs? := "convert x", applies := (·.target == .other)
    action := .step combining },
  { id := "combine", source := "equations", name := "combination", needs? := "linear_combination"
    applies := fun shape => shape.target == .equation && shape.hasHypotheses, action := .finish linearCombination }]

end Mallet.Rules
