module
public import Mallet.Search.Rule
import Lean.Meta.AppBuilder
import Mallet.Compat.Mathlib
import Mallet.Rules.Closers
import Mallet.Rules.Comparisons
import Mallet.Script.Print

/-! Terms of a group as words, and equations between them that follow from the hypotheses by multiplying both sides. -/

namespace Mallet.Rules
open Lean Meta Search

/-- Its letters, each with whether it is inverted. No letter stands beside its inverse. -/
public abbrev Word := List (Expr × Bool)

public def Word.inverse (word : Word) : Word := word.reverse.map fun (letter, isInverted) => (letter, !isInverted)

public def Word.times (left right : Word) : Word :=
  left.foldr (init := right) fun (letter, isInverted) rest =>
    if rest.head? == some (letter, !isInverted) then rest.tail else (letter, isInverted) :: rest

public partial def Word.of (term : Expr) : Word :=
  match_expr term with
  | HMul.hMul _ _ _ _ left right => (of left).times (of right)
  | HDiv.hDiv _ _ _ _ left right => (of left).times (of right).inverse
  | Inv.inv _ _ inner => (of inner).inverse
  | HPow.hPow _ _ _ _ base exponent =>
    (exponent.nat?.filter (· ≤ 8)).elim [(term, false)] fun count => (List.replicate count (of base)).foldl .times []
  | _ => if term.nat? == some 1 then [] else [(term, false)]

/-- An equation that is known, read in one direction. -/
structure Relator where
  proof : Expr
  source : Word
  image : Word

/-- A use of a relator: it turns `before * source * after` into `before * image * after`. -/
structure Use where
  relator : Relator
  before : Word
  after : Word

def Use.result (use : Use) : Word := use.before.times (use.relator.image.times use.after)

/-- The uses that cancel something of `word`: a letter of `source * image⁻¹` is laid on an equal letter of `word`. -/
def usesAt (word : Word) (relator : Relator) : List Use :=
  let cycle := relator.source ++ relator.image.inverse
  word.zipIdx.flatMap fun (letter, place) => (cycle.zipIdx.filter (·.1 == letter)).map fun (_, offset) =>
    let before := Word.times (word.take place) (Word.inverse (cycle.take offset))
    { relator, before, after := (before.times relator.source).inverse.times word }

/-- Tuned: the most words that are looked at. -/
def maxWords : Nat := 300

/-- Uses that turn `start` into `wanted`. The word that is nearest to `wanted` is rewritten first. -/
def wayBetween? (relators : List Relator) (start wanted : Word) : Option (List Use) := Id.run do
  let distance (word : Word) (way : List Use) := (word.times wanted.inverse).length + 2 * way.length
  let mut (waiting, seen) := ([(0, start, ([] : List Use))], Std.HashSet.ofList [start])
  for _ in [:maxWords] do
    let (_, word, way) :: rest := waiting | break
    let mut found := []
    for use in relators.flatMap (usesAt word) do
      if use.result == wanted then return some (use :: way).reverse
      unless seen.contains use.result do
        seen := seen.insert use.result
        found := (distance use.result (use :: way), use.result, use :: way) :: found
    waiting := (rest.merge (found.mergeSort (·.1 ≤ ·.1)) (·.1 ≤ ·.1)).take maxWords
  return none

/-- The equations among the hypotheses. One that holds for every element is taken at the letters and their products. -/
def relatorsOn (type : Expr) (letters : List Expr) : MetaM (List Relator) := do
  let products ← letters.flatMapM fun one => (letters.filter (· != one)).mapM (mkMul one)
  let proofs ← (← hypotheses).toList.flatMapM fun decl => do
    let .forallE _ domain _ _ ← instantiateMVars decl.type | return [decl.toExpr]
    return if domain == type then (letters ++ products).map decl.toExpr.app else []
  proofs.flatMapM fun proof => do
    let some (its, left, right) := (← instantiateMVars (← inferType proof)).eq? | return []
    return if its == type then [⟨proof, .of left, .of right⟩, ⟨proof, .of right, .of left⟩] else []

def Use.proof (use : Use) (type : Expr) : MetaM Expr := withLocalDeclD `x type fun x => do
  let factors ← (use.before ++ (x, false) :: use.after).mapM fun (letter, isInverted) =>
    if isInverted then mkAppM ``Inv.inv #[letter] else pure letter
  mkAppM ``congrArg #[← mkLambdaFVars #[x] (← factors.tail.foldlM mkMul factors.head!), use.relator.proof]

/-- These bring a term of a group to its word. -/
def wordLaws : Array Name := #[`mul_assoc, `pow_succ, `pow_zero, `one_mul, `mul_one, `mul_inv_rev, `inv_inv, `inv_one,
  `mul_inv_cancel, `inv_mul_cancel, `mul_inv_cancel_left, `inv_mul_cancel_left, `div_eq_mul_inv]

def rewritingWords : Proposer := fun _ goal => do
  let some (type, left, right) := (← targetOf goal).eq? | return #[]
  unless ← isInstanceOf type `Group do return #[]
  let (start, wanted) := (Word.of left, Word.of right)
  let relators ← relatorsOn type (((start ++ wanted).map (·.1)).eraseDups.take 3)
  let some way := guard (start != wanted) *> (wayBetween? relators start wanted <|> wayBetween? relators wanted start)
    | return #[]
  let names ← way.foldlM (init := #[]) fun taken _ => taken.push <$> freshName `h taken
  let some texts := (← way.mapM fun use => do printTerm? (← use.proof type)).mapM id | return #[]
  let facts := names.zipWith (fun name text => ({ head := s!"have {name} := {text}" } : Step)) texts.toArray
  let tail := " ".intercalate ("at" :: names.toList.map toString ++ ["⊢"])
  let citations ← citeAll (← Compat.Mathlib.available wordLaws)
  return #[{ steps := facts.push { head := "simp", keyword := "only", citations, tail } }]

public def wordRule : Rule :=
  { id := "combine", source := "words", name := "combination", needs? := "convert x"
    applies := fun shape => shape.target == .equation && shape.hasHypotheses, action := .step rewritingWords }

end Mallet.Rules
