"""Evaluates LightGBM's trees with NumPy. LightGBM itself needs an OpenMP library, which many machines lack."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mallet.arrays import Array

# The bits of a split's `decision_type`. Mallet has no categorical signal, and zero never stands for a missing one.
DEFAULT_LEFT, NAN_IS_MISSING = 2, 8


@dataclass(frozen=True)
class Tree:
    features: Array
    thresholds: Array
    kinds: Array
    #: The left child of each split, and below them the right. Leaf `n` is written `~n`.
    children: Array
    values: Array

    @classmethod
    def read(cls, fields: dict[str, str], feature_count: int) -> "Tree":
        def numbers(name: str, kind: type = int) -> Array:
            return np.array(fields[name].split(), kind)

        children = np.array([numbers("left_child"), numbers("right_child")])
        tree = cls(
            numbers("split_feature"),
            numbers("threshold", float),
            numbers("decision_type"),
            children,
            numbers("leaf_value", float),
        )
        splits = len(tree.values) - 1
        below_root = [*range(-splits - 1, 0), *range(1, splits)] if splits else []
        if not (
            len(tree.features) == len(tree.thresholds) == len(tree.kinds) == splits
            and sorted(children.ravel().tolist()) == below_root
            and ((tree.features >= 0) & (tree.features < feature_count)).all()
            and not (tree.kinds & ~(DEFAULT_LEFT | NAN_IS_MISSING)).any()
        ):
            raise ValueError("its trees are broken")
        return tree


def read_model(lines: Sequence[str]) -> tuple[list[str], list[Tree]]:
    """The names of the features, and the trees, from LightGBM's text format."""
    sections: list[dict[str, str]] = [{}]
    for name, _, value in (line.partition("=") for line in lines):
        if name == "Tree":
            sections.append({})
        sections[-1][name] = value
    names = sections[0]["feature_names"].split()
    return names, [Tree.read(fields, len(names)) for fields in sections[1:]]


def _round_down(thresholds: Array) -> Array:
    """To single precision, in such a way that each comparison with such a number stays as it was."""
    with np.errstate(over="ignore"):
        nearest = thresholds.astype(np.float32)
    return np.where(nearest > thresholds, np.nextafter(nearest, np.float32(-np.inf)), nearest)


class Ensemble:
    """One or more trees. All rows go down all trees at once: each node holds, as bits, the rows that reach it."""

    def __init__(self, trees: Sequence[Tree]) -> None:
        features, thresholds, kinds, values = (
            np.concatenate([getattr(tree, field) for tree in trees])
            for field in ("features", "thresholds", "kinds", "values")
        )
        nan_goes_left = np.where(kinds & NAN_IS_MISSING, kinds & DEFAULT_LEFT > 0, thresholds >= 0)
        # Many splits ask the same question.
        questions, asked = np.unique([features, thresholds, nan_goes_left], axis=1, return_inverse=True)
        self._features, self._thresholds = questions[0].astype(int), _round_down(questions[1])[:, None]
        self._nan_goes_left = questions[2].astype(bool)[:, None]

        # The splits of all the trees are numbered first, and then their leaves.
        roots, parts, split, leaf = [], [], 0, len(features)
        for tree in trees:
            roots.append(split if len(tree.features) else leaf)
            parts.append(np.where(tree.children < 0, leaf + ~tree.children, split + tree.children))
            split, leaf = split + len(tree.features), leaf + len(tree.values)
        children, levels = np.concatenate(parts, axis=1), [np.array(roots)]
        #: For each depth, the places of its splits among its nodes, and their questions.
        self._levels: list[tuple[Array, Array]] = []
        while len(places := np.flatnonzero(levels[-1] < split)):
            self._levels.append((places, asked.ravel()[levels[-1][places]]))
            levels.append(children[:, levels[-1][places]].ravel())
        nodes = np.concatenate(levels)
        if len(nodes) != leaf:
            raise ValueError("its trees are broken")
        # A row's leaf is found bit by bit. Each tree has as many leaves as the largest, the spare ones never reached.
        counts = np.array([len(tree.values) for tree in trees])
        self._bits = int(counts.max() - 1).bit_length()
        is_leaf = np.arange(1 << self._bits) < counts[:, None]
        leaves, self._values = np.full(is_leaf.shape, len(nodes)), np.zeros(is_leaf.shape)
        leaves[is_leaf], self._values[is_leaf] = np.argsort(nodes)[split:], values
        self._leaves = leaves.T.copy()

    def score(self, columns: Array) -> Array:
        """Takes each single-precision signal for all rows. Gives the sum of each row's leaves."""
        rows, trees = columns.shape[1], len(self._values)
        answers = np.zeros((len(self._features), -(-rows // 64) * 64), bool)
        np.less_equal(columns.take(self._features, 0), self._thresholds, out=answers[:, :rows])
        if (missing := np.isnan(columns)).any():
            answers[:, :rows] |= missing[self._features] & self._nan_goes_left
        left = np.packbits(answers).view(np.uint64).reshape(-1, answers.shape[1] // 64)
        reached = [np.full((trees, left.shape[1]), ~np.uint64(0))]
        for places, questions in self._levels:
            here = reached[-1].take(places, 0)
            going_left = here & left.take(questions, 0)
            reached.append(np.concatenate([going_left, here ^ going_left]))
        landed = np.concatenate([*reached, np.zeros_like(reached[0][:1])]).take(self._leaves, 0)
        leaves = np.zeros((trees, rows), np.min_scalar_type(len(landed) - 1))
        while half := len(landed) // 2:
            leaves += leaves
            leaves += np.unpackbits(np.bitwise_or.reduce(landed[half:]).view(np.uint8), axis=1, count=rows)
            landed = landed[:half] | landed[half:]
        scores: Array = self._values.take(leaves + (np.arange(trees) << self._bits)[:, None]).sum(axis=0)
        return scores
