module
public import Mallet.Testing.Code

/-! Random values of a shape. A value is a function of the numbers drawn for it, and smaller numbers give
simpler values; so a counterexample is shrunk by shrinking its draws, and stays well typed. -/

public section
namespace Mallet.Testing

structure Draws where
  seed : UInt64 := 0
  /-- Numbers to use in place of random ones. After them come zeros. -/
  replay? : Option (Array Nat) := none
  made : Array Nat := #[]
  /-- The values so far, by the key of their type. Hypotheses often hold only if two of them agree. -/
  pool : Array (UInt64 × Value) := #[]
  reuses : Bool := true
  /-- If there are any, half of the numbers are one of these, or next to one. -/
  landmarks : Array Nat := #[]

/-- Shapes hold code, and code holds shapes, so the evaluator is passed in. -/
structure Evaluator where
  evaluate : List Value → Code → EvalM Value
  judge : List Value → Claim → EvalM Truth

abbrev GenerateM := StateT Draws EvalM

/-- A number below `bound`, which is `pick` of a random word unless it is replayed. -/
@[inline] def drawBy (bound : Nat) (pick : Nat → Nat) : GenerateM Nat := modifyGet fun (draws : Draws) =>
  let seed : UInt64 := draws.seed + 0x9e3779b97f4a7c15
  let mixed : UInt64 := (seed ^^^ seed >>> 30) * 0xbf58476d1ce4e5b9
  let mixed : UInt64 := (mixed ^^^ mixed >>> 27) * 0x94d049bb133111eb
  let wanted := match draws.replay? with
    | some numbers => numbers.getD draws.made.size 0
    | none => pick ((mixed ^^^ mixed >>> 31) >>> 2 : UInt64).toNat
  let number := min wanted (bound - 1)
  (number, { draws with seed, made := draws.made.push number })

def draw (bound : Nat) : GenerateM Nat := drawBy bound (· % bound)

/-- True once in `odds`. -/
def rarely (odds : Nat) : GenerateM Bool := return (← drawBy 2 fun word => if word % odds == 0 then 1 else 0) == 1

/-- From this size on, a number is now and then far larger than the size. Tuned. -/
private def wideSize : Nat := 7

/-- A larger amount of a shift would be slow to compute, when the kernel is asked. -/
def maxLandmark : Nat := 2 ^ 20

private def drawNat (size : Nat) : GenerateM Nat := do
  let landmarks := (← get).landmarks
  drawBy (maxLandmark + 2) fun word =>
    if !landmarks.isEmpty && word % 2 == 1 then landmarks[word / 8 % landmarks.size]! + word / 65536 % 3 - 1
    else if size ≥ wideSize && word % 8 == 0 then word / 64 % 2 ^ (4 + word / 8 % 7) else word / 8 % (size + 1)

/-- Mostly small, or near the top, or near a power of two: that is where arithmetic wraps. -/
private def drawBelow (bound size : Nat) : GenerateM Nat := do
  if bound == 0 then throw .stuck
  drawBy bound fun word =>
    let rest := word / 8
    match word % 8 with
    | 0 => bound - 1 - rest % (size + 1)
    | 1 => 2 ^ (rest / 2 % (bound.log2 + 1)) - rest % 2
    | 2 | 3 => rest * rest % bound
    | _ => rest % min bound (size + 1)

private def alphabet : Array Char := "ab 0Ac1,\n-zé".toList.toArray

private def drawChar (size : Nat) : GenerateM Char := return alphabet[← draw (min alphabet.size (size + 2))]!

private def number (evaluator : Evaluator) (locals : List Value) (code : Code) : EvalM Nat := do
  let .nat n ← evaluator.evaluate locals code | throw .stuck
  return n

/-- The deepest value. A type with only recursive constructors would be unfolded for ever. -/
private def maxNesting : Nat := 60

