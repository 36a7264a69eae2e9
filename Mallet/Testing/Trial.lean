module
public import Mallet.Testing.Link
public import Mallet.Testing.Evaluate
public import Mallet.Testing.Scope
import Lean.Meta.SynthInstance
import Lean.Util.CollectLevelParams
import Mallet.Testing.Compile

/-! A closed claim as an experiment: draw its variables, check its hypotheses, judge its conclusion. -/

public section
namespace Mallet.Testing
open Lean Meta

/-- The lowest universes in which each type variable of `e` can be `Nat`. -/
def atLowestUniverses (e : Expr) : Expr :=
  let names := (collectLevelParams {} e).params.toList
  e.instantiateLevelParams names <| names.map fun name =>
    if (e.find? (· == .sort (.param name))).isSome then .one else .zero

/-- What a type variable or an instance is taken to be. Gives `none` for a variable that is to be drawn. -/
def fixedChoice? (domain : Expr) : MetaM (Option Expr) := do
  if (← whnfR domain) == .sort .one then return Nat.mkType
  if (← isClass? domain).isNone then return none
  return (← trySynthInstance domain).toOption

inductive Stage where
  | draw (name : Name) (shape : Shape)
  /-- A variable whose value is given. -/
  | take (value : Value)
  | assume (claim : Claim)

structure Trial where
  stages : List Stage := []
  conclusion : Claim
  /-- The numerals that the claim rests on, at which its behaviour may change. -/
  landmarks : Array Nat := #[]
  deriving Inhabited

def Trial.after (stage : Stage) (trial : Trial) : Trial := { trial with stages := stage :: trial.stages }

partial def compileTrial : Expr → CompileM Trial
  | .mdata _ claim => compileTrial claim
  | .letE _ _ value body _ => compileTrial (body.instantiate1 value)
  | .forallE name domain body kind => do
    if let some choice ← fixedChoice? domain then return ← compileTrial (body.instantiate1 choice)
    if ← isProp domain then
      let stage := .assume (← compileClaim domain)
      withLocalDecl name kind domain fun h => .after stage <$> compileTrial (body.instantiate1 h)
    else
      let shape ← shapeOf compiler domain
      if shape matches .unknown then return { stages := [.draw name shape], conclusion := .test .stuck }
      withBinder name kind domain fun x => .after (.draw name shape) <$> compileTrial (body.instantiate1 x)
  | claim => return { conclusion := ← compileClaim claim }

def Trial.isPossible (trial : Trial) : Bool := !trial.stages.any (· matches .draw _ .unknown)

