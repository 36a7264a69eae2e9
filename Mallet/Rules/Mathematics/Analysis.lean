module
public import Mallet.Search.Rule
import Mallet.Compat.Mathlib
import Mallet.Rules.Closers
import Mallet.Rules.Mathematics.Epsilons
import Mallet.Script.Print

/-! Mathlib's tactics for continuity, measurability and what holds eventually. -/

namespace Mallet.Rules
open Lean Meta Search

/-- An open or a closed set that comparisons of continuous functions define. -/
def ofDefinedSet (target : Expr) : MetaM (Array Proposal) := do
  let laws := [(`IsOpen, #[`IsOpen.inter, `IsOpen.union, `isOpen_lt, `isOpen_ne_fun]),
    (`IsClosed, #[`IsClosed.inter, `IsClosed.union, `isClosed_le, `isClosed_eq])]
  let some names := laws.lookup target.getAppFn.constName | return #[]
  unless mentions target (Compat.Mathlib.spellings `setOf) do return #[]
  let citations ← citeAll (← Compat.Mathlib.available names)
  let connectives ← citeAll (← Compat.Mathlib.available #[`Set.setOf_and, `Set.setOf_or])
  let parting : Array Step :=
    if mentions target [``And, ``Or] then #[{ head := "simp", keyword := "only", citations := connectives }] else #[]
  return #[{ steps := parting.push { head := "apply_rules", citations, tail := "<;> fun_prop" }
             traits := trait "certain" }]

/-- `fun_prop` sees at once if a goal is not its kind. -/
def byFunctionProperties : Proposer := fun context goal => do
  let target ← targetOf goal
  let unfolding ← citeAll ((context.definitions .own).filter fun name => mentions target [name])
  let steps (flags : Array String) : Step := { head := "fun_prop", flags, citations := unfolding }
  let dischargers := if mentions target [``HDiv.hDiv, ``Inv.inv, `Real.log, `Real.sqrt] then
    #["intros; positivity", "grind", "aesop"] else #[]
  let all ← imported context <| #[steps #[]] ++ dischargers.map (steps #[s!"(disch := {·})"]) ++
    (if mentions target [`MeasurableSet, `MeasureTheory.NullMeasurableSet] then #[{ head := "measurability" }] else #[])
  let isItsKind := target.getAppArgs.any (·.isLambda) && !target.isAppOf `Filter.Tendsto
  return (← ofDefinedSet target) ++ all.map (·.with (trait "its kind" isItsKind))

def byFiniteness : Proposer := fun _ goal => do
  let isFiniteness := (comparison? (← targetOf goal)).any fun { relation, right, .. } =>
    (relation matches .ne | .lt) && right.isAppOf `Top.top
  return if isFiniteness then #[.of "finiteness"] else #[]

/-- The filter along which `claim` holds. -/
def filterOf? (claim : Expr) : Option Expr :=
  if claim.isAppOfArity `Filter.Eventually 3 then claim.appArg!
  else if claim.isAppOf `Filter.EventuallyEq || claim.isAppOf `Filter.EventuallyLE then claim.getAppArgs.reverse[2]?
  else guard (claim.isAppOfArity ``Membership.mem 5 && (claim.getArg! 1).isAppOf `Filter) *> claim.getArg! 3

/-- Takes a point at which all holds that holds eventually: the hypotheses, and that it is beyond the bounds at hand. -/
def movingUpwards : Proposer := fun _ goal => do
  let target ← targetOf goal
  let some filter := filterOf? target | return #[]
  let claims ← (← hypotheses).mapM fun decl => return (decl.fvarId, ← instantiateMVars decl.type)
  let own ← (claims.filter (filterOf? ·.2 == some filter)).mapM (printLocal ·.1)
  let bounds := (target :: (claims.map (·.2)).toList.filter (·.isForall)).flatMap comparisonsIn |>.filterMap
    fun comparison@{ type, left, right, .. } =>
      guard (comparison.isOrder && right.isBVar && !left.hasLooseBVars && type == filter.getArg! 0) *> some left
  let beyond ← if filter.isAppOf `Filter.atTop then (bounds.eraseDups.take 3).filterMapM (printTerm? ·) else pure []
  let within := if filter.isAppOf `nhdsWithin then #[toString `self_mem_nhdsWithin] else #[]
  let name := ((← cite? `Filter.eventually_gt_atTop).map (·.text)).getD ""
  let facts := own ++ beyond.toArray.map (s!"{name} {asArgument ·}") ++ within
  let point ← freshName (if target.isApp && (target.getArg! 1).isLambda then (target.getArg! 1).bindingName! else `x)
  let names ← facts.foldlM (init := #[point]) fun taken _ => taken.push <$> freshName `h taken
  let list := if facts.isEmpty then "" else s!"[{", ".intercalate facts.toList}] "
  return #[.of s!"filter_upwards {list}with {" ".intercalate (names.toList.map toString)}"
    (trait "uses a hypothesis" (!facts.isEmpty))]

public def analysisRules : Array Rule := #[
  { id := "fun-prop", name := "fun_prop", needs? := "fun_prop", applies := (·.target == .other)
    action := .finish byFunctionProperties },
  { id := "linarith", source := "finiteness", name := "arithmetic", needs? := "finiteness"
    applies := (·.target matches .not | .order), action := .finish byFiniteness },
  { id := "limit", source := "upwards", name := "limits", needs? := "filter_upwards", applies := (·.target == .other)
    action := .step movingUpwards }]

end Mallet.Rules
