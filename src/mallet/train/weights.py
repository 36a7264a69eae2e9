"""A network's weights by the names of traits, as they are stored, and their fit to examples from several sources."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from pydantic import BaseModel

from mallet.bench.results import Traits
from mallet.errors import needing_extra
from mallet.train.network import Examples, Floats, Network, train

with needing_extra("data"):
    from scipy.sparse import csr_array

SCALE = 1000
# Tuned: a trait needs so many searches to get weights, and a source counts at most so many times its own size.
LEAST_SEARCHES, MOST_BALANCE = 3, 3.0


@dataclass(frozen=True)
class Example:
    goal: Traits
    traits: Traits
    targets: tuple[float, ...]
    weights: tuple[float, ...]


#: The examples of each search, of each source.
Lessons = Sequence[Sequence[Sequence[Example]]]


def _in_thousandths(weights: Floats) -> list[list[int]]:
    rows: list[list[int]] = (weights * SCALE).round().astype(int).tolist()
    return rows


def known_traits(lessons: Lessons) -> set[str]:
    counts = Counter[str]()
    for search in (search for source in lessons for search in source):
        counts.update({name for each in search for traits in (each.goal, each.traits) for name in traits})
    return {name for name, count in counts.items() if count >= LEAST_SEARCHES} | {"bias"}


def as_examples(lessons: Lessons, names: Sequence[str]) -> Examples:
    """The sources weigh alike, as far as their sizes allow."""
    numbers = {name: number for number, name in enumerate(names)}
    own = [[each for search in source for each in search] for source in lessons]
    examples = [each for source in own for each in source]
    sizes = np.array([len(source) for source in own if source])
    balance = np.repeat((sizes.mean() / sizes).clip(1 / MOST_BALANCE, MOST_BALANCE), sizes)
    columns, values, ends = [], [], [0]
    for each in examples:
        for traits in (each.goal, each.traits):
            known = [name for name in traits if name in numbers]
            columns += [numbers[name] for name in known]
            values += [traits[name] for name in known]
        ends.append(len(columns))
    matrix = csr_array((np.array(values, np.float32), columns, ends), shape=(len(examples), len(names)))
    weights = np.array([each.weights for each in examples]) * (balance / balance.mean())[:, None]
    return Examples(matrix, np.array([each.targets for each in examples], np.float32), weights.astype(np.float32))


class Weights(BaseModel):
    """As in `Mallet/Search/Model.lean`, in thousandths."""

    inputs: dict[str, list[int]]
    outputs: list[list[int]]

    def network(self, names: Sequence[str]) -> Network:
        blank = [0] * (len(self.outputs) + len(self.outputs[0]))
        inputs = np.array([self.inputs.get(name, blank) for name in names], np.float32)
        return Network(inputs / np.float32(SCALE), np.array(self.outputs, np.float32).T / np.float32(SCALE))

    def fitted(self, lessons: Lessons, traits: set[str], afresh: bool, seed: int) -> "Weights":
        """These weights, adapted; or new ones of the same shape. With no example, they stay as they are."""
        if not any(search for source in lessons for search in source):
            return self
        names = sorted(traits if afresh else traits | set(self.inputs))
        shape = (len(names), len(self.outputs[0]), len(self.outputs))
        start = Network.fresh(*shape, seed) if afresh else self.network(names)
        network = train(start, as_examples(lessons, names), not afresh, seed)
        inputs = dict(zip(names, _in_thousandths(network.inputs), strict=True))
        return Weights(inputs=inputs, outputs=_in_thousandths(network.outputs.T))
