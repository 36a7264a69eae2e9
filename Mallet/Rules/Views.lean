module
public import Mallet.Search.Rule
import Mallet.Compat.Mathlib
import Mallet.Premise.Body
import Mallet.Rules.Closers
import Mallet.Rules.Comparisons
import Mallet.Rules.Matcher
import Mallet.Rules.Programs
import Mallet.Rules.Terms
import Mallet.Script.Print

/-! Restates a goal in terms that the closing tactics know: machine integers as numbers, masks and shifts as `%` and
`/`, permutations by counts, binds by cases, sets and sub-objects by their members, and quotients by their relation. -/

namespace Mallet.Rules
open Lean Meta Search

structure Translation where
  /-- The constants that call for it. -/
  signs : List Name
  lemmas : List Name := []
  unfolded : List Name := []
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
    { signs := [`HAnd.hAnd] },
    { signs := [`List.Perm], lemmas := [`List.perm_iff_count] },
    { signs := [`Option.bind, `instMonadOption], lemmas := [`Option.bind_eq_some_iff] }] ++
    plumbing.map fun (monad, unfolded) => { signs := [monad], unfolded }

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

/-- Whether facts may have to be stated once it has been made. -/
def Translation.hasFacts (translation : Translation) : Bool :=
  !translation.bounds.isEmpty || translation.signs.contains ``HAnd.hAnd

def boundsOf (chosen : List Translation) (term : Expr) : MetaM (List String) := do
  let some lemmas := (chosen.flatMap (·.bounds)).lookup term.getAppFn.constName | return []
  lemmas.filterMapM fun name => do
    return (← (← quietly? (mkAppM name #[term.appArg!])).bindM (printTerm? ·)).map (s!":= {·}")

def everywhere : MetaM String := return if (← hypotheses).isEmpty then "" else "at *"

/-- Translates all of the goal, and states what is known of the numbers that this leaves. -/
def translating : Proposer := fun context goal => do
  let (env, own) := (← getEnv, context.definitions .own)
  let before ← Premise.goalExprs goal
  let terms := before ++ own.filterMap (Premise.bodyOf? env)
  let chosen := translations.filter fun { signs, .. } => terms.any (mentions · signs)
  if chosen.isEmpty || context.hints.only then return #[]
  let present (names : List Name) := names.toArray.filter env.contains
  let step ← simpStep context "simp" (own ++ present (chosen.flatMap (·.lemmas)))
  let citations := step.citations ++ (← citeAll (present (chosen.flatMap (·.unfolded)).eraseDups)) ++
    (← citeAll (present (chosen.flatMap (·.reversed))) "← ")
  let step := { step with citations, tail := ← everywhere }
  unless chosen.any (·.hasFacts) do
    return #[(Proposal.ofStep step).with (trait "unfolds" (chosen.any (!·.unfolded.isEmpty)))]
  withoutModifyingState do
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

/-- Whether `claim` compares two things that have members, or two functions. -/
def comparesCollections (claim : Expr) : MetaM Bool := do
  unless [``Eq, ``LE.le, ``HasSubset.Subset, `Disjoint].any claim.isAppOf && claim.getAppNumArgs > 2 do return false
  let type := claim.getArg! 0
  if type.hasLooseBVars || type.isAppOf ``List || type.isAppOf ``Option then return false
  pure type.isForall <||> Option.isSome <$> quietly? do
    let level ← mkFreshLevelMVar
    let member ← mkFreshExprMVar (mkSort level.succ)
    synthInstance (mkApp2 (.const ``Membership [level, ← getDecLevel type]) member type)

def byMembers : Proposer := fun context goal => do
  if context.hints.only || !(← (← termsOf goal).anyM comparesCollections) then return #[]
  let names := (← Compat.Mathlib.available Compat.Mathlib.byMembers).push ``funext_iff
  let step : Step := { head := "simp", citations := ← citeAll names }
  return distinct #[.ofStep { step with tail := ← everywhere }, .ofStep step]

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
  { id := "view", source := "members", applies := (·.target != .forall), action := .step byMembers },
  { id := "view", source := "quotients", applies := (·.target != .forall), action := .step relating : Rule }]

end Mallet.Rules
