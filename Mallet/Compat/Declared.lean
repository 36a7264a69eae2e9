module
public import Lean.Environment
import all Lean.Environment
import Mallet.Compat.Shortcut

/-! The open file's constants. -/

namespace Mallet.Compat
open Lean

/-- `listed` gives the constants under a node, the latest first: what is nested there, and all that came before it. -/
partial def gather {Node : Type} (listed : Node → List Node) (infoOf : Node → AsyncConstantInfo) (nodes : List Node)
    (found : Array AsyncConstantInfo × NameSet := (#[], {})) : Array AsyncConstantInfo × NameSet :=
  let new := nodes.takeWhile fun node => !found.2.contains (infoOf node).name
  new.reverse.foldl (init := found) fun (all, seen) node =>
    let info := infoOf node
    if seen.contains info.name then (all, seen) else
      let found := (all.push info, seen.insert info.name)
      -- What a theorem's proof declares is known only once that has ended.
      if info.kind == .thm then found else gather listed infoOf (listed node) found

initialize linearWalk? : Option (Environment → Array AsyncConstantInfo) ←
  shortcut% "listing a file's declarations" fun env =>
    (gather (Node := AsyncConst) (·.aconsts.get.revList) (·.constInfo) env.asyncConsts.revList).1

/-- In order. Lean's own list takes a time that is quadratic in the constants that are not theorems. -/
public def declaredHere (env : Environment) : BaseIO (Array AsyncConstantInfo) :=
  linearWalk?.elim (env.getLocalConstantInfos (skipTheoremSubDecls := true)) (pure <| · env)

end Mallet.Compat
