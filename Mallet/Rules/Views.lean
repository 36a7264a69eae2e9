module
public import Mallet.Search.Rule
import Mallet.Rules.Closers
import Mallet.Rules.Comparisons
import Mallet.Rules.Matcher
import Mallet.Rules.Terms
import Mallet.Script.Print

/-! Restates a goal in terms that the closing tactics know: machine integers as numbers, masks and shifts as `%` and
`/`, permutations by counts, and quotients by their relation. -/

namespace Mallet.Rules
open Lean Meta Search

structure Translation where
  /-- The constants that call for it. -/
  signs : List Name
  lemmas : List Name
  reversed : List Name := []
  /-- By a function to numbers, the lemmas that bound its values. -/
  bounds : List (Name × List Name) := []

def unsigned (type : Name) : Translation :=
  { signs := [type], lemmas := ["le_iff_toNat_le", "lt_iff_toNat_lt", "toNat_sub"].map type.str
    reversed := [type.str "toNat_inj"], bounds := [(type.str "toNat", [type.str "toNat_lt"])] }

def signed (type : Name) : Translation :=
  { signs := [type], lemmas := `Int.bmod_def :: ["le_iff_toInt_le", "lt_iff_toInt_lt"].map type.str
    reversed := [type.str "toInt_inj"], bounds := [(type.str "toInt", ["le_toInt", "toInt_lt"].map type.str)] }

def translations : List Translation :=
  [`UInt8, `UInt16, `UInt32, `UInt64, `USize].map unsigned ++ [`Int8, `Int16, `Int32, `Int64].map signed ++ [
    { signs := [`BitVec], lemmas := [`BitVec.toNat_eq, `BitVec.le_def, `BitVec.lt_def]
      bounds := [(`BitVec.toNat, [`BitVec.isLt])] },
    { signs := [`HShiftRight.hShiftRight, `HShiftLeft.hShiftLeft]
      lemmas := [`Nat.shiftRight_eq_div_pow, `Nat.shiftLeft_eq] },
    { signs := [`HAnd.hAnd], lemmas := [] },
    { signs := [`List.Perm], lemmas := [`List.perm_iff_count] }]

/-- For `x &&& mask`, where the mask is one run of ones: claims that say what it is by `%` and `/`, with proofs. -/
def factsOfMask (term : Expr) : MetaM (List String) := do
  let_expr HAnd.hAnd type _ _ _ value mask := term | return []
  let (true, some mask, some text) := (type.isConstOf ``Nat, mask.nat?, ← printTerm? value) | return []
  let zeros := ((List.range mask.log2).takeWhile (!mask.testBit ·)).length
  let ones := (mask >>> zeros + 1).log2
  unless mask > 0 && mask == (2 ^ ones - 1) <<< zeros do return []
  let #[low, quotient, remainder, zero] := (← citeAll #[``Nat.and_two_pow_sub_one_eq_mod, ``Nat.and_div_two_pow,
    ``Nat.and_mod_two_pow, ``Nat.and_zero]).map (·.text) | return []
  let text := asArgument text
  return if zeros == 0 then [s!": {text} &&& {mask} = {text} % {2 ^ ones} := {low} _ {ones}"] else [
    s!": ({text} &&& {mask}) / {2 ^ zeros} = {text} / {2 ^ zeros} % {2 ^ ones} := \
      ({quotient} (n := {zeros})).trans ({low} _ {ones})",
    s!": ({text} &&& {mask}) % {2 ^ zeros} = 0 := ({remainder} (n := {zeros})).trans ({zero} _)"]

def boundsOf (chosen : List Translation) (term : Expr) : MetaM (List String) := do
  let some lemmas := (chosen.flatMap (·.bounds)).lookup term.getAppFn.constName | return []
  lemmas.filterMapM fun name => do
    return (← (← quietly? (mkAppM name #[term.appArg!])).bindM (printTerm? ·)).map (s!":= {·}")

/-- Translates all of the goal, and states what is known of the numbers that this leaves. -/
def translating : Proposer := fun context goal => do
  let (env, own) := (← getEnv, context.definitions .own)
  let terms := (← Premise.goalExprs goal) ++ own.filterMap fun name => (env.find? name).bind (·.value?)
  let chosen := translations.filter fun { signs, .. } => terms.any (mentions · signs)
  if chosen.isEmpty || context.hints.only then return #[]
  let present (names : List Name) := names.toArray.filter env.contains
  let step ← simpStep context "simp" (own ++ present (chosen.flatMap (·.lemmas)))
  let step := { step with citations := step.citations ++ (← citeAll (present (chosen.flatMap (·.reversed))) "← ")
                          tail := if (← hypotheses).isEmpty then "" else "at *" }
  withoutModifyingState do
    let before ← Premise.goalExprs goal
    let [after] := (← context.runner.run? goal step.render).getD [goal] | return #[.ofStep step]
    -- `simp` may just have dropped the bounds that were stated before.
    let translates := (← Premise.goalExprs after).any (!before.contains ·)
    after.withContext do
      let facts ← (← termsOf after).toList.flatMapM fun term =>
        return (← factsOfMask term) ++ (← boundsOf (if translates then chosen else []) term)
      let names ← facts.foldlM (fun taken _ => taken.push <$> freshName `h taken) #[]
      let stated := (names.zip facts.toArray).map fun (name, fact) =>
        { head := s!"have {name} {fact}", isOptional := true, states? := name : Step }
      let steps := if translates then #[step] ++ stated else stated
      return if steps.isEmpty then #[] else #[{ steps, traits := amount "facts stated" facts.length }]

/-- What it means that two classes are equal. -/
def relationBehind? (claim : Expr) : MetaM (Option String) := do
  let some (type, left, right) := claim.cleanupAnnotations.eq? | return none
  let some quotient ← whnfUntil type ``Quotient | return none
  let (left, right, setoid) := (← whnfD left, ← whnfD right, ← whnfD quotient.appArg!)
  unless left.isAppOfArity ``Quot.mk 3 && right.isAppOfArity ``Quot.mk 3 && setoid.isAppOfArity ``Setoid.mk 3 do
    return none
  printTerm? ((setoid.getArg! 1).beta #[left.appArg!, right.appArg!])

def relating : Proposer := fun _ goal => do
  let (name, #[sound, exact]) := (← freshName `h, ← citeAll #[``Quotient.sound, ``Quotient.exact]) | return #[]
  (← placesOf goal).filterMapM fun place => do
    let some relation ← relationBehind? place.claim | return none
    let some id := place.local? | return Proposal.ofAll #[s!"apply {sound.text}", s!"show {relation}"]
    return Proposal.of s!"have {name} : {relation} := {exact.text} {← printLocal id}" (trait "in a hypothesis")

public def viewRules : Array Rule := Array.map ({ · with name := "a change of view", losesNothing := fun _ => true }) #[
  { id := "view", applies := (·.target != .forall), action := .step translating },
  { id := "view", source := "quotients", applies := (·.target != .forall), action := .step relating : Rule }]

end Mallet.Rules
