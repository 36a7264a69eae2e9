"""The random forest baseline: trees ask for a goal's symbols and pairs of them, and leaves hold premises."""

from typing import Literal

import numpy as np
from pydantic import BaseModel

from mallet.arrays import Array, Ragged
from mallet.index.facts import ID_SHIFT, Kind, kinds_of
from mallet.select.selector import Question, Ranking, Selector

LEAF = -1


class ForestFile(BaseModel):
    format: Literal["mallet-forest"] = "mallet-forest"
    version: Literal[1] = 1
    trained_on: list[str]
    training_seconds: float
    roots: list[int]
    #: For each node, the feature it asks for, or `LEAF`.
    features: list[int]
    #: A node's child for "no", with that for "yes" just after it; or a leaf's index in `leaves`.
    children: list[int]
    #: The training proofs in each leaf, and the keys of each proof's premises.
    leaves: list[list[int]]
    proofs: list[list[int]]


def names_and_bigrams(entries: Array) -> Array:
    features: Array = entries[np.isin(kinds_of(entries), [Kind.SYMBOL, Kind.PAIR, Kind.ASSUMED_CLASS])]
    return features >> ID_SHIFT


class Forest(Selector):
    def __init__(self, file: ForestFile) -> None:
        self.training_seconds = file.training_seconds
        self._roots, self._features, self._children = map(np.array, (file.roots, file.features, file.children))
        self._leaves, self._proofs = Ragged.of(file.leaves, np.int32), Ragged.of(file.proofs, np.int64)
        is_leaf, nodes = self._features == LEAF, np.arange(len(file.features))
        if not (
            np.isin(self._roots, nodes).all()
            and ((self._children > nodes) & (self._children < len(nodes) - 1))[~is_leaf].all()
            and np.isin(self._children[is_leaf], np.arange(len(file.leaves))).all()
            and np.isin(self._leaves.values, np.arange(len(file.proofs))).all()
        ):
            raise ValueError("its trees are broken")

    def rank(self, question: Question, count: int) -> Ranking:
        view, present, nodes = question.view, names_and_bigrams(question.entries), self._roots.copy()
        while (inner := self._features[nodes] != LEAF).any():
            nodes[inner] = self._children[nodes[inner]] + np.isin(self._features[nodes[inner]], present)
        leaves = self._children[nodes]
        proofs, trees = self._leaves.take(leaves)
        keys, voters = self._proofs.take(proofs)
        cited = view.positions_of(view.catalog.numbering.known(keys))
        weights = 1 / self._leaves.lengths(leaves)[trees[voters]]
        scores = np.bincount(cited[cited >= 0], weights[cited >= 0], len(view.theorems))
        return Ranking.best(view, scores, count)
