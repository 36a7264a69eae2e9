module
public import Mallet.Search.Priority
public import Mallet.Prover.Problem
import Mallet.Engine.Client
import Mallet.Rules.Derivation
import Mallet.Rules.Logic
import Mallet.Rules.Replay

/-! Hands a goal to the engine's provers, and their proof to the replay. -/

namespace Mallet.Rules
open Lean Meta Prover Search

structure Outcome where
  status : String
  slice : String
  used : Array Nat
  instances : Array Prover.Substitution
  inferences : Array Inference
  model : Array (Nat × Int)
  detail : String
  deriving FromJson

def describe (fact : Axiom) : MetaM (Option MessageData) :=
  match fact.origin, fact.proof? with
  | .lemma name, _ | .definition name, _ => some <$> addMessageContext (.ofConstName name)
  | _, some proof@(.fvar _) => some <$> addMessageContext proof
  | _, _ => pure none

def ask (context : GoalContext) (slices : List String) (millis : Nat) (problem : Problem) : MetaM Outcome := do
  let seed := mallet.seed.get (← getOptions)
  let seed? := if ← isDeterministic then some seed else none
  let (heartbeats, start) := (← IO.getNumHeartbeats, ← IO.monoMsNow)
  let request := json% {
    problem: $(problem.toJson), slices: $slices, millis: $millis, seed: $seed?, server: $(← Engine.chosenServer) }
  let outcome ← (← Engine.call "prove" request).read Outcome
  -- What the call itself allocates must not count, as it varies with the network.
  IO.setNumHeartbeats heartbeats
  let full := if outcome.status == "proved" || outcome.status == "absent" then 0 else millis
  let elapsed := (← IO.monoMsNow) - start
  let spent := if seed?.isSome then full else min millis elapsed
  context.effort.modify fun effort => { effort with proverMillis := effort.proverMillis + spent }
  trace[mallet.prover] "{outcome.slice}: {outcome.status} on {problem.axioms.size} facts {outcome.detail}"
  if outcome.status == "crashed" then throwError "{outcome.slice} crashed: {outcome.detail}"
  return outcome

structure Translation where
  problem : Problem
  deriving TypeName

/-- The goal with `count` premises, its definitions and the laws of its classes. It is translated once for all the
provers that ask for as much. -/
public def problemFor (context : GoalContext) (goal : MVarId) (count : Nat) (unfolding : Unfolding) :
    MetaM Problem := do
  let { laws, inductives, .. } := context.vocabulary
  let facts := ((← context.premises count) ++ context.definitions unfolding ++ inductives ++ laws).toList.eraseDups
  let key := facts.foldl (·.num ·.hash.toNat) goal.name
  Translation.problem <$> context.cached key (Translation.mk <$> problemOf goal facts.toArray)

/-- Tuned: in training searches, nineteen of twenty proofs came within this time. -/
public def firstMillis : Nat := 100

/-- Numbers at which Z3 takes the goal to be false, each with the name of its variable, if it has one. -/
public def modelOf (context : GoalContext) (goal : MVarId) : MetaM (List (Name × Int)) := do
  unless (← context.selection).engineIsUp do return []
  let problem ← problemFor context goal 0 .own
  let some outcome ← quietly? (ask context ["z3"] (firstMillis * growth ^ context.round) problem) | return []
  -- A prover's first run in a new engine is slow to start.
  if outcome.status == "timeout" && context.round < 2 then context.askForMore
  outcome.model.toList.mapM fun (symbol, value) => do
    let local? := problem.signature.symbols[symbol]?.bind (·.function.fvarId?)
    return ((← local?.mapM (·.getUserName)).getD .anonymous, value)

/-- `tptp` stands for all of the engine's TPTP slices. It races those that are on its PATH. -/
def tptpSlices : List String := ["tptp"]

public def allProvers : List String := ["z3", "cvc5"] ++ tptpSlices

/-- These prove each step of a long proof again, because they say which instances it takes. -/
def bridgeSlices : List String := ["z3", "cvc5-enumerating"]
def bridgeMillis : Nat := 400

/-- Nothing interrupts a deterministic run, so one longer than this would overrun the limit if it came back with more. -/
def longestRetried : Nat := 2000

/-- Races `slices`, which `src/mallet/provers/slices.py` defines, for `millis` on `count` premises. -/
def prove (slices : List String) (count millis : Nat) (unfolding : Unfolding) : (tries : Nat := 2) → Closer
  | 0 => default
  | tries + 1 => fun context goal => do
    unless (← context.selection).engineIsUp do context.didNotRun; return none
    let problem ← problemFor context goal count unfolding
    let outcome ← try ask context slices millis problem catch error =>
      context.findings.modify (·.push (.proverFailed error.toMessageData))
      return none
    if outcome.status == "absent" then context.didNotRun; return none
    unless outcome.status == "proved" do
      if outcome.status == "timeout" && (millis < longestRetried || !(← isDeterministic)) then context.askForMore
      let hasTarget := problem.axioms.any (·.origin matches .negatedTarget)
      context.findings.modify (·.push (if hasTarget then .unproved else .untranslated))
      return none
    let used := outcome.used.filterMap (problem.axioms[·]?)
    let shown ← used.filterMapM describe
    trace[mallet.prover] "used {shown}, with {outcome.instances.size} instances"
    -- Noted first, because the time may run out during the replay.
    let place ← context.findings.modifyGet fun all => (all.size, all.push (.notReplayed outcome.slice shown))
    let script? ← firstOf [
      rebuildFrom problem used outcome.instances (prove slices count millis unfolding tries),
      stepwise problem outcome.inferences (afterIntro (prove bridgeSlices 0 bridgeMillis .nothing tries))] context goal
    if script?.isSome then context.findings.modify (·.set! place .replayed)
    return script?

/-- The provers get `millis` in the first round, beside the time for translating and replaying. -/
public def proverRule (id source name : String) (slices : List String) (count : Nat) (unfolding : Unfolding)
    (millis : Nat := firstMillis) : Rule :=
  { id, source, name, family := .prover, usesPremises := true, applies := (·.target != .forall)
    action := .close fun context => prove slices count (millis * growth ^ context.round) unfolding 2 context }

public def proverRules : Array Rule := #[
  { proverRule "z3" "" "Z3" ["z3"] 32 .own with widths := 2 },
  proverRule "z3" "unfolding" "Z3" ["z3"] 32 .all,
  { proverRule "cvc5" "" "cvc5" ["cvc5"] 16 .all with widths := 1 },
  proverRule "cvc5" "enumerating" "cvc5" ["cvc5-enumerating"] 8 .own,
  proverRule "cvc5" "higher-order" "cvc5" ["cvc5-higher-order"] 0 .own,
  { proverRule "tptp" "" "TPTP provers" tptpSlices 32 .own with widths := 1 }]

end Mallet.Rules
