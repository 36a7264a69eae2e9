module
public import Mallet.Search.Queue
import Lean.Meta.Instances
import Lean.Util.CollectMVars
import Lean.Util.FoldConsts
import Mallet.Search.Hiding

/-! Turns the goals that a step leaves into nodes, with what they inherit from their parent. -/

namespace Mallet.Search
open Lean Meta

def hasHoles (frozen : Array MVarId) (goal : MVarId) : MetaM Bool := do
  (← Premise.goalExprs goal).anyM fun term =>
    return term.hasExprMVar && (term.collectMVars {}).result.any (!frozen.contains ·)

/-- Each goal alone, but those that may share a metavariable together, with all that lie between them. -/
public def clustersOf (frozen : Array MVarId) (goals : List MVarId) : MetaM (List (List MVarId)) := do
  let marked ← goals.mapM fun goal => goal.withContext do
    return (goal, (← isProp (← goal.getType)) && !(← hasHoles frozen goal))
  let (front, rest) := marked.span (·.2)
  let (back, middle) := rest.reverse.span (·.2)
  return front.map ([·.1]) ++ [middle.reverse.map (·.1)].filter (!·.isEmpty) ++ back.reverse.map ([·.1])

/-- With the instances for one concrete type, since `&&&` on `Nat` needs other lemmas than on `UInt64`. -/
def constantsOf (goal : MVarId) : MetaM NameSet := do
  let (env, terms) := (← getEnv, ← Premise.goalExprs goal)
  let instances := (← instantiateMVars (← goal.getType)).getUsedConstants.filter fun name =>
    isInstanceCore env name && (env.findConstVal? name).any (!·.type.isForall)
  return .ofArray (Premise.shownConstants env terms ++ instances)

/-- The library's constants in the target. A step that changes them calls for other premises. -/
def topicOf (goal : MVarId) : MetaM (Array Name) := do
  let env ← getEnv
  let shown := Premise.shownConstants env #[← instantiateMVars (← goal.getType)]
  return (shown.filter fun name => env.isImportedConst name && !Premise.isBuiltIn env name).qsort Name.quickLt

/-- Tuned: selecting again takes as long as several tactics, so an unlikely goal does without. -/
def reselectionPromise : Float := 0.2

/-- Selects at the first use. The root's premises stay, taking every second place. -/
def reselection (search : Search) (goal : MVarId) : MetaM (MetaM Premise.Selection) := do
  let started ← IO.mkRef (none : Option (Task Premise.Selection))
  screened goal do
    let root ← await search.selection
    unless root.engineIsUp do return root
    let task ← (← started.get).getDM (search.select goal)
    started.set task
    return { root with suggestions := Premise.interleave (← await task).suggestions root.suggestions }

/-- The user's goal, once the hints have been stated. -/
public def Goal.root (plan : Plan) (context : GoalContext) (goal : MVarId) : MetaM Goal := do
  let context := { context with selection := ← screened goal context.selection }
  let (shape, view) := (← Shape.of context goal false, ← View.of goal)
  let traits := shape.traits ++ view.traits (← getEnv) context.vocabulary
  let landmarks := (plan.practice?.map (·.landmarks)).getD #[]
  let start ← if landmarks.isEmpty then pure 0 else do
    let own ← Fingerprint.of goal
    pure ((landmarks.findIdx? (·.toFingerprint == own)).getD ((landmarks.findIdx? (·.goesOn)).getD 0))
  return { goals := [goal], context, shape, view, traits, sums := plan.model.outcomes.add {} traits
           policySums := plan.model.policy.add {} traits, landmark? := landmarks[start]?
           way := { before := view, root := view, landmarks := start + 1 }, names := ← namesOf goal
           selectedFor := (← constantsOf goal, ← topicOf goal), state := ← Meta.saveState }

/-- The way to the goal at `place` among the `count` that `item` has left of `parent`. -/
def Goal.onward (parent : Goal) (item : Item) (place count : Nat) : Way := Id.run do
  let (way, rule) := (parent.way, item.rule)
  if rule.action matches .safe _ then return way
  let seen := (item.proposal?.map (·.traits)).getD [] ++ amount "rank" item.rank ++
    trait "sequence" (item.proposal?.any fun { after, .. } => way.mark?.any after.contains)
  return { way with
    rules := (rule.key false, rule.id) :: way.rules, mark? := item.proposal?.bind (·.mark?), before := parent.view
    guesses := way.guesses + (!rule.losesNothing parent.shape).toNat, ranks := way.ranks + item.rank
    sinceSelection := way.sinceSelection + 1
    traits := trait s!"after {rule.id}" ++ trait s!"after {rule.label}" (!rule.source.isEmpty) ++
      (way.rules.take 1).map (fun (_, id) => (s!"earlier {id}", 1.0)) ++
      ((way.rules.drop 1).map (·.2)).eraseDups.map (fun id => (s!"under {id}", 1.0)) ++
      seen.map (fun (name, value) => (s!"by {name}", value)) ++ amount "siblings" (count - 1) ++
      trait "first of several" (place == 0 && count > 1) }

