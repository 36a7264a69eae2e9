"""What every selector is asked, and what it answers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from mallet.arrays import Array, top
from mallet.select.scope import View

if TYPE_CHECKING:
    from mallet.select.neural.embeddings import Embeddings


@dataclass(frozen=True)
class Question:
    view: View
    #: The goal's feature entries.
    entries: Array
    #: The goal as text, for a selector that has `embeddings`.
    state: str = ""
    #: The positions of the premises of the goal's real proof, where it has one.
    truth: Array | None = None


@dataclass(frozen=True)
class Ranking:
    #: Positions in the view, best first.
    positions: Array
    #: Between 0 and 1.
    scores: Array

    @classmethod
    def best(cls, view: View, scores: Array, count: int) -> "Ranking":
        """From a score for each of the view's theorems. Those with none above zero are left out."""
        positions = view.citable(np.flatnonzero(scores > 0))
        positions = positions[top(scores[positions], count)]
        return cls(positions, scores[positions] / max(1, scores.max(initial=0)))

    def names(self, view: View) -> list[str]:
        return [view.catalog.names[row] for row in view.theorems[self.positions]]


class Selector(ABC):
    #: Set if it reads text. The caller then adds the signatures of the view's theorems before it asks.
    embeddings: "Embeddings | None" = None
    training_seconds: float | None = None

    @abstractmethod
    def rank(self, question: Question, count: int) -> Ranking: ...
