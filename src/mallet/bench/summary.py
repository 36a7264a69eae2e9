"""The figures of a run, as tables of text."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from statistics import NormalDist, median
from typing import get_args

from mallet.bench.contenders import Contender
from mallet.bench.results import Cause, Results, Trial
from mallet.bench.theorems import Theorem

Table = list[list[str]]
Z = NormalDist().inv_cdf(0.975)
BANDS = {"0": (0, 0), "1": (1, 1), "2": (2, 2), "3–4": (3, 4), "5–8": (5, 8), "9 or more": (9, math.inf)}


def wilson(successes: int, total: int) -> tuple[float, float]:
    """The 95% interval of a rate."""
    middle = (successes + Z**2 / 2) / (total + Z**2)
    spread = Z * math.sqrt(successes * (total - successes) / total + Z**2 / 4) / (total + Z**2)
    return max(0, middle - spread), min(1, middle + spread)


def _median(values: Sequence[int], unit: str = "") -> str:
    return f"{median(values):.0f}{unit}" if values else ""


def by_rule(trials: Sequence[Trial]) -> Table:
    """Where the time of these searches went, the most first, and what it bought."""
    tallies = defaultdict(list)
    for trial in trials:
        for rule, tally in trial.rules.items():
            tallies[rule].append((tally.millis, tally.moves, tally.expected, tally.wins, tally.is_in_proof))
    totals = {rule: [sum(column) for column in zip(*rows, strict=True)] for rule, rows in tallies.items()}
    table = [["Rule", "Time", "Moves", "Wins expected", "Wins", "Proofs"]]
    for rule, (millis, moves, expected, wins, proofs) in sorted(totals.items(), key=lambda entry: -entry[1][0]):
        table.append([rule, f"{millis / 1000:.1f} s", str(moves), f"{expected:.1f}", str(wins), str(proofs)])
    return table


class Summary:
    """Counts only the goals that every contender has tried, so that the rates can be compared."""

    def __init__(self, results: Results, theorems: Sequence[Theorem], contenders: Sequence[Contender]) -> None:
        self.conditions, self._contenders = results.conditions, contenders
        found = ([results.find(theorem, contender.label) for contender in contenders] for theorem in theorems)
        tried = ([trial for trial in row if trial and trial.outcome != "no goal"] for row in found)
        #: For each goal, the trial of each contender.
        self.goals = [row for row in tried if len(row) == len(contenders)]
        self.trials = {each.label: [row[i] for row in self.goals] for i, each in enumerate(contenders)}

    def proofs(self, label: str) -> list[Trial]:
        return [trial for trial in self.trials[label] if trial.outcome == "proved"]

    def _rate(self, proved: int) -> list[str]:
        low, high = wilson(proved, len(self.goals))
        return [str(proved), f"{proved / len(self.goals):.1%} ({100 * low:.1f}–{100 * high:.1f})"]

    def rates(self) -> Table:
        table = [["Contender", "Proved", "Rate", "Median time", "Median replay", "Median lines"]]
        for label in self.trials:
            proofs = self.proofs(label)
            times = _median([proof.millis for proof in proofs], " ms")
            replays = _median([proof.replay_millis or 0 for proof in proofs], " ms")
            lines = _median([(proof.script or "").count("\n") + 1 for proof in proofs])
            table.append([label, *self._rate(len(proofs)), times, replays, lines])
        pools = {
            "Any hammer, pooled": [c.label for c in self._contenders if not c.tactic and not c.knows_the_proof],
            "Any hammer with truth, pooled": [c.label for c in self._contenders if c.knows_the_proof],
            "Any plain tactic, pooled": [c.label for c in self._contenders if c.tactic],
        }
        for name, labels in pools.items():
            if len(labels) > 1:
                proved = {(proof.module, proof.name) for label in labels for proof in self.proofs(label)}
                table.append([name, *self._rate(len(proved)), "", "", ""])
        return table

    def against_first(self) -> Table:
        """Each contender beside the first, on the goals that both prove: other medians cannot be compared."""
        table = [["Contender", "Both prove", "Its time", "The first's", "Its replay", "The first's"]]
        for place, label in list(enumerate(self.trials))[1:]:
            both = [row for row in self.goals if row[0].outcome == row[place].outcome == "proved"]
            times = [_median([row[i].millis for row in both], " ms") for i in (place, 0)]
            replays = [_median([row[i].replay_millis or 0 for row in both], " ms") for i in (place, 0)]
            table.append([label, str(len(both)), *times, *replays])
        return table

    def causes(self) -> Table:
        table = [["Contender", *(cause.capitalize() for cause in get_args(Cause))]]
        for label, trials in self.trials.items():
            counts = Counter(trial.outcome for trial in trials)
            table.append([label, *(str(counts[cause]) for cause in get_args(Cause))])
        return table

    def rules(self) -> dict[str, Table]:
        """For each contender that is a `hammer`."""
        return {label: by_rule(own) for label, own in self.trials.items() if any(trial.rules for trial in own)}

    def by(self, measure: Callable[[Trial], int]) -> Table:
        """How many goals of each band each contender proves."""
        bands = {
            name: [row for row in self.goals if low <= measure(row[0]) <= high] for name, (low, high) in BANDS.items()
        }
        bands = {name: rows for name, rows in bands.items() if rows}
        table = [["Contender", *(f"{name} (of {len(rows)})" for name, rows in bands.items())]]
        for place, label in enumerate(self.trials):
            shares = (sum(row[place].outcome == "proved" for row in rows) / len(rows) for rows in bands.values())
            table.append([label, *(f"{share:.0%}" for share in shares)])
        return table
