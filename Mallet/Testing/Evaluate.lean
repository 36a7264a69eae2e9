module
public import Mallet.Testing.Generate
import Mallet.Testing.Primitive

/-! Runs code, strictly and on fuel, and judges claims in a logic that knows when it is only guessing. -/

public section
namespace Mallet.Testing

/-- Bounds the native stack. -/
private def maxDepth : Nat := 1500

/-- The sizes at which a quantifier inside a claim is sampled. Tuned. -/
private def sampleSizes : List Nat := [0, 1, 1, 2, 2, 3, 3, 4, 5, 6]

private def bindFields (locals : List Value) (count : Nat) : Value → List Value
  | .nat n => if count == 0 then locals else .nat (n - 1) :: locals
  | .data _ fields => count.fold (init := locals) fun i _ locals => fields.getD i .proof :: locals
  | _ => count.fold (init := locals) fun _ _ locals => .proof :: locals

private def constructorIndex : Value → EvalM Nat
  | .nat n => return min n 1
  | .data index _ => return index
  | _ => throw .stuck

mutual
partial def evaluate (depth : Nat) (locals : List Value) : Code → EvalM Value
  | .var index => return locals.getD index .type
  | .value value => return value
  | .call name arguments => do
    let some body := (← read)[name]? | throw (.missing name)
    enter depth body [] (← evaluateAll depth locals arguments)
  | .apply function arguments => do
    applyValue depth (← evaluate (depth + 1) locals function) (← evaluateAll depth locals arguments)
  | .lambda body => return .closure body locals
  | .bind value body => do evaluate depth ((← evaluate (depth + 1) locals value) :: locals) body
  | .construct index fields => do
    burn
    return .data index (← evaluateAll depth locals fields).toArray
  | .field index owner => do
    match ← evaluate (depth + 1) locals owner with
    | .data _ fields => return fields.getD index .proof
    | _ => throw .stuck
  | .cases subject alternatives => do
    burn
    let value ← evaluate (depth + 1) locals subject
    let some (count, body) := alternatives[← constructorIndex value]? | throw .stuck
    evaluate depth (bindFields locals count value) body
  | .primitive index arguments => do
    burn
    let result? := match ← evaluateAll depth locals arguments with
      | [.nat a] => primitives[index]!.run a 0
      | [.nat a, .nat b] => primitives[index]!.run a b
      | _ => none
    result?.getDM (throw .stuck)
  | .quotient representative => .quotient <$> evaluate (depth + 1) locals representative
  | .representative code => do
    let .quotient value ← evaluate (depth + 1) locals code | throw .stuck
    return value
  | .suspend claim => return .claim claim locals
  | .decide claim => do
    match ← judge (depth + 1) locals claim with
    | .yes => return .ofBool true
    | .no => return .ofBool false
    | _ => throw .stuck
  | .stuck => throw .stuck

partial def evaluateAll (depth : Nat) (locals : List Value) : List Code → EvalM (List Value)
  | [] => return []
  | code :: rest => return (← evaluate (depth + 2) locals code) :: (← evaluateAll depth locals rest)

/-- Evaluates `body` applied to `arguments`. -/
partial def enter (depth : Nat) (body : Code) (locals arguments : List Value) : EvalM Value :=
  match body, arguments with
  | .lambda body, argument :: rest => enter depth body (argument :: locals) rest
  | _, _ => do
    burn
    if depth > maxDepth then throw .stuck
    applyValue depth (← evaluate (depth + 1) locals body) arguments

partial def applyValue (depth : Nat) : Value → List Value → EvalM Value
  | value, [] => return value
  | .closure body locals, argument :: rest => enter depth body (argument :: locals) rest
  | .table entries otherwise, argument :: rest => do
    for (key, result) in entries do
      match ← key.equals argument with
      | .yes => return ← applyValue depth result rest
      | .no => continue
      | _ => throw .stuck
    applyValue depth otherwise rest
  | .proof, _ => return .proof
  | .type, _ => return .type
  | _, _ => throw .stuck

partial def judge (depth : Nat) (locals : List Value) (claim : Claim) : EvalM Truth := (orIfStuck · .unknown) do
  let all (values : List Value) (body : Claim) (truth : Truth) : EvalM Truth :=
    values.foldlM (init := truth) fun truth value => do
      if truth == .no then return .no
      burn
      return truth.and (← judge (depth + 2) (value :: locals) body)
  match claim with
  | .test code =>
    match ← evaluate (depth + 1) locals code with
    | .claim claim locals => if depth > maxDepth then return .unknown else burn; judge (depth + 8) locals claim
    | .data index _ => return if index == 0 then .no else .yes
    | _ => return .unknown
  | .equal left right => (← evaluate (depth + 1) locals left).equals (← evaluate (depth + 1) locals right)
  | .not claim => return (← judge (depth + 1) locals claim).not
  | .and left right =>
    let first ← judge (depth + 1) locals left
    if first == .no then return .no else return first.and (← judge (depth + 1) locals right)
  | .iff left right =>
    let (a, b) := (← judge (depth + 1) locals left, ← judge (depth + 1) locals right)
    return (a.and b.not).not.and (b.and a.not).not
  | .all shape body =>
    let inner : Evaluator := ⟨evaluate (depth + 50), judge (depth + 50)⟩
    if let some values ← (enumerate? inner locals shape).run then return ← all values body .yes
    let values ← sampleSizes.zipIdx.filterMapM fun (size, i) =>
      if shape matches .nat then pure (some (.nat i))
      else orIfStuck ((some <$> generate inner shape locals size).run' { seed := hash (i, depth) }) none
    all values body (if values.isEmpty then .unknown else .likely)
  | .allBelow bound body =>
    let .nat bound ← evaluate (depth + 1) locals bound | return .unknown
    burn bound
    all ((List.range bound).map .nat) body .yes
  | .allIn list body => all (← evaluate (depth + 1) locals list).elements body .yes
  | .bind value body => judge (depth + 1) ((← evaluate (depth + 1) locals value) :: locals) body
  | .fits subject index fields body =>
    let value ← evaluate (depth + 1) locals subject
    if (← constructorIndex value) != index then return .no
    judge (depth + 1) (bindFields locals fields value) body
end

def evaluator : Evaluator := ⟨evaluate 0, judge 0⟩

end Mallet.Testing
