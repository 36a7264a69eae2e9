module
public import Mallet.Rules.Polynomial

/-! Writes a polynomial as a combination of others, by elimination over the integers. -/

namespace Mallet.Rules

/-- A combination of the generators, and what it comes to. -/
public structure Combination where
  value : Polynomial
  cofactors : List Polynomial

def Combination.minus (one other : Combination) (factor : Rat) : Combination :=
  { value := one.value.minus (other.value.scaled factor)
    cofactors := one.cofactors.zipWith (·.minus <| ·.scaled factor) other.cofactors }

def Combination.lead? (row : Combination) : Option Monomial := row.value.head?.map (·.1)

def Combination.coefficient (row : Combination) : Rat := (row.value.head?.map (·.2)).getD 0

/-- Adds `row` to rows that all start with different monomials. Euclid's algorithm keeps every factor whole. -/
partial def insertRow (rows : List Combination) (row : Combination) : List Combination :=
  if row.value.isEmpty then rows else
    match rows.partition (·.lead? == row.lead?) with
    | ([], _) => row :: rows
    | (pivot :: _, others) =>
      let rest := row.minus pivot (row.coefficient / pivot.coefficient).floor
      if rest.lead? == row.lead? then insertRow (rest :: others) pivot else insertRow rows rest

/-- Tuned: the most monomials that a generator is multiplied by. -/
def maxMultipliers : Nat := 24

/-- The monomials that make a term of `generator` into one of `wanted`. -/
def multipliersFor (generator : Polynomial) (wanted : List Monomial) : List Monomial :=
  let all := [] :: wanted.flatMap fun monomial => generator.filterMap (monomial.quotient? ·.1)
  (all.eraseDups.mergeSort (·.length ≤ ·.length)).take maxMultipliers

/-- The multiples of `generators` that may cancel the monomials `wanted`, or what cancelling those brings in. -/
public def echelon (generators : List Polynomial) (wanted : List Monomial) : List Combination :=
  let brought := generators.flatMap fun generator =>
    (multipliersFor generator wanted).flatMap fun monomial => (generator.times [(monomial, 1)]).map (·.1)
  let wanted := if wanted.isEmpty then [] else (wanted ++ brought).eraseDups
  let rows := generators.zipIdx.flatMap fun (generator, index) => (multipliersFor generator wanted).map fun monomial =>
    (monomial.length, { value := generator.times [(monomial, 1)]
                        cofactors := generators.mapIdx fun other _ => if other == index then [(monomial, 1)] else [] })
  (rows.mergeSort (·.1 ≤ ·.1)).foldl (insertRow · ·.2) []

/-- What each generator must be multiplied by, for them to add up to `target`. With `isLinear`, that is a number. -/
public partial def cofactors? (generators : List Polynomial) (target : Polynomial) (isLinear : Bool) :
    Option (List Polynomial) :=
  let rows := echelon generators (if isLinear then [] else target.map (·.1))
  let rec reduce (rest : Combination) : Option (List Polynomial) := do
    if rest.value.isEmpty then return rest.cofactors.map (·.scaled (-1))
    let pivot ← rows.find? (·.lead? == rest.lead?)
    reduce (rest.minus pivot (rest.coefficient / pivot.coefficient))
  reduce { value := target, cofactors := generators.map fun _ => [] }

end Mallet.Rules
