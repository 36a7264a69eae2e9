module
public import Mallet.Search.Lessons

/-! What a search for training leaves behind, as `SearchLog` in `src/mallet/bench/results.py`. -/

namespace Mallet.Bench
open Lean Search

/-- A trait that is named twice counts twice. -/
def traitsToJson (traits : Traits) : Json :=
  let sums := traits.foldl (fun sums (name, value) => sums.insert name (sums.getD name 0 + value))
    ({} : Std.TreeMap String Float)
  toJson (sums.map fun _ value => (⟨(value * 100).round.toInt64.toInt, 2⟩ : JsonNumber))

def verdictToJson (verdict : Search.Verdict) : Json := json% { won: $(verdict.won), weight: $(verdict.weight) }

def forkToJson (fork : Fork) : Json :=
  let choices := fork.choices.map fun choice => json% {
    traits: $(traitsToJson choice.traits), goals: $(choice.goals.map traitsToJson), taken: $(choice.isTaken),
    weight: $(choice.weight) }
  json% { goal: $(traitsToJson fork.goal), choices: $choices }

public def logOf (state : State) : Json :=
  let items := state.lessons.filter (!·.rule.action matches .safe _) |>.map fun lesson => json% {
    goal: $(lesson.node), key: $(lesson.key), traits: $(traitsToJson (lesson.traits ++ lesson.circumstances)),
    mayClose: $(!lesson.asks), mayOpen: $(lesson.asks || lesson.mayLeaveGoals), closed: $(lesson.settled),
    verdict: $(lesson.verdict?.map verdictToJson), millis: $(lesson.elapsed), work: $(lesson.heartbeats),
    later: $(lesson.later) }
  let reviews := state.outlooks.map fun (review, verdict) => json% {
    goal: $(review.node), traits: $(traitsToJson (trait "goal" ++ review.circumstances)),
    verdict: $(verdictToJson verdict) }
  let goals := state.graph.nodes.map fun node => traitsToJson ((node.goal.map (·.traits)).getD [])
  json% { goals: $goals, items: $items, reviews: $reviews, forks: $(state.forks.map forkToJson) }

end Mallet.Bench
