"""Draws an encoder's training batches from a dataset."""

from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from mallet.arrays import Array, spans
from mallet.errors import MalletError
from mallet.select.library import transitive_imports
from mallet.train.dataset import Dataset
from mallet.train.settings import EncoderSettings


@dataclass(frozen=True)
class State:
    text: str
    positives: list[int]


@dataclass(frozen=True)
class Theorem:
    module: str
    first_line: int
    #: The opening state first, unless the labels are those of the next tactic.
    states: list[State] = field(default_factory=list)


@dataclass(frozen=True)
class Batch:
    """Equal texts are encoded once, so pairs point into `texts`."""

    texts: list[str]
    #: For each pair, its state.
    states: Array
    #: Each pair's own positive, in order; then all the sampled negatives.
    premises: Array
    #: Whether the proof of pair `i` uses premise `j`.
    is_positive: Array


class Pairs:
    def __init__(self, dataset: Dataset, labels: str = "premises") -> None:
        graph = {row["module"]: row["imports"] for row in dataset.read("modules")[0].to_pylist()}
        self.signatures: list[str] = []
        self._spans: dict[str, range] = {}
        self._imports = {module: set(imports) for module, imports in transitive_imports(graph).items()}
        numbers: dict[str, int] = {}
        last_lines, is_private = [], []
        for module in self._imports:
            if dataset.has("premises", module):
                table = dataset.read("premises", module)[0].to_pydict()
                self._spans[module] = span = range(len(self.signatures), len(self.signatures) + len(table["name"]))
                numbers.update(zip(table["name"], span, strict=True))
                self.signatures += table["signature"]
                last_lines += table["last_line"]
                is_private += table["is_private"]
        self._last_lines, self._is_private = np.array(last_lines), np.array(is_private, bool)

        self.train: list[Theorem] = []
        self.valid: list[Theorem] = []
        for module in (module for module in self._spans if dataset.has("states", module)):
            for _, group in groupby(dataset.read("states", module)[0].to_pylist(), lambda row: row["theorem"]):
                rows = list(group)
                if rows[0]["trainable"]:
                    theorems, column = self.train, labels
                elif rows[0]["bucket"] == "valid":
                    theorems, column, rows = self.valid, "premises", rows[:1]
                else:
                    continue
                states = [State(row["state"], [numbers[n] for n in row[column] if n in numbers]) for row in rows]
                if states := [state for state in states if state.positives]:
                    theorems.append(Theorem(module, rows[0]["first_line"], states))
        if not self.train:
            raise MalletError(
                f"{dataset.folder} has no training state with {labels.replace('_', ' ')}. "
                "Run `mallet extract` on modules that have proofs, with their source."
            )

    def accessible(self, theorem: Theorem) -> Array:
        imported = [span for module, span in self._spans.items() if module in self._imports[theorem.module]]
        rows = spans(*np.array([[span.start, len(span)] for span in imported], np.int64).reshape(-1, 2).T)
        own = np.array(self._spans[theorem.module], np.int64)
        earlier = (self._last_lines[own] > 0) & (self._last_lines[own] < theorem.first_line)
        return np.concatenate([rows[~self._is_private[rows]], own[earlier]])

    def _theorems(self, step: int, settings: EncoderSettings) -> list[Theorem]:
        """Enough theorems for any batch, in runs that stand side by side in the source."""
        starts = np.random.default_rng([settings.seed, step]).integers(len(self.train), size=settings.batch)
        return [self.train[(start + i) % len(self.train)] for start in starts for i in range(settings.neighbours)]

    def batch(self, step: int, settings: EncoderSettings) -> Batch:
        """A batch depends on the seed and the step alone, so a resumed run draws what an unbroken run would."""
        chance = np.random.default_rng([settings.seed, step, 1])
        states: list[State] = []
        positives: list[int] = []
        negatives: list[int] = []
        for theorem in self._theorems(step, settings):
            # Users call a hammer at all kinds of state, but long proofs must not crowd out the rest.
            state = theorem.states[0 if chance.random() < 0.5 else chance.integers(len(theorem.states))]
            chosen = chance.permutation(state.positives)[: min(settings.fan, settings.batch - len(states))]
            states += [state] * len(chosen)
            positives += chosen.tolist()
            if settings.negatives:
                others = self.accessible(theorem)
                if len(others := others[~np.isin(others, state.positives)]):
                    negatives += chance.choice(others, len(chosen) * settings.negatives).tolist()
            if len(states) == settings.batch:
                break
        premises, index = positives + negatives, dict[str, int]()
        places = [index.setdefault(state.text, len(index)) for state in states]
        columns = [index.setdefault(self.signatures[premise], len(index)) for premise in premises]
        is_positive = np.array([np.isin(premises, state.positives) for state in states])
        return Batch(list(index), np.array(places), np.array(columns), is_positive)