/-- With the numbers that a prover has found. Those that are no variable's may be a field's, or a length. -/
def Trial.near (trial : Trial) (numbers : List (Name × Int)) : Trial :=
  let stages := trial.stages.map fun
    | stage@(.draw name .nat) => (numbers.lookup name).elim stage (.take <| .nat ·.toNat)
    | stage@(.draw name .int) => (numbers.lookup name).elim stage fun
      | .ofNat value => .take (.data 0 #[.nat value])
      | .negSucc value => .take (.data 1 #[.nat value])
    | stage => stage
  let others := (numbers.map (·.2.natAbs)).filter (· ≤ maxLandmark)
  { trial with stages, landmarks := if numbers.isEmpty then trial.landmarks else others.toArray }

structure Outcome where
  /-- Whether the hypotheses held. -/
  assumed : Truth
  concluded : Truth := .unknown
  values : List Value := []
  draws : Array Nat := #[]

def Outcome.refutes (outcome : Outcome) : Bool := outcome.assumed == .yes && outcome.concluded == .no

def Trial.run (trial : Trial) (size : Nat) (draws : Draws) : EvalM Outcome := StateT.run' (s := draws) do
  let mut (locals, assumed) := ([], Truth.yes)
  for stage in trial.stages do
    match stage with
    | .draw _ shape => locals := (← generate evaluator shape locals size) :: locals
    | .take value => locals := value :: locals
    | .assume claim =>
      assumed := assumed.and (← evaluator.judge locals claim)
      unless assumed matches .yes | .likely do return { assumed }
  let concluded ← evaluator.judge locals trial.conclusion
  return { assumed, concluded, values := locals.reverse, draws := (← get).made }

/-- For one test. -/
def testFuel : Nat := 6000

/-- What one unit of effort buys: this many tests or this much fuel, whichever ends first. Tuned. -/
def testsPerEffort : Nat := 150
def fuelPerEffort : Nat := 40000

/-- Small sizes come often, since they meet most hypotheses. The largest grows with the tests done. -/
def sizeOfTest (index : Nat) : Nat :=
  if index < 12 then index / 4 + 1 else 1 + index % (if index < 300 then 6 else if index < 3000 then 9 else 14)

structure Tally where
  passed : Nat := 0
  /-- Tests that seemed to fail, but rest on samples of a quantifier. -/
  doubtful : Nat := 0
  judged : Nat := 0
  /-- With the size at which it was drawn. -/
  counterexample? : Option (Nat × Outcome) := none

private def Trial.searchNear (trial : Trial) (landmarks : Array Nat) (effort : Nat) (tally : Tally) : TestM Tally := do
  let mut tally := tally
  unless trial.isPossible do return tally
  let limit := (← get).spent + effort * fuelPerEffort
  for index in [:if trial.stages.any (· matches .draw ..) then effort * testsPerEffort else 1] do
    if (← get).spent > limit || index ≥ testsPerEffort && tally.judged == 0 then break
    -- Hypotheses that are seldom met are met most often by very small values.
    let isStarved := index ≥ testsPerEffort && 100 * tally.passed < index
    let size := if isStarved && index % 5 != 0 then 2 else sizeOfTest index
    let some outcome ← run? testFuel (trial.run size { seed := mixHash 1 (hash index), landmarks }) | continue
    if outcome.refutes then return { tally with counterexample? := (size, outcome) }
    if outcome.assumed matches .no | .unlikely || outcome.concluded != .unknown then
      tally := { tally with judged := tally.judged + 1 }
    if outcome.concluded matches .yes | .likely then tally := { tally with passed := tally.passed + 1 }
    if outcome.concluded matches .no | .unlikely then tally := { tally with doubtful := tally.doubtful + 1 }
  return tally

/-- Large values use up the fuel of many tests, so they come last, with a quarter of the effort again. -/
def Trial.search (trial : Trial) (effort : Nat) : TestM Tally := do
  let tally ← trial.searchNear #[] effort {}
  if tally.counterexample?.isSome || trial.landmarks.isEmpty || effort < 4 then return tally
  trial.searchNear trial.landmarks (effort / 4) tally

/-- Simpler lists of draws: with a run deleted, or one number lowered. -/
private def simplifications (draws : Array Nat) : List (Array Nat) :=
  let places := List.range draws.size
  let deleted := [12, 8, 6, 5, 4, 3, 2, 1].flatMap fun length =>
    (places.filter (· + length ≤ draws.size)).map fun i => draws.take i ++ draws.extract (i + length)
  deleted ++ places.flatMap fun i =>
    let n := draws[i]!
    ([0, 1, n / 2, 2 ^ n.log2, n - n / 4, n - n / 64, n - 1].eraseDups.filter (· < n)).map (draws.set! i)

def Trial.shrink (trial : Trial) (size : Nat) (outcome : Outcome) : TestM Outcome := do
  let limit := (← get).spent + 25 * fuelPerEffort
  let mut best := outcome
  while best.draws.size ≤ 400 do
    let current := best.draws
    let some simpler ← (simplifications current).findSomeM? fun draws => do
      if (← get).spent > limit then return none
      return (← run? testFuel (trial.run size { replay? := some draws })).filter fun found =>
        found.refutes && (found.draws.size < current.size || found.draws.size == current.size && found.draws < current)
      | break
    best := simpler
  return best

end Mallet.Testing
