module
public import Mallet.Rules.Lemmas.Theory
import Lean.Meta.Tactic.Simp.Attr
import Mallet.Conjecture.Generalise
import Mallet.Conjecture.Relations
import Mallet.Conjecture.Statement
import Mallet.Rules.Lemmas.Finish
import Mallet.Rules.Lemmas.Have
import Mallet.Rules.Schemes
import Mallet.Script.Locals
import Mallet.Script.Print

/-! Induction with invented lemmas. A stuck case assumes conjectures that have survived testing until it closes.
Only those that it turns out to use are then proved, in the same way. -/

namespace Mallet.Rules.Lemmas
open Lean Meta Conjecture

initialize registerTraceClass `mallet.lemmas

/-- Tuned: how deep lemmas may rest on lemmas, and how deep a goal is still generalised as a whole. -/
def maxDepth : Nat := 6
def generalisingDepth : Nat := 2

/-- Tuned: the time for a lemma that the goal itself needs. A deeper lemma gets less. -/
def lemmaMillis : Nat := 1600

def either (first second : ProveM (Option Found)) : ProveM (Option Found) := do (← first).elim second (pure ∘ some)

def traced {α : Type} (heading : MessageData) (action : ProveM (Option α)) : ProveM (Option α) :=
  withTraceNode `mallet.lemmas (fun _ => pure heading) action

def isProved (fact : Fact) : ProveM Bool := return (← theory).proved.any (·.fact == fact)

/-- A lemma that failed far down gets another chance nearer the top. -/
def hasFailed (statement : Expr) : ProveM Bool := do
  let depth := (← read).depth
  return (← theory).failed[statement]?.any (· ≤ depth + 1)

def isUsable (fact : Fact) : ProveM Bool :=
  isProved fact <||> return !(← read).pending.contains fact.statement && !(← hasFailed fact.statement)

def simplifyingFacts : ProveM (Array Fact) := return ((← theory).proved.map (·.fact)).filter (·.simplifies)

def laws : ProveM (Array Fact) := do
  let all ← (← theory).laws?.getDM do
    (← relationLaws (← (← read).explorer.get).signature).mapM fun (statement, ending) => factOf statement false ending
  changeTheory ({ · with laws? := all })
  all.filterM isUsable

/-- Whether there is more to the goal than equations between data, which `simp` handles as well as `grind`. -/
def needsReasoning (goal : MVarId) : MetaM Bool := do
  let signs := [``ite, ``dite, ``Bool, ``Or, ``And, ``Not, ``Iff, ``Exists, ``False,
    ``LE.le, ``LT.lt, ``HAdd.hAdd, ``HMul.hMul, ``HSub.hSub]
  let env ← getEnv
  return (← claimsOf goal).any fun claim => !claim.getForallBody.isEq || claim.isArrow ||
    claim.getUsedConstants.any fun name => signs.contains name || isMatcherCore env name

/-- Cases on the variable that `stuck` waits for, or else on the first condition in it. -/
def splitStep? (stuck : MVarId) (onConditions : Bool) : ProveM (Option Step) := stuck.withContext do
  if let some subject := (← awaitedVariables (← read).definitions stuck).head? then
    return some { head := s!"cases {← printLocal subject}", layout := .alternatives }
  unless onConditions do return none
  let choices :=
    ((← claimsOf stuck).flatMap (subterms ·)).filter fun term => term.isAppOfArity ``ite 5 || term.isAppOfArity ``dite 5
  let some choice := choices[0]? | return none
  let some condition ← printTerm? (choice.getArg! 1) | return none
  return some { head := s!"by_cases {← freshName `h} : {condition}" }

/-- Splits `goal` as its rewritten form `stuck` calls for, and closes each case with `next`. -/
def split? (goal : MVarId) (stuck : Stuck) (next : MVarId → ProveM (Option Found)) (onConditions := true) :
    ProveM (Option Found) := OptionT.run do
  let step ← OptionT.mk (splitStep? stuck.goal onConditions)
  let cases ← OptionT.mk (casesAfter? goal step)
  return .ofCases step (← cases.mapM fun (goal, entry) => return (entry, ← OptionT.mk (next goal)))

/-- Runs `next` if the proved lemmas do not rewrite the goal away. -/
def unlessRewritten (goal : MVarId) (next : Stuck → ProveM (Option Found)) : ProveM (Option Found) := do
  match ← rewrite goal (← simplifyingFacts) with
  | .ok found => return found
  | .error (normal, _) => next normal

def splitAndRewrite? (goal : MVarId) (normal : Stuck) : Nat → ProveM (Option Found)
  | 0 => pure none
  | splits + 1 => split? goal normal fun case => unlessRewritten case (splitAndRewrite? case · splits)

