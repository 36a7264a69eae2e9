"""Fits the ranker to the proofs of a library's train bucket."""

import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import lightgbm
import numpy as np

from mallet.corpus.split import bucket_of
from mallet.errors import MalletError
from mallet.select.candidates import find_candidates
from mallet.select.goal import Goal
from mallet.select.ranker import Ranker
from mallet.select.signals import as_matrix, compute_signals
from mallet.train.library import Library


@dataclass(frozen=True)
class Settings:
    """The defaults are tuned."""

    #: A cap keeps the long, repetitive modules from outvoting the rest.
    queries_per_module: int = 30
    #: Long proofs are not what a hammer finds.
    max_premises: int = 16
    negatives: int = 160
    trees: int = 200
    leaves: int = 40
    learning_rate: float = 0.07
    seed: int = 0


def collect_examples(library: Library, modules: Iterable[str], settings: Settings) -> lightgbm.Dataset:
    chance, draw = random.Random(settings.seed), np.random.default_rng(settings.seed)
    catalog = library.catalog
    matrices, labels, names = [], [], []
    for module in modules:
        rows = library.provable(module)
        rows = rows[catalog.premises.lengths(rows) <= settings.max_premises]
        # Theorems that one command declares are near copies, so each must be in the train bucket.
        held_out = {catalog["first_line"][row] for row in rows if bucket_of(catalog.names[row]) != "train"}
        allowed = [row for row in rows if catalog["first_line"][row] not in held_out]
        for query in library.queries(
            module, chance.sample(allowed, min(len(allowed), settings.queries_per_module))
        ):
            goal = Goal(query.view, query.entries)
            found = find_candidates(query.view, goal)
            used = np.isin(found.positions, query.premises)
            if used.any():
                signals = compute_signals(query.view, goal, found)
                names = list(signals)
                kept = used | (draw.random(len(used)) * len(used) < settings.negatives)
                matrices.append(as_matrix(signals, names)[kept])
                labels.append(used[kept])
    if not labels:
        raise MalletError("These modules have no proofs to learn from. Name modules that have theorems.")
    groups = [len(group) for group in labels]
    return lightgbm.Dataset(
        np.concatenate(matrices), np.concatenate(labels), group=groups, feature_name=names
    )


def fit(examples: lightgbm.Dataset, settings: Settings, on_tree: Callable[[], None] = lambda: None) -> Ranker:
    parameters = {
        "objective": "lambdarank",
        "lambdarank_truncation_level": 20,
        "num_leaves": settings.leaves,
        "learning_rate": settings.learning_rate,
        "min_data_in_leaf": 200,
        "lambda_l2": 10,
        "feature_fraction": 0.4,
        "max_bin": 63,
        "seed": settings.seed,
        "deterministic": True,
        "force_col_wise": True,
        "verbosity": -1,
    }
    return Ranker(lightgbm.train(parameters, examples, settings.trees, callbacks=[lambda _: on_tree()]))
