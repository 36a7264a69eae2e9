"""Grows the random forest baseline on the proofs of a library's train bucket."""

import time
from collections.abc import Iterable, Sequence

import numpy as np

from mallet.arrays import Array, Ragged
from mallet.errors import MalletError, needing_extra
from mallet.select.forest import LEAF, ForestFile, names_and_bigrams
from mallet.select.library import Library

with needing_extra("data"):
    from scipy.sparse import csr_array

LEAF_SIZE = 6
#: How many features a node tries, and on how many of its proofs it judges them.
TRIED_FEATURES = 12
JUDGED_PROOFS = 96


def _incidence(rows: Sequence[Array]) -> tuple[csr_array, Array]:
    """A matrix of ones, and the value that each column stands for."""
    ragged = Ragged.of([row.tolist() for row in rows], np.int64)
    values, columns = np.unique(ragged.values, return_inverse=True)
    return csr_array((np.ones(len(columns), np.float32), columns, ragged.offsets)), values


class _Grower:
    def __init__(self, features: Sequence[Array], proofs: Sequence[Array], file: ForestFile, seed: int) -> None:
        self._file, self._chance = file, np.random.default_rng(seed)
        holds, self._features = _incidence(features)
        self._own = Ragged(holds.indices, holds.indptr)
        by_feature = holds.tocsc()
        self._holders = Ragged(by_feature.indices, by_feature.indptr)
        cites = _incidence(proofs)[0]
        self._cites = Ragged(cites.indices, cites.indptr)
        self._count = len(proofs)

    def _having(self, features: Array, proofs: Array) -> Array:
        table = np.zeros((len(features), self._count), bool)
        holders, owners = self._holders.take(features)
        table[owners, holders] = True
        return table[:, proofs]

    def _split(self, proofs: Array) -> int | None:
        """Samples features of the node's proofs, and returns the best for separating their premises (by Gini)."""
        if len(proofs) <= LEAF_SIZE:
            return None
        judged = self._chance.permutation(proofs)[:JUDGED_PROOFS]
        present, counts = np.unique(self._own.take(judged)[0], return_counts=True)
        if not (odds := counts * (len(judged) - counts)).any():
            return None
        tried = self._chance.choice(present, TRIED_FEATURES, p=odds / odds.sum())
        premises, users = self._cites.take(judged)
        labels = np.zeros((len(judged), len(premises)), np.float32)
        labels[users, np.unique(premises, return_inverse=True)[1]] = 1 / np.sqrt(np.bincount(users))[users]
        having = self._having(tried, judged)
        purity = sum(np.square(side @ labels).sum(axis=1) / side.sum(axis=1) for side in (having, ~having))
        return int(tried[np.argmax(purity)])

    def _new_nodes(self, count: int) -> int:
        self._file.features += [LEAF] * count
        self._file.children += [0] * count
        return len(self._file.features) - count

    def grow_tree(self) -> None:
        file = self._file
        file.roots.append(self._new_nodes(1))
        pending = [(file.roots[-1], np.unique(self._chance.integers(self._count, size=self._count)))]
        while pending:
            node, proofs = pending.pop()
            if (feature := self._split(proofs)) is None:
                file.children[node] = len(file.leaves)
                file.leaves.append(proofs.tolist())
            else:
                (having,) = self._having(np.array([feature]), proofs)
                file.features[node], file.children[node] = int(self._features[feature]), self._new_nodes(2)
                pending += [(file.children[node], proofs[~having]), (file.children[node] + 1, proofs[having])]


def grow_forest(library: Library, modules: Sequence[str], trees: Iterable[int], seed: int) -> ForestFile:
    start, catalog = time.process_time(), library.catalog
    key_of = np.zeros(len(catalog.numbering), np.int64)
    key_of[catalog["key_id"][catalog["is_theorem"]]] = catalog["key"][catalog["is_theorem"]]
    features, proofs = [], []
    for row in np.concatenate([library.bucket(module, "train") for module in modules])[:, None]:
        keys = key_of[catalog.premises.take(row)[0]]
        if keys.any():
            features.append(names_and_bigrams(catalog.features.take(row)[0]))
            proofs.append(keys[keys > 0])
    if not proofs:
        raise MalletError("These modules have no proofs to learn from. Name modules that have theorems.")
    nodes: dict[str, list[object]] = {"roots": [], "features": [], "children": [], "leaves": []}
    whole = {"trained_on": library.roots, "training_seconds": 0, "proofs": [keys.tolist() for keys in proofs]}
    file = ForestFile.model_validate(whole | nodes)
    grower = _Grower(features, proofs, file, seed)
    for _ in trees:
        grower.grow_tree()
    file.training_seconds = round(time.process_time() - start, 1)
    return file