/-- `grind` splits on conditions itself, but not on variables. -/
def splitAndGrind? (goal : MVarId) (normal : Stuck) : Nat → ProveM (Option Found)
  | 0 => do grind? goal normal (← simplifyingFacts)
  | splits + 1 => do
    if (← splitStep? normal.goal false).isNone then splitAndGrind? goal normal 0
    else split? goal normal fun case => unlessRewritten case (splitAndGrind? case · splits)

/-- Closes `goal` by splitting, rewriting and `grind`, with no new lemma. -/
def closePlainly? (goal : MVarId) (splits : Nat := 2) : ProveM (Option Found) := unlessRewritten goal fun normal =>
  either (splitAndRewrite? goal normal splits) do
    if ← needsReasoning normal.goal then splitAndGrind? goal normal splits else return none

/-- Rewrites with more and more conjectured equations. Those that only permute come last. -/
def rewriteAssuming (goal : MVarId) : ProveM (Array Fact × Except (Stuck × Array Stuck) Found) := do
  let mut facts ← simplifyingFacts
  let mut outcome ← rewrite goal facts
  let setting ← read
  for _ in [:6] do
    let .error (normal, stuck) := outcome | break
    let equations ← (stuck.take 1 |>.push normal).flatMapM fun { goal, .. } => goal.withContext do
      let opened (claim : Expr) (isWanted : Expr → MetaM Bool) := forallTelescope claim fun locals conclusion => do
        equationsFor setting.explorer ((← (← locals.filterM (isProof ·)).mapM (inferType ·)).push conclusion) isWanted
      (← claimsOf goal).flatMapM fun claim =>
        opened claim fun statement => (return !(← hasFailed statement) : ProveM Bool) setting
    let all ← equations.mapM fun { statement, permutes, .. } =>
      factOf statement (!permutes) (if permutes then "comm" else "")
    let new ← all.toList.eraseDups.toArray.filterM fun fact => pure (!facts.contains fact) <&&> isUsable fact
    if new.isEmpty then break
    let more := facts ++ if new.any (·.simplifies) then new.filter (·.simplifies) else new
    let next ← rewrite goal more
    -- If no step is left, the new equations make `simp` loop.
    if let .error (normal, _) := next then if normal.way.script.steps.isEmpty then break
    (facts, outcome) := (more, next)
  return (facts, outcome)

/-- A hypothesis whose variables an induction has generalised, at the locals of the same names. -/
partial def atLocals (claim : Expr) : MetaM Expr := do
  let .forallE name domain body _ := claim | return claim
  let some decl := (← getLCtx).findFromUserName? name | return claim
  if claim.isArrow || decl.type != domain then return claim else atLocals (body.instantiate1 decl.toExpr)

