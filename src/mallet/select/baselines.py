"""Selectors that need no training."""

import numpy as np

from mallet.arrays import Array, top
from mallet.errors import MalletError
from mallet.index.facts import ID_SHIFT, Kind, kinds_of
from mallet.select.scope import NO_ROWS, View
from mallet.select.selector import Question, Ranking, Selector


def _is_symbol(entries: Array) -> Array:
    symbols: Array = (kinds_of(entries) == Kind.SYMBOL) | (kinds_of(entries) == Kind.ASSUMED_CLASS)
    return symbols


def _symbols(view: View, rows: Array) -> tuple[Array, Array]:
    """The symbols of `rows`, and for each the index of its row."""
    entries, owners = view.catalog.features.take(rows)
    kept = _is_symbol(entries)
    return entries[kept] >> ID_SHIFT, owners[kept]


def _goal_symbols(question: Question) -> Array:
    return question.entries[_is_symbol(question.entries)] >> ID_SHIFT


class Nothing(Selector):
    def rank(self, question: Question, count: int) -> Ranking:
        return Ranking(NO_ROWS, np.empty(0))


class GroundTruth(Selector):
    def rank(self, question: Question, count: int) -> Ranking:
        if question.truth is None:
            raise MalletError("`truth` needs a finished proof, so it is for `mallet recall`. Choose another.")
        return Ranking(question.truth[:count], np.ones(len(question.truth[:count])))


class MePo(Selector):
    """Accepts the theorems whose symbols are mostly relevant, makes theirs relevant too, and raises the bar."""

    P, C = 0.6, 0.9

    def rank(self, question: Question, count: int) -> Ranking:
        view, relevant, bar = question.view, _goal_symbols(question), self.P
        symbols, owners = _symbols(view, view.theorems)
        scores = np.zeros(len(view.theorems))
        for earliness in range(8, 0, -1):
            known = np.isin(symbols, relevant, kind="table")
            weights = 1 + 2 / (np.log2(view.frequency(symbols[known])) + 1)
            mark = np.bincount(owners[known], weights, len(scores))
            relevance = mark / (mark + np.bincount(owners[~known], minlength=len(scores)) + 1e-9)
            accepted = (relevance >= bar) & (scores == 0)
            # Many theorems have no other symbols at all. Of those, the one with more and rarer ones is better.
            scores[accepted] = earliness + 0.9 * relevance[accepted] + 1e-6 * mark[accepted]
            bar += (1 - bar) / self.C
            if bar > 1 or not accepted.any() or np.count_nonzero(scores) >= count:
                break
            relevant = np.union1d(relevant, symbols[accepted[owners]])
        return Ranking.best(view, scores, count)


class SInE(Selector):
    """A theorem is triggered by its rarest symbols, and then its other symbols trigger in turn."""

    TOLERANCE, DEPTH = 3.0, 3

    def rank(self, question: Question, count: int) -> Ranking:
        view, reached = question.view, _goal_symbols(question)
        symbols, owners = _symbols(view, view.theorems)
        frequency = view.frequency(symbols).astype(float)
        rarest = np.full(len(view.theorems), np.inf)
        np.minimum.at(rarest, owners, frequency)
        triggers = frequency <= self.TOLERANCE * rarest[owners]
        scores = np.zeros(len(view.theorems))
        for earliness in range(self.DEPTH, 0, -1):
            fired = triggers & np.isin(symbols, reached, kind="table") & (scores[owners] == 0)
            np.maximum.at(scores, owners[fired], earliness + 1 / (frequency[fired] + 1))
            if np.count_nonzero(scores) >= count:
                break
            reached = np.union1d(reached, symbols[scores[owners] > 0])
        return Ranking.best(view, scores, count)


class NearestNeighbours(Selector):
    """The theorems most like the goal vote for their premises, and for themselves."""

    K, SHARPNESS, OWN_VOTE = 128, 3, 1.0

    def rank(self, question: Question, count: int) -> Ranking:
        view = question.view
        cosine = question.goal.cosine
        neighbours = top(cosine, self.K)
        strength = cosine[neighbours] ** self.SHARPNESS
        premises, users = view.premises(neighbours)
        scores = np.bincount(premises, strength[users], len(cosine)).astype(float)
        scores[neighbours] += self.OWN_VOTE * strength
        return Ranking.best(view, scores, count)


#: By the name that `mallet.model` and `--selector` take.
BASELINES: dict[str, type[Selector]] = {
    "none": Nothing,
    "truth": GroundTruth,
    "mepo": MePo,
    "sine": SInE,
    "knn": NearestNeighbours,
}
