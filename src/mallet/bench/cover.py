"""Orders attempts by greedy cover: next comes the one that proves the most open goals for the time it takes on them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mallet.bench.results import Trial

# A gain on few goals is mostly luck. So an attempt is also credited with this share of its rate on all the goals, and
# one that costs next to nothing comes early even if it gained nothing. Tuned by leaving out one goal at a time.
PRIOR = 0.5


@dataclass(frozen=True)
class Pick:
    attempt: str
    #: Of the goals that no earlier pick proves: how many it proves, and its time on all of them.
    gain: int
    millis: int


def greedy_cover(trials: Mapping[str, Sequence[Trial]]) -> list[Pick]:
    """Each attempt has a trial of every goal, in the same order. Once no goal is open, the order stays as it was."""
    proved = {name: {i for i, trial in enumerate(own) if trial.outcome == "proved"} for name, own in trials.items()}
    left = {goal for own in trials.values() for goal in range(len(own))}

    def weigh(attempt: str) -> Pick:
        return Pick(attempt, len(proved[attempt] & left), sum(trials[attempt][goal].millis for goal in left))

    def worth(pick: Pick) -> float:
        rate = (len(proved[pick.attempt]) + 1) / len(trials[pick.attempt])
        return (pick.gain + PRIOR * rate * len(left)) / max(1, pick.millis)

    picks, waiting = [], list(trials)
    while waiting:
        picks.append(best := max(map(weigh, waiting), key=worth))
        waiting.remove(best.attempt)
        left.difference_update(proved[best.attempt])
    return picks
