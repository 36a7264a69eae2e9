"""Orders attempts by greedy cover: next comes the one that proves the most open goals for the time it takes on them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mallet.bench.results import Trial


@dataclass(frozen=True)
class Pick:
    attempt: str
    #: Of the goals that no earlier pick proves: how many it proves, and its time on all of them.
    gain: int
    millis: int


def greedy_cover(trials: Mapping[str, Sequence[Trial]]) -> list[Pick]:
    """Each attempt has a trial of every goal, in the same order. One that adds nothing is not picked."""
    picks: list[Pick] = []
    left = {goal for own in trials.values() for goal in range(len(own))}

    def weigh(attempt: str) -> Pick:
        own = [trials[attempt][goal] for goal in left]
        return Pick(attempt, sum(trial.outcome == "proved" for trial in own), sum(trial.millis for trial in own))

    while useful := [pick for pick in map(weigh, trials) if pick.gain]:
        picks.append(best := max(useful, key=lambda pick: pick.gain / max(1, pick.millis)))
        left = {goal for goal in left if trials[best.attempt][goal].outcome != "proved"}
    return picks