def Way.summary (way : Way) : Traits :=
  way.traits ++ amount "depth" way.rules.length ++ amount "guesses" way.guesses ++ amount "ranks" (way.ranks / 2) ++
    amount "since selection" way.sinceSelection

/-- The position of a later goal of the person's proof that is this one, or else has this new target. With whether it is
this one. A step that states what the person goes on to prove stays at its parent's position. -/
def landmarkOf? (practice : Practice) (parent : Goal) (goal : MVarId) : MetaM (Option (Nat × Bool)) := do
  let (own, before, passed) := (← Fingerprint.of goal, ← Fingerprint.of parent.goals.head!, parent.way.landmarks)
  let later := practice.landmarks.drop passed
  let hasNewTarget := own.target != before.target && !(← goal.getType).cleanupAnnotations.isFalse
  let stated := own.hypotheses.filter (!before.hypotheses.contains ·)
  let statesOne := parent.landmark?.isSome && own.target == before.target && !stated.isEmpty &&
    stated.all fun claim => later.any (·.target == claim)
  return (later.findIdx? (own != before && ·.toFingerprint == own)).map (passed + ·, true) <|>
    (later.findIdx? (hasNewTarget && ·.target == own.target)).map (passed + ·, false) <|>
    guard statesOne *> some (passed - 1, false)

/-- `goals`, which `item` has just left of `parent`, at `place` among `count`. -/
public def Goal.child (search : Search) (parent : Goal) (item : Item) (goals : List MVarId) (place count : Nat) :
    MetaM Goal := do
  let (goal, above, model) := (goals.head!, parent.context, search.plan.model)
  let isSafe := item.rule.action matches .safe _
  let context := { above with
    vocabulary := above.hints.steer { ← Premise.definitionsOf goal with laws := above.vocabulary.laws }
    cache := ← IO.mkRef #[], findings := ← if isSafe then pure above.findings else IO.mkRef #[]
    isRoot := above.isRoot && isSafe }
  let shape ← Shape.of context goal (← pure (decide (goals.length > 1)) <||> hasHoles search.frozen goal)
  let (view, way) := (← View.of goal parent.view, parent.onward item place count)
  let traits := shape.traits ++ view.traits (← getEnv) context.vocabulary ++ way.summary ++
    if context.isRoot then [] else view.progress way.before way.root
  let policySums := model.policy.add {} traits
  let aptness? := if isSafe then parent.aptness? else model.aptness? item.key policySums .goal
  let strayed := if isSafe then way.strayed else way.strayed - (weightOf aptness?).log
  let traits := traitsOfAptness "aptness" aptness? ++ [("aptness of the way", -strayed / 3)] ++ traits
  let sums := model.outcomes.add {} traits
  let selects ← pure (!isSafe && model.promise sums ≥ reselectionPromise) <&&> do
    let (topic, known, earlierTopic) := (← topicOf goal, parent.selectedFor)
    pure (topic != earlierTopic && !topic.isEmpty && !parent.shape.hasRecursion) <||>
      return (← constantsOf goal).any fun name => !known.contains name && !Premise.isBuiltIn parent.state.core.env name
  let place? ← search.plan.practice?.bindM (landmarkOf? · parent goal)
  let landmark? := place?.bind fun (position, _) => search.plan.practice?.bind (·.landmarks[position]?)
  let own := trait "selects" selects
  return {
    goals, shape, view, selects, policySums, aptness?
    traits := own ++ traits, sums := model.outcomes.add sums own, names := ← namesOf goal
    context := { context with selection := ← if selects then reselection search goal else pure above.selection }
    way := { way with strayed, sinceSelection := if selects then 0 else way.sinceSelection
                      landmarks := place?.elim way.landmarks (·.1 + 1) }
    selectedFor := ← if selects then pure (← constantsOf goal, ← topicOf goal) else pure parent.selectedFor
    landmark? := if isSafe then landmark? <|> parent.landmark? else landmark?
    isExact := place?.any (·.2), state := ← Meta.saveState }

end Mallet.Search
