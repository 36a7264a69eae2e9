module
public import Mallet.Rules.Lemmas.Theory
import Lean.Meta.Sorry
import Lean.Meta.Tactic.Simp.Main
import Mallet.Rules.Schemes
import Mallet.Script.Locals
import Mallet.Script.Minimise
import Mallet.Script.Print

/-! Closes a case with `simp` or `grind`, given some lemmas, and finds out which of them that took. -/

public section
namespace Mallet.Rules.Lemmas
open Lean Meta

/-- Tuned: a `simp` that takes longer is looping, and a `grind` that does seldom ends well. -/
private def simpMillis : Nat := 40
private def grindMillis : Nat := 250

/-- A goal, and the steps that led to it. -/
structure Stuck where
  goal : MVarId
  way : Found := { script := { steps := #[] } }
  /-- The hypotheses that have rewritten the goal, and are not needed again. -/
  spent : Array Name := #[]

private def runSimp (goal : MVarId) (theorems : SimpTheorems) (places : Array LocalDecl) (simplifyTarget := true) :
    MetaM (Option MVarId × Array Origin) := do
  let context ← Simp.mkContext {} #[theorems] (← getSimpCongrTheorems)
  let (left?, { usedTheorems, .. }) ← simpGoal (← copyWith goal) context #[← Simp.getSimprocs]
    (simplifyTarget := simplifyTarget) (fvarIdsToSimp := places.map (·.fvarId))
  return (left?.map (·.2), usedTheorems.toArray)

/-- The constants to cite. A definition goes by its name, unless `simp` would then leave something else than `left?`. -/
private def citedConstants (goal : MVarId) (theorems : SimpTheorems) (places : Array LocalDecl) (left? : Option MVarId)
    (used : Array Origin) : ProveM (Array Name) := do
  let { forSimp, nested, .. } ← read
  let constants := NameSet.ofArray (used.filterMap fun | .decl name .. => some name | _ => none)
  let cited := forSimp.filter (isCited constants)
  let risky := cited.filter nested.contains
  if risky.isEmpty then return cited
  let isSame ← bounded? simpMillis do
    let (other?, _) ← runSimp goal (← risky.foldlM (·.addDeclToUnfold ·) theorems) places
    return guard (f := Option) ((← other?.mapM (claimsOf ·)) == (← left?.mapM (claimsOf ·)))
  if isSame.isSome then return cited
  cited.flatMapM fun name => do
    unless risky.contains name do return #[name]
    let equations := (← getEqnsFor? name).getD #[]
    return if equations.any constants.contains then equations.filter constants.contains else equations

/-- Where `simp` has to be told to work, to leave `left?` of `goal`. -/
private def location (goal : MVarId) (places : Array LocalDecl) (left? : Option MVarId) : MetaM (List String) := do
  let isChanged (before after : Expr) := return (← instantiateMVars before) != (← instantiateMVars after)
  let changed ← places.filterM fun place => left?.elim (pure true) fun left => do
    ((← left.getDecl).lctx.findFromUserName? place.userName).elim (pure true) (isChanged place.type ·.type)
  if changed.isEmpty then return []
  let turnstile ← left?.elim (pure true) fun left => do isChanged (← goal.getType) (← left.getType)
  return "at" :: (← changed.mapM (printLocal ·.fvarId)).toList ++ if turnstile then ["⊢"] else []

/-- One `simp`, which cites just what it used. It rewrites with `rules`, backwards where they say so, and also at
`places`. Gives the goal that is left, if any. -/
private def simplify? (start : Stuck) (facts : Array Fact) (rules : Array (LocalDecl × Bool))
    (places : Array LocalDecl := #[]) : ProveM (Option (Except Stuck Found)) := start.goal.withContext <| OptionT.run do
  let mut theorems := (← read).simpTheorems
  for fact in facts do theorems ← theorems.add (.other fact.label) #[] (← mkSorry fact.statement true)
  for (rule, backwards) in rules do theorems ← theorems.add (.fvar rule.fvarId) #[] rule.toExpr (inv := backwards)
  let (left?, used) ← OptionT.mk (bounded? simpMillis (some <$> runSimp start.goal theorems places))
  -- One absurd hypothesis may be all that it took.
  let suspects := if left?.isSome then #[] else places
  let absurd? ← suspects.findSomeM? fun place => OptionT.lift <| bounded? simpMillis do
    let (none, used) ← runSimp start.goal theorems #[place] false | return none
    return some (["at", ← printLocal place.fvarId], used)
  let (words, used) ← absurd?.getDM do return (← location start.goal places left?, used)
  guard (places.isEmpty || !words.isEmpty)
  let uses := facts.filter (used.contains <| .other ·.label)
  let spent := rules.filter (used.contains <| .fvar ·.1.fvarId)
  let own := uses.map (·.label.toString) ++
    (← spent.mapM fun (rule, backwards) => return (if backwards then "← " else "") ++ (← printLocal rule.fvarId))
  let citations :=
    (← citeAll (← citedConstants start.goal theorems places left? used)) ++ own.map ({ text := ·, name := .anonymous })
  let step : Step := { head := "simp", citations, tail := " ".intercalate words, isMinimal := true }
  let way := Found.after { script := .of step, uses } start.way
  return left?.elim (.ok way) fun goal => .error { goal, way, spent := spent.map (·.1.userName) }

private def sides? (hypothesis : LocalDecl) : MetaM (Option (Expr × Expr)) := do
  let conclusion := (← instantiateMVars hypothesis.type).getForallBody
  return (conclusion.eq?.map (·.2) <|> conclusion.iff?).filter fun (_, right) => !right.isConst

/-- Rewrites with the hypotheses, from left to right unless that would loop or they are to be `turned`. -/
private def useHypotheses? (start : Stuck) (facts : Array Fact) (turned := false) :
    ProveM (Option (Except Stuck Found)) :=
  start.goal.withContext do
    let rules ← (← hypotheses).mapM fun rule => do
      let some (left, right) ← sides? rule | return (rule, false)
      return (rule, left.isBVar || left.occurs right || turned && !right.isBVar && !right.occurs left)
    if turned && !rules.any (·.2) then return none
    simplify? start facts rules

/-- What rewriting comes to: a proof; or the goal in normal form, and then as its hypotheses rewrite it. -/
def rewrite (goal : MVarId) (facts : Array Fact) : ProveM (Except (Stuck × Array Stuck) Found) := do
  let start : Stuck := { goal }
  let stuck? (outcome? : Option (Except Stuck Found)) : ExceptT Found ProveM (Option Stuck) :=
    outcome?.mapM fun | .ok found => throwThe Found found | .error stuck => pure stuck
  let attempts : ExceptT Found ProveM (Stuck × Array Stuck) := do
    let direct := (← stuck? (← useHypotheses? start facts)).getD start
    let places ← goal.withContext hypotheses
    if places.isEmpty then return (direct, #[direct])
    let normal? ← stuck? (← simplify? start facts #[] places)
    let forwards ← normal?.elim (pure direct) fun normal =>
      return (← stuck? (← useHypotheses? normal facts)).getD normal
    let normal ← normal?.getDM do return (← stuck? (← simplify? start facts #[])).getD start
    let backwards? ← stuck? (← useHypotheses? (normal?.getD start) facts (turned := true))
    return (normal, (backwards?.filter (!·.spent.isEmpty)).elim #[forwards] fun backwards =>
      if forwards.spent.isEmpty then #[backwards, forwards] else #[forwards, backwards])
  return match ← attempts.run with
    | .ok stuck => .error stuck
    | .error found => .ok found

/-- Runs `step` where `facts` are hypotheses. Gives those that the proof uses, and its constants. -/
private def closeBy? (goal : MVarId) (facts : Array Fact) (step : Step) : ProveM (Option (Found × NameSet)) :=
  bounded? grindMillis do
    let (goal, before) := (← copyWith goal facts, ← getEnv)
    unless ← (← read).runner.closes goal step.render do return none
    let proof ← instantiateMVars (.mvar goal)
    let uses ← goal.withContext <| facts.filterM fun fact =>
      return proof.containsFVar (← getLocalDeclFromUserName fact.label).fvarId
    return some ({ script := .of step, uses }, constantsIn before (← getEnv) proof)

/-- `names`, and the definitions that they call. -/
private partial def reachable (definitions : NameMap Conjecture.Recursion) (names : List Name) (found : NameSet := {}) :
    NameSet :=
  names.foldl (init := found) fun found name =>
    if found.contains name then found
    else reachable definitions ((definitions.find? name).elim [] (·.mentions)) (found.insert name)

/-- `grind` at `normal`, a rewritten form of `goal`. If no lemma rewrote it, `grind` does the rest as well. -/
def grind? (goal : MVarId) (normal : Stuck) (facts : Array Fact) : ProveM (Option Found) := goal.withContext do
  let step (names : Array Name) (flags : Array String := #[]) : MetaM Step :=
    return { head := "grind", flags, citations := ← citeAll names }
  let start := if normal.way.uses.isEmpty then { goal } else normal
  let { forGrind, definitions, .. } ← read
  let reached := reachable definitions ((← claimsOf start.goal).flatMap (·.getUsedConstants)).toList
  let isReached (name : Name) := !definitions.contains name || reached.contains name
  let (forGrind, facts) := (forGrind.filter isReached, facts.filter (·.statement.getUsedConstants.all isReached))
  let some (found, used) ← closeBy? start.goal facts (← step forGrind #["+lax"]) | return none
  let shorter? ← closeBy? start.goal found.uses (← step (forGrind.filter (isCited used)))
  let short? :=
    shorter?.map fun (found, _) => { found with script := found.script.mapSteps ({ · with isMinimal := true }) }
  return some (Found.after (short?.getD found) start.way)

/-- Closes `stuck` by a lemma that generalises it. -/
def byLemma? (stuck : Stuck) (fact : Fact) : ProveM (Option Found) := do
  let texts := [s!"apply {fact.label}", s!"rw [{fact.label}]", s!"apply {fact.label} <;> assumption", "grind"]
  let some (found, _) ← texts.findSomeM? (closeBy? stuck.goal #[fact] { head := · }) | return none
  return some (found.after stuck.way)

end Mallet.Rules.Lemmas
