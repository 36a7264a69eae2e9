"""What every selector is asked, and what it answers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mallet.arrays import Array, top
from mallet.select.goal import Goal
from mallet.select.neural.embeddings import Embeddings
from mallet.select.scope import View


@dataclass(frozen=True)
class Question:
    view: View
    #: The goal's feature entries.
    entries: Array
    #: The goal as text, for a selector that has `embeddings`.
    state: str = ""
    #: The positions of the premises of the goal's real proof, where it has one.
    truth: Array | None = None

    @cached_property
    def goal(self) -> Goal:
        return Goal(self.view, self.entries)


@dataclass(frozen=True)
class Ranking:
    #: Positions in the view, best first.
    positions: Array
    #: Between 0 and 1.
    scores: Array

    @classmethod
    def best(cls, view: View, scores: Array, count: int) -> "Ranking":
        """Takes a score for each of the view's theorems, and keeps the best of the positive scores."""
        positions = view.citable(np.flatnonzero(scores > 0))
        positions = positions[top(scores[positions], count)]
        return cls(positions, scores[positions] / max(1, scores.max(initial=0)))

    def names(self, view: View) -> list[str]:
        return [view.catalog.names[row] for row in view.theorems[self.positions]]


class Selector(ABC):
    #: Set for a selector that reads text. The caller must first add the signatures of the view's theorems.
    embeddings: Embeddings | None = None
    training_seconds: float | None = None

    @abstractmethod
    def rank(self, question: Question, count: int) -> Ranking: ...


class NeuralSelector(Selector):
    """Ranks theorems by the cosine of their embedding with the goal's."""

    embeddings: Embeddings

    def __init__(self, embeddings: Embeddings) -> None:
        self.embeddings, self.training_seconds = embeddings, embeddings.encoder.card.training_seconds

    def rank(self, question: Question, count: int) -> Ranking:
        positions, cosines = self.embeddings.search(question.view, self.embeddings.encode_state(question.state), count)
        return Ranking(positions, (1 + cosines.clip(-1, 1)) / 2)
