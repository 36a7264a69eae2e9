module
public import Mallet.Conjecture.Signature
import Lean.Meta.AppBuilder
import Mallet.Conjecture.Statement

/-! Conditional lemmas about the functions that compare two values: which of them are reflexive, total or
transitive, and how one bears on another. -/

public section
namespace Mallet.Conjecture
open Lean Meta

/-- The laws that survive testing, each with the ending of its name. -/
def relationLaws (signature : Signature) : MetaM (Array (Expr × String)) := do
  let relations := signature.symbols.filter fun { isOwn, domain, range, .. } =>
    let result := signature.types[range]!.1
    isOwn && domain.size == 2 && domain[0]! == domain[1]! && (result.isProp || result.isConstOf ``Bool)
  (relations.take 4).flatMapM fun p => do
    let type := signature.types[p.domain[0]!]!.1
    withLocalDeclsDND #[(`x, type), (`y, type), (`z, type)] fun variables => do
      let (x, y, z) := (variables[0]!, variables[1]!, variables[2]!)
      let says (holds : Bool) (symbol : Symbol) (a b : Expr) : Expr :=
        let call := symbol.function.beta #[a, b]
        if signature.types[symbol.range]!.1.isProp then if holds then call else mkNot call
        else mkApp3 (mkConst ``Eq [1]) (mkConst ``Bool) call (toExpr holds)
      let (yes, no) := (says true, says false)
      let same ← mkEq x y
      let isEquality ← isPlausible (← closeOver [yes p x y] same)
      let own := [([], yes p x x, "refl"), ([], no p x x, "irrefl")] ++
        if isEquality then [([yes p x y], same, "sound")]
        else [([no p x y], yes p y x, "total"), ([yes p x y], no p y x, "asymm"), ([yes p x y], yes p y x, "symm"),
          ([yes p x y, yes p y z], yes p x z, "trans")]
      let others := (relations.toList.filter fun q => q.name != p.name && q.domain == p.domain).flatMap fun q =>
        [([yes p x y], yes q x y, "of"), ([no p x y], yes q y x, "of_not"), ([yes p x y], no q y x, "not")]
      (own ++ if isEquality then [] else others).toArray.filterMapM fun (premises, conclusion, ending) => do
        let statement ← closeOver premises conclusion
        return if ← isPlausible statement 2 then some (statement, ending) else none

end Mallet.Conjecture