/-- Statements from which `goal` follows, without the hypotheses that are `spent`. -/
public def generalisationsOf (goal : MVarId) (spent : Array Name := #[]) : MetaM (List Expr) := goal.withContext do
  let premises ← ((← hypotheses).filter (!spent.contains ·.userName)).mapM fun decl => do
    atLocals (← instantiateMVars decl.type)
  withParts (← instantiateMVars (← goal.getType)) fun more conclusion =>
    generalisations ((premises.toList.filter fun premise => !premise.isForall || premise.isArrow) ++ more) conclusion

def byGeneralising? (stuck : Stuck) : ProveM (Option Found) := stuck.goal.withContext do
  (← generalisationsOf stuck.goal stuck.spent).findSomeM? fun statement => do
    let fact ← factOf statement false
    if ← isUsable fact then byLemma? stuck fact else return none

/-- A proof that may rest on conjectures. -/
def closeAssuming? (goal : MVarId) (generalises : Bool) : ProveM (Option Found) := do
  let (facts, outcome) ← rewriteAssuming goal
  let (normal, stuck) ← match outcome with
    | .ok found => return found
    | .error left => pure left
  trace[mallet.lemmas] "stuck at {(stuck.getD 0 normal).goal}"
  let isLogical ← needsReasoning (stuck.getD 0 normal).goal
  let known := (facts ++ (← if isLogical then laws else pure #[])).toList.eraseDups.toArray
  if generalises then return ← stuck.findSomeM? byGeneralising?
  unless ← known.anyM fun fact => return !(← isProved fact) || !fact.simplifies do return none
  grind? goal normal known

/-- Notes that `facts` close `goal`, in case that they are not proved. -/
def noteClosable (goal : MVarId) (facts : Array Fact) : ProveM Unit := goal.withContext do
  if (← read).depth > 0 then return
  let shown ← addMessageContext (.ofGoal goal)
  changeTheory fun theory => { theory with closable := theory.closable.push (shown, facts.toList.eraseDups.toArray) }

mutual
/-- Closes `goal` by conjectures, and proves them. If one fails, tries a few more times without it. -/
partial def closeWithLemmas? (goal : MVarId) (splits : Nat) (generalises := false) : ProveM (Option Found) := do
  for _ in [:4] do
    let some found ← closeAssuming? goal generalises | break
    noteClosable goal found.uses
    if ← found.uses.allM proveLemma then return found
  if splits == 0 then return none
  unlessRewritten goal fun normal => split? goal normal (onConditions := generalises) fun case =>
    either (closePlainly? case 0) (closeInAnyWay? case (splits - 1) generalises)

partial def closeInAnyWay? (goal : MVarId) (splits : Nat) (generalises := true) : ProveM (Option Found) :=
  either (closeWithLemmas? goal splits) do
    if generalises && (← read).depth ≤ generalisingDepth then closeWithLemmas? goal splits true else return none

partial def proveLemma (fact : Fact) : ProveM Bool := do
  if ← isProved fact then return true
  let { depth, pending, base, runner, .. } ← read
  let attempt : ProveM (Option Lemma) := base.withContext <| traced m!"{fact.statement}" do
    unless depth < maxDepth do return none
    unless ← isPlausible fact.statement 5 do
      changeTheory fun theory => { theory with implausible := theory.implausible.insert fact.statement }
      return none
    let some (signature, goal) ← signatureOf? runner base fact.label fact.statement | return none
    let pending := (← readings fact.statement) ++ pending
    return (← withReader ({ · with pending, depth := depth + 1 }) (prove? goal)).map ({ fact, signature, proof := · })
  let before := (← theory).proved.size
  let outcome? ← bounded? (lemmaMillis * 3 / (3 + depth)) (some <$> attempt)
  if let some (some lemma) := outcome? then
    changeTheory fun theory => { theory with proved := theory.proved.push lemma }
    return true
  -- An attempt that ran out of time goes on for as long as it is proving lemmas of its own.
  if outcome?.isNone && (← theory).proved.size > before then return ← proveLemma fact
  changeTheory fun theory => { theory with failed := theory.failed.insert fact.statement depth }
  return false

/-- Tries each induction without new lemmas, and then with them. -/
partial def prove? (goal : MVarId) : ProveM (Option Found) := do
  if let .ok found ← rewrite goal (← simplifyingFacts) then return found
  let mut begun : Array (Step × List (MVarId × Entry × Option Found)) := #[]
  for step in (← recursionSchemes (← read).definitions goal).take 3 do
    let some cases ← casesAfter? goal step (inducts := true) | continue
    let mut (tried, isOpen) := ([], false)
    for (case, entry) in cases do
      let found? ← if isOpen then pure none else closePlainly? case
      (tried, isOpen) := (tried ++ [(case, entry, found?)], found?.isNone)
    unless isOpen do return some (.ofCases step (tried.map fun (_, entry, found?) => (entry, found?.get!)))
    begun := begun.push (step, tried)
  let inductively := begun.findSomeM? fun (step, cases) => traced step.render <| OptionT.run do
    .ofCases step <$> cases.mapM fun (case, entry, found?) =>
      return (entry, ← found?.getDM (OptionT.mk (either (closePlainly? case 0) (closeInAnyWay? case 1))))
  -- A lemma is already as general as it can be, and what rewrites it is seldom simpler.
  if (← read).depth > 0 then either inductively (closeWithLemmas? goal 0)
  else either (closeWithLemmas? goal 0) (either inductively (closeWithLemmas? goal 0 true))
end

/-- What a goal's attempts share, so that one with a larger budget goes on where the last stopped. -/
public structure Memory where
  theory : IO.Ref Theory
  explorer : IO.Ref Explorer
  deriving TypeName

public def Memory.new (recursions : NameMap Recursion) (goal : MVarId) : MetaM Memory := goal.withContext do
  let signature ← signatureOf recursions (← claimsOf goal)
  return { theory := ← IO.mkRef {}, explorer := ← IO.mkRef { signature } }

/-- A script for `goal`, which is left as it is. `forSimp` and `forGrind` are the library's lemmas. -/
public def scriptWithLemmas? (runner : Runner) (memory : Memory) (recursions : NameMap Recursion)
    (definitions forSimp forGrind : Array Name) (goal : MVarId) : MetaM (Option Script) :=
  withoutModifyingState <| goal.withContext do
  let env ← getEnv
  let (nested, plain) := definitions.partition fun name => (recursions.find? name).any (·.isNested env)
  let equations ← nested.flatMapM fun name => return (← getEqnsFor? name).getD #[]
  let rewrites ← (forSimp ++ equations).foldlM (·.addConst ·) (← getSimpTheorems)
  let simpTheorems ← plain.foldlM (·.addDeclToUnfold ·) rewrites
  let (base, claims) := (← baseGoal, ← claimsOf goal)
  let action : ProveM (Option Script) := do (← prove? goal).mapM withLemmas
  action { runner, theory := memory.theory, explorer := memory.explorer, definitions := recursions, nested
           forSimp := definitions ++ forSimp, forGrind := definitions ++ forGrind, simpTheorems, base
           pending := ← readings (← closeOver (claims.toList.drop 1) claims[0]!) }

end Mallet.Rules.Lemmas
