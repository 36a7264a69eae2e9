"""Fits the policy: which of the steps that can be taken at a goal a known proof takes."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from mallet.bench.results import SearchLog
from mallet.train.weights import Example, Weights, known_traits

#: A step is judged before it has run, and again by each goal that it leaves.
SIGHTS = ("step", "goal")
# Tuned: with fewer examples, a kind of step is not judged at all.
LEAST_OF_A_KIND = 20


def examples_in(log: SearchLog) -> Iterator[Example]:
    for fork in log.forks:
        for choice in fork.choices:
            targets = (choice.taken, choice.taken)
            yield Example(fork.goal, choice.traits, targets, (choice.weight, 0))
            yield from (Example(goal, {}, targets, (0, choice.weight / len(choice.goals))) for goal in choice.goals)


def fit_policy(libraries: Mapping[str, Sequence[SearchLog]], earlier: Weights, afresh: bool, seed: int) -> Weights:
    lessons = [[list(examples_in(log)) for log in logs] for logs in libraries.values()]
    counts = Counter(name for source in lessons for search in source for each in search for name in each.traits)
    rare = {name for name, count in counts.items() if name.startswith("move ") and count < LEAST_OF_A_KIND}
    # The logs also have what an earlier policy said.
    traits = {name for name in known_traits(lessons) - rare if not name.startswith("aptness")}
    return earlier.fitted(lessons, traits, afresh, seed)
