module
public import Mallet.Search.State

/-! What a finished search teaches, and how each rule did in it. -/

public section
namespace Mallet.Search
open Lean

/-- Whether what an item opened led to a proof. -/
structure Verdict where
  won : Bool
  /-- How much that says, from zero to one. A step that lost a race before its goals were tried says nothing. -/
  weight : Float

/-- Tuned: the work in vain that counts as a whole failure, and the work within which a proof is most likely. -/
private def fairTrial : Float := 1000
private def firstTry : Float := 30

/-- The chance of a proof in each further millisecond falls with the work that has been done. -/
private def exposure (work : Float) (earlier : Float := 0) : Float :=
  min 1 ((1 + work / (firstTry + earlier)).log / (1 + fairTrial / (firstTry + earlier)).log)

private def State.workBelow (state : State) (nodes : Array Nat) : Array Float :=
  nodes.map (state.history.goals[·]!.workBelow)

private def State.verdictOn (state : State) (nodes : Array Nat) (earlier : Float := 0) : Verdict :=
  let «open» := nodes.filter (!state.graph.isProved ·)
  if «open».isEmpty then ⟨true, 1⟩
  else if «open».any state.graph.isSettled then ⟨false, 1⟩
  else ⟨false, exposure ((state.workBelow «open»).foldl max 0 - earlier) earlier⟩

structure Lesson extends Attempt where
  /-- For an item that opened something. -/
  verdict? : Option Verdict
  /-- The work on what it opened. -/
  later : Float
  isInProof : Bool

/-- The attempts of `state`, each with what became of it. -/
def State.lessons (state : State) : Array Lesson :=
  let proof := state.graph.proofOf
  let lessons := state.attempts.toArray.map fun attempt => { attempt with
    verdict? := if attempt.edge?.any state.needless.contains then some ⟨false, 1⟩
      else guard (!attempt.children.isEmpty) *> some (state.verdictOn attempt.children)
    later := (state.workBelow attempt.children).sum, isInProof := attempt.edge?.any proof.contains : Lesson }
  let source (lesson : Lesson) := (lesson.node, lesson.rule.key false, lesson.width)
  let proposed := (lessons.filter (·.proposal?.isSome)).groupByKey source
  lessons.map fun lesson => if lesson.proposals == 0 then lesson else
    let own := proposed.getD (source lesson) #[]
    let verdicts := own.map fun move => move.verdict?.getD ⟨move.settled, 1⟩
    let later := (own.map fun move => move.millis + move.later).sum
    let failed := max (exposure later) (min 1 ((verdicts.map (·.weight)).sum / lesson.proposals.toFloat))
    { lesson with later, verdict? := (verdicts.find? (·.won)).getD ⟨false, failed⟩ }

/-- Each judgement of a goal's promise, with what became of the goal afterwards. -/
def State.outlooks (state : State) : Array (Review × Verdict) :=
  state.reviews.toArray.map fun review => (review, state.verdictOn #[review.node] review.work)

/-- As in `src/mallet/bench/results.py`. A move wins if it closes its goal, or if all that it leaves are proved. -/
structure Tally where
  millis : Float := 0
  moves : Nat := 0
  expected : Float := 0
  wins : Nat := 0
  isInProof : Bool := false
  deriving ToJson

/-- By the ids of the rules. -/
def talliesOf (lessons : Array Lesson) : Std.TreeMap String Tally :=
  lessons.foldl (init := {}) fun tallies lesson => tallies.alter lesson.rule.id fun tally? =>
    let tally : Tally := tally?.getD {}
    let tally := { tally with millis := tally.millis + lesson.elapsed }
    some <| if lesson.asks then tally else { tally with
      moves := tally.moves + 1, isInProof := tally.isInProof || lesson.isInProof
      expected := tally.expected + lesson.estimate.closes + lesson.verdict?.elim 0 (lesson.estimate.leads * ·.weight)
      wins := tally.wins + (lesson.settled || lesson.verdict?.any (·.won)).toNat }

end Mallet.Search
