"""Mallet's evaluation of trees, against LightGBM's own."""

import json

import lightgbm
import numpy as np
import pytest

from mallet.select.ranker import SHIPPED
from mallet.select.trees import Ensemble, read_model


def agree(lines, matrix):
    expected = lightgbm.Booster(model_str="\n".join(lines)).predict(matrix, raw_score=True)
    return Ensemble(read_model(lines)[1]).score(matrix.T) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("rows", [1, 13, 500])
def test_the_shipped_trees_score_the_same_right_at_their_thresholds(rows):
    lines = json.loads(SHIPPED.read_bytes())["trees"]
    names, trees = read_model(lines)
    features, thresholds = (np.concatenate([getattr(tree, f) for tree in trees]) for f in ("features", "thresholds"))
    # LightGBM reads a tiny number as zero.
    thresholds, draw = np.where(abs(thresholds) < 1e-30, 0, thresholds), np.random.default_rng(rows)
    columns = [draw.choice([0, *thresholds[features == feature]], rows) for feature in range(len(names))]
    assert agree(lines, np.array(columns, np.float32).T)


@pytest.mark.parametrize("leaves, smallest_leaf", [(2, 1), (100, 1), (8, 10_000)])
def test_trees_of_any_size_score_the_same_with_missing_and_infinite_signals(leaves, smallest_leaf):
    draw = np.random.default_rng(0)
    matrix = draw.normal(size=(600, 4)).astype(np.float32)
    labels = matrix.sum(axis=1)
    matrix[::3, 0] = np.nan
    settings = {"num_leaves": leaves, "min_data_in_leaf": smallest_leaf, "verbosity": -1, "num_threads": 1}
    booster = lightgbm.train(settings, lightgbm.Dataset(matrix, labels), 8)
    matrix[::5, 1], matrix[::7, 2], matrix[::11, 0] = np.nan, np.inf, -np.inf
    assert agree(booster.model_to_string().split("\n"), matrix)


@pytest.mark.parametrize(
    "left, right, feature", [("1 -1", "-2 1", 0), ("-1 1", "-2 -3", 0), ("1 -1", "-2 -9", 0), ("1 -1", "-2 -3", 1)]
)
def test_what_is_no_tree_is_refused(left, right, feature):
    splits = [f"split_feature=0 {feature}", "threshold=1 2", "decision_type=2 2", "leaf_value=1 2 3"]
    with pytest.raises(ValueError, match="broken"):
        Ensemble(read_model(["feature_names=a", "Tree=0", *splits, f"left_child={left}", f"right_child={right}"])[1])
