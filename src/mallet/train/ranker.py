"""Fits the ranker to the proofs of a library's train bucket."""

import os
import random
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from mallet.arrays import Array
from mallet.cache import cache_folder, write_atomically
from mallet.console import progress_bar
from mallet.errors import MalletError, needing_extra
from mallet.select.library import Library
from mallet.select.models import load_embeddings
from mallet.select.neural.embeddings import Embeddings
from mallet.select.ranker import RankerFile, candidate_signals
from mallet.select.signals import as_matrix

try:
    with needing_extra("data"):
        import lightgbm
except OSError as error:
    raise MalletError(f"LightGBM needs OpenMP: Debian's `libgomp1`, or Homebrew's `libomp`. ({error})") from error


@dataclass(frozen=True)
class Settings:
    """The defaults are tuned."""

    #: A cap keeps the long, repetitive modules from outvoting the rest.
    queries_per_module: int = 40
    #: Long proofs are not what a hammer finds.
    max_premises: int = 16
    negatives: int = 120
    trees: int = 240
    leaves: int = 40
    learning_rate: float = 0.07
    seed: int = 0


@dataclass(frozen=True)
class Examples:
    signals: list[str]
    #: For each query, its candidates' signals, and which of them its proof used.
    matrices: list[Array]
    labels: list[Array]


def choose_queries(library: Library, modules: Iterable[str], settings: Settings) -> dict[str, list[int]]:
    chance, chosen = random.Random(settings.seed), {}
    for module in modules:
        rows = library.bucket(module, "train")
        short = rows[library.catalog.premises.lengths(rows) <= settings.max_premises].tolist()
        chosen[module] = chance.sample(short, min(len(short), settings.queries_per_module))
    return chosen


def collect_examples(
    library: Library,
    queries: Iterable[tuple[str, list[int]]],
    settings: Settings,
    embeddings: Embeddings | None,
    states: dict[str, str],
) -> Examples:
    draw = np.random.default_rng(settings.seed)
    matrices, labels, names = [], [], []
    for module, rows in queries:
        for name, question in library.questions(module, rows):
            assert question.truth is not None
            positions, signals = candidate_signals(replace(question, state=states.get(name, "")), embeddings)
            if (used := np.isin(positions, question.truth)).any():
                names = list(signals)
                kept = used | (draw.random(len(used)) * len(used) < settings.negatives)
                matrices.append(as_matrix(signals, names)[kept])
                labels.append(used[kept])
    if not labels:
        raise MalletError("These modules have no proofs to learn from. Name modules that have theorems.")
    return Examples(names, matrices, labels)


def fit(examples: Examples, settings: Settings, on_tree: Callable[[], None] = lambda: None) -> list[str]:
    """The lines of LightGBM's model."""
    dataset = lightgbm.Dataset(
        np.concatenate(examples.matrices),
        np.concatenate(examples.labels),
        group=[len(labels) for labels in examples.labels],
        feature_name=examples.signals,
    )
    parameters = {
        "objective": "lambdarank",
        "lambdarank_truncation_level": 20,
        "num_leaves": settings.leaves,
        "learning_rate": settings.learning_rate,
        "min_data_in_leaf": min(200, len(examples.labels)),
        "lambda_l2": 10,
        "feature_fraction": 0.4,
        "max_bin": 63,
        "seed": settings.seed,
        "deterministic": True,
        "force_col_wise": True,
        "verbosity": -1,
    }
    booster = lightgbm.train(parameters, dataset, settings.trees, callbacks=[lambda _: on_tree()])
    # The rest is a record of the training, and would double the file.
    unneeded = ("tree_sizes=", "split_gain=", "leaf_weight=", "leaf_count=", "internal_")
    lines = booster.model_to_string().partition("feature_importances:")[0].split("\n")
    return [line for line in lines if not line.startswith(unneeded)]


def train_ranker(modules: list[str], within: list[str], encoder: str | None, settings: Settings, out: Path) -> int:
    """Returns how many proofs the ranker was fitted on."""
    out.parent.mkdir(parents=True, exist_ok=True)
    embeddings = load_embeddings(encoder, cache_folder()) if encoder else None
    library = Library.load(modules)
    queries, states = choose_queries(library, library.within(within), settings), {}
    if embeddings:
        library.embed(embeddings, queries)
        states = library.opening_states(queries, embeddings.printing)
    start = time.process_time()
    with progress_bar() as bar:
        reading = bar.track(queries.items(), description="Reading proofs")
        examples = collect_examples(library, reading, settings, embeddings, states)
        fitting = bar.add_task("Fitting", total=settings.trees)
        trees = fit(examples, settings, lambda: bar.advance(fitting))
    file = RankerFile(
        trained_on=modules,
        training_seconds=round(time.process_time() - start),
        encoder=os.path.relpath(encoder, out.parent) if encoder and Path(encoder).exists() else encoder,
        trees=trees,
        checksum=RankerFile.checksum_of(trees),
    )
    write_atomically(out, file.model_dump_json(indent=0).encode())
    return len(examples.labels)
