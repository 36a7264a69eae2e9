module
public import Mallet.Search.Basic
public import Mallet.Prover.Problem
import Mallet.Engine.Client
import Mallet.Prover.Rebuild
import Mallet.Prover.Steps
import Mallet.Search.Openings

/-! Hands a goal to the engine's provers, and their proof to the replay. -/

namespace Mallet.Search
open Lean Meta Prover

structure Outcome where
  status : String
  slice : String
  used : Array Nat
  instances : Array Prover.Substitution
  inferences : Array Prover.Inference
  detail : String
  deriving FromJson

def describe (fact : Axiom) : MetaM (Option MessageData) :=
  match fact.origin, fact.proof? with
  | .lemma name, _ | .definition name, _ => some <$> addMessageContext (.ofConstName name)
  | _, some proof@(.fvar _) => some <$> addMessageContext proof
  | _, _ => pure none

def ask (slices : List String) (millis : Nat) (problem : Problem) : MetaM Outcome := do
  let seed := mallet.seed.get (← getOptions)
  let seed? := if ← isDeterministic then some seed else none
  let heartbeats ← IO.getNumHeartbeats
  let request := json% {
    problem: $(problem.toJson), slices: $slices, millis: $millis, seed: $seed?, server: $(← Engine.chosenServer) }
  let outcome ← (← Engine.call "prove" request).read Outcome
  -- The prover's time counts. What the call itself allocates must not, as it varies with the network.
  let spent := if outcome.status == "proved" || outcome.status == "absent" then 0 else millis
  if seed?.isSome then IO.setNumHeartbeats (heartbeats + spent * heartbeatsPerMilli)
  trace[mallet.prover] "{outcome.slice}: {outcome.status} on {problem.axioms.size} facts {outcome.detail}"
  if outcome.status == "crashed" then throwError "{outcome.slice} crashed: {outcome.detail}"
  return outcome

/-- The goal with `count` premises, its definitions and the laws of its classes. -/
public def problemFor (context : Context) (goal : MVarId) (count : Nat) (unfolding : Unfolding) : MetaM Problem := do
  let { laws, inductives, .. } := context.vocabulary
  let facts := (← context.premises count) ++ context.definitions unfolding ++ inductives ++ laws
  problemOf goal (facts.filter (!context.hints.excluded.contains ·)).toList.eraseDups.toArray

/-- Those of them that are on the engine's PATH are raced. -/
public def tptpSlices : List String := ["e", "vampire", "zipperposition"]

/-- These prove each step of a long proof again, because they say which instances it takes. -/
def bridgeSlices : List String := ["z3", "cvc5-enumerating"]
def bridgeMillis : Nat := 400

/-- Races `slices`, which `src/mallet/provers/slices.py` defines, for `millis` on `count` premises. -/
public def prove (slices : List String) (count millis : Nat) (unfolding : Unfolding := .own) :
    (rounds : Nat := 2) → Strategy
  | 0 => default
  | rounds + 1 => introducing <| unpacking <| naming fun context goal => do
    unless (← await context.selection).engineIsUp do return none
    let problem ← problemFor context goal count unfolding
    let outcome ← try ask slices (← context.allow millis) problem catch error =>
      context.remarks.modify (·.push (.proverFailed error.toMessageData))
      return none
    unless outcome.status == "proved" do
      let hasTarget := problem.axioms.any (·.origin matches .negatedTarget)
      context.remarks.modify (·.push (if hasTarget then .unproved else .untranslated))
      return none
    let used := outcome.used.filterMap (problem.axioms[·]?)
    let shown ← used.filterMapM describe
    trace[mallet.prover] "used {shown}, with {outcome.instances.size} instances"
    -- Noted first, because the time may run out during the replay.
    let place ← context.remarks.modifyGet fun all => (all.size, all.push (.notReplayed outcome.slice shown))
    let script? ← firstOf [
      Prover.rebuildFrom problem used outcome.instances (prove slices count millis unfolding rounds),
      Prover.stepwise problem outcome.inferences (prove bridgeSlices 0 bridgeMillis .nothing rounds)] context goal
    if script?.isSome then context.remarks.modify (·.set! place .replayed)
    return script?

/-- Takes the last hypothesis at some element. Left alone, a prover would invent one that no script can name. -/
public def seeding (next : Strategy) : Strategy := naming fun context goal => do
  let some claim := (← hypotheses).back? | return none
  let .forallE _ domain _ _ ← whnfCore claim.type | return none
  let some element ← inhabitant? domain | return none
  Prover.stating (claim.toExpr.app element) next context goal

end Mallet.Search
