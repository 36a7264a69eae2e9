import Mallet.Rules.Mathematics.Cofactors

/-! A polynomial as a combination of others. -/

open Mallet.Rules

def atom (number : Nat) : Polynomial := [([number], 1)]

def combined (cofactors generators : List Polynomial) : Polynomial :=
  .sum (cofactors.zipWith Polynomial.times generators).flatten

def isWholeCombination (generators : List Polynomial) (target : Polynomial) (isLinear := false) : Bool :=
  (cofactors? generators target isLinear).any fun found => found.all (·.isIntegral) && combined found generators == target

-- `a * c - b * d` from `a - b` and `c - d`, which takes more than numbers.
def differences := [(atom 0).minus (atom 1), (atom 2).minus (atom 3)]
def products := ((atom 0).times (atom 2)).minus ((atom 1).times (atom 3))
#guard isWholeCombination differences products && !isWholeCombination differences products (isLinear := true)
#guard (cofactors? differences (atom 0) false).isNone

-- `a` from `6 * a` and `35 * a`, with no fraction.
#guard isWholeCombination [(atom 0).scaled 6, (atom 0).scaled 35] (atom 0) (isLinear := true)
#guard cofactors? [(atom 0).scaled 6] (atom 0) true == some [[([], 1 / 6)]]