/-- `around` holds the enclosing `data` shapes, each with its locals. Is stuck if a proof field fails. -/
partial def generate (evaluator : Evaluator) (shape : Shape) (locals : List Value) (size : Nat)
    (around : List (Shape × List Value) := []) (nesting : Nat := 0) : GenerateM Value := do
  burn 2
  match shape with
  | .nat => return .nat (← drawNat size)
  | .int =>
    let magnitude ← drawNat size
    return if (← rarely 3) && magnitude > 0 then .data 1 #[.nat (magnitude - 1)] else .data 0 #[.nat magnitude]
  | .char => return (Value.ofBits (← drawChar size).toNat).wrap.wrap
  | .string =>
    let length ← draw (size / 2 + 2)
    return .ofString (← length.foldM (init := "") fun _ _ text => text.push <$> drawChar size)
  | .proposition => return .ofBool ((← draw 2) == 1)
  | .fin bound => return (Value.nat (← drawBelow (← number evaluator locals bound) size)).wrap
  | .bits width =>
    let width ← number evaluator locals width
    if width > 512 then throw .stuck
    return .ofBits (← drawBelow (2 ^ width) size)
  | .function domain result =>
    let part (shape : Shape) := generate evaluator shape locals (min size 3) around (nesting + 1)
    let otherwise ← part result
    let count ← if domain matches .unknown | .function .. | .proposition then pure 0 else draw (min size 4 + 1)
    return .table (← (List.range count).mapM fun _ => return (← part domain, ← part result)) otherwise
  | .outer levels =>
    let some (shape, locals) := around[levels]? | throw .stuck
    generate evaluator shape locals size (around.drop (levels + 1)) nesting
  | .proof claim => if (← evaluator.judge locals claim) == .yes then return .proof else throw .stuck
  | .unknown => throw .stuck
  | .data key constructors =>
    if nesting > maxNesting || constructors.isEmpty then throw .stuck
    if key != 0 && (← get).reuses && !(around.isEmpty && (← get).pool.isEmpty) then
      if ← rarely (if around.isEmpty then 4 else 12) then
        let earlier := (← get).pool.filter (·.1 == key)
        unless earlier.isEmpty do return earlier[← draw earlier.size]!.2
    -- Those that end the value come first.
    let endings := max 1 (constructors.countP (·.branching == 0))
    let others := constructors.size - endings
    let constructor := constructors[← drawBy constructors.size fun word =>
      if others == 0 || word % (size + 1) == 0 then word / 1024 % endings else endings + word / 1024 % others]!
    let smaller := if constructor.branching > 1 then size * 3 / 5 else size - 1
    let inside := (shape, locals) :: around
    let mut (fields, locals) := (#[], locals)
    for field in constructor.fields do
      let fieldSize := match field with
        | .outer _ => smaller
        | .data .. => if constructor.branching == 0 then size else min size (size / 2 + 1) - (nesting / 12)
        | _ => max size 1
      let value ← generate evaluator field locals fieldSize inside (nesting + 1)
      (fields, locals) := (fields.push value, value :: locals)
    let value := Value.data constructor.index fields
    modify fun draws => { draws with pool := draws.pool.push (key, value) }
    return value

private def maxEnumerated : Nat := 64

/-- Every value of a shape, if it has few. -/
partial def enumerate? (evaluator : Evaluator) (locals : List Value) : Shape → OptionT EvalM (List Value)
  | .proposition => return [.ofBool false, .ofBool true]
  | .fin bound => do
    let bound ← number evaluator locals bound
    guard (bound ≤ maxEnumerated)
    return (List.range bound).map (Value.nat · |>.wrap)
  | .data _ constructors => do
    guard (constructors.all (·.branching == 0))
    constructors.toList.flatMapM fun constructor => do
      let rows ← constructor.fields.foldlM (init := [#[]]) fun rows field => do
        guard (rows.length ≤ maxEnumerated)
        rows.flatMapM fun (row : Array Value) => do
          burn
          return (← enumerate? evaluator (row.toList.reverse ++ locals) field).map row.push
      return rows.map (.data constructor.index)
  | _ => failure

end Mallet.Testing
