module
public import Lean.Environment
import all Lean.Environment

/-! The open file's constants. Lean's `getLocalConstantInfos` is quadratic in those that are not theorems. -/

namespace Mallet.Premise
open Lean

/-- A constant's list has what is nested under it, and then all that came before it. -/
partial def gather (constants : AsyncConsts) (found : Array AsyncConstantInfo × NameSet) :
    Array AsyncConstantInfo × NameSet :=
  let new := constants.revList.takeWhile (!found.2.contains ·.constInfo.name)
  new.reverse.foldl (init := found) fun (all, seen) constant =>
    let info := constant.constInfo
    if seen.contains info.name then (all, seen) else
      let found := (all.push info, seen.insert info.name)
      -- What a theorem's proof declares is known only once that has ended.
      if info.kind == .thm then found else gather constant.aconsts.get found

/-- In order. -/
public def declaredHere (env : Environment) : Array AsyncConstantInfo := (gather env.asyncConsts (#[], {})).1

end Mallet.Premise
