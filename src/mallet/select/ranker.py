"""The learned ranker, and its file."""

import zlib
from collections.abc import Collection
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel

from mallet.arrays import Array
from mallet.select.candidates import Candidates, find_candidates
from mallet.select.leads import Leads, follow_leads
from mallet.select.neural.embeddings import Embeddings
from mallet.select.scope import NO_ROWS
from mallet.select.selector import Question, Ranking, Selector
from mallet.select.signals import as_columns, compute_signals
from mallet.select.signals.common import Case, Signals, scored
from mallet.select.trees import Ensemble, read_model

SHIPPED = Path(__file__).with_name("ranker.json")
NEURAL_CANDIDATES = 64
# The first trees score every candidate, and the others only the best of them.
SCREENING_TREES = 32
SHORTLIST = 128


class RankerFile(BaseModel):
    format: Literal["mallet-ranker"] = "mallet-ranker"
    #: Version 1 has no scout.
    version: Literal[1, 2] = 2
    trained_on: list[str]
    training_seconds: float
    #: The encoder whose signals a fused ranker uses: a name, or a path from this file's folder.
    encoder: str | None = None
    #: LightGBM's text format: thresholds and leaf values, which cannot run code.
    trees: list[str]
    #: The trees of the first round.
    scout: list[str] = []
    checksum: int

    @staticmethod
    def checksum_of(lines: list[str]) -> int:
        return zlib.crc32("\n".join(lines).encode())


def _chances(scores: Array) -> Array:
    chances: Array = 1 / (1 + np.exp(-scores))
    return chances


class Scout:
    """A few trees that find the leaders of the first round."""

    def __init__(self, lines: list[str]) -> None:
        self.signals, trees = read_model(lines)
        self._trees = Ensemble(trees)

    def chances(self, signals: Signals) -> Array:
        return _chances(self._trees.score(as_columns(signals, self.signals)))


def candidate_signals(
    question: Question, embeddings: Embeddings | None, wanted: Collection[str], scout: Scout | None
) -> tuple[Array, Signals]:
    """The candidates' positions, and the `wanted` families of their signals. With a scout, of the second round."""
    view, goal = question.view, question.goal
    state = embeddings.encode_state(question.state) if embeddings else NO_ROWS

    def signals_of(found: Candidates, families: Collection[str], leads: Leads | None = None) -> Signals:
        signals = compute_signals(Case(view, goal, found), families, leads)
        if embeddings:
            signals |= scored("neural", embeddings.similarity(view.theorems[found.positions], state))
        return signals

    nearest = embeddings.search(view, state, NEURAL_CANDIDATES)[0] if embeddings else NO_ROWS
    # Some signals compare candidates, so a ranker must get those that it was trained on.
    found = find_candidates(view, goal, nearest, with_polls="aimed_votes" in wanted)
    if not len(found.positions):
        return found.positions, {}
    if scout is None:
        return found.positions, signals_of(found, wanted)
    found, leads = follow_leads(view, goal, found, scout.chances(signals_of(found, scout.signals)))
    return found.positions, signals_of(found, wanted, leads)


class Ranker(Selector):
    def __init__(self, file: RankerFile, embeddings: Embeddings | None = None) -> None:
        if file.checksum != file.checksum_of(file.trees + file.scout):
            raise ValueError("its checksum is wrong")
        self._signals, trees = read_model(file.trees)
        self._screening = Ensemble(trees[:SCREENING_TREES])
        self._refining = Ensemble(later) if (later := trees[SCREENING_TREES:]) else None
        self._scout = Scout(file.scout) if file.scout else None
        self.embeddings, self.training_seconds = embeddings, file.training_seconds

    def rank(self, question: Question, count: int) -> Ranking:
        positions, signals = candidate_signals(question, self.embeddings, self._signals, self._scout)
        if not len(positions):
            return Ranking(positions, np.empty(0))
        columns = as_columns(signals, self._signals)
        scores = self._screening.score(columns)
        screened = np.argsort(scores, kind="stable")[::-1]
        shortlist, rest = screened[:SHORTLIST], screened[SHORTLIST:]
        if self._refining:
            scores[shortlist] += self._refining.score(columns.take(shortlist, 1))
        scores[rest] = scores[rest].clip(max=scores[shortlist].min())
        best = screened[np.argsort(-scores[screened], kind="stable")[:count]]
        return Ranking(positions[best], _chances(scores[best]))
