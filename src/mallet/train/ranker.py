"""Fits the ranker to the proofs of a library's train bucket."""

import os
import random
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

import numpy as np

from mallet.arrays import Array
from mallet.cache import cache_folder, write_atomically
from mallet.console import progress_bar, waiting
from mallet.errors import MalletError, needing_extra
from mallet.select.learned import LearnedProofs
from mallet.select.library import Library
from mallet.select.models import load_embeddings
from mallet.select.neural.embeddings import Embeddings
from mallet.select.ranker import RankerFile, candidate_signals
from mallet.select.selector import Question
from mallet.select.signals import FAMILIES, RETIRED, as_columns
from mallet.train.questions import Subgoals, as_a_user, in_place, of_learned, read_subgoals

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
    #: How many states from the middle of proofs come with each statement.
    subgoals: float = 0.5
    #: The share of modules whose states are asked as a user would meet them.
    as_a_user: float = 0.5
    #: Long proofs are not what a hammer finds.
    max_premises: int = 16
    negatives: int = 90
    trees: int = 280
    leaves: int = 32
    learning_rate: float = 0.08
    seed: int = 0

    def chance(self, module: str) -> random.Random:
        """What is drawn from a module does not depend on the others."""
        return random.Random(f"{self.seed} {module}")

    def suits(self, question: Question) -> bool:
        return question.truth is not None and 0 < len(question.truth) <= self.max_premises


@dataclass(frozen=True)
class Examples:
    signals: list[str]
    #: For each query, its candidates' signals, and which of them its proof used.
    matrices: list[Array]
    labels: list[Array]


def choose_theorems(library: Library, modules: Iterable[str], settings: Settings) -> dict[str, list[int]]:
    chosen = {}
    for module in modules:
        rows = library.bucket(module, "train")
        rows = rows[library.catalog.premises.lengths(rows) > 0].tolist()
        chosen[module] = settings.chance(module).sample(rows, min(len(rows), settings.queries_per_module))
    return chosen


def questions_of(
    library: Library, module: str, rows: list[int], subgoals: Subgoals, states: dict[str, str], settings: Settings
) -> Iterator[Question]:
    for name, question in library.questions(module, rows):
        yield replace(question, state=states.get(name, ""))
    chance = settings.chance(module)
    subgoals = chance.sample(subgoals, len(subgoals))
    ask = as_a_user if chance.random() < settings.as_a_user else in_place
    if subgoals:
        yield from islice(filter(settings.suits, ask(library, module, subgoals)), round(len(rows) * settings.subgoals))


def collect_examples(questions: Iterable[Question], settings: Settings, embeddings: Embeddings | None) -> Examples:
    matrices, labels, names = [], [], []
    for question in filter(settings.suits, questions):
        assert question.truth is not None
        positions, signals = candidate_signals(question, embeddings, FAMILIES.keys() - RETIRED)
        if (used := np.isin(positions, question.truth)).any():
            names, draw = list(signals), np.random.default_rng([settings.seed, question.entries.sum()])
            kept = used | (draw.random(len(used)) * len(used) < settings.negatives)
            matrices.append(as_columns(signals, names).T[kept])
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
        "feature_fraction": 0.3,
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


def train_ranker(
    modules: list[str], within: list[str], encoder: str | None, learned: bool, settings: Settings, out: Path
) -> int:
    """Returns how many goals the ranker was fitted on."""
    if encoder and learned:
        raise MalletError("An encoder needs a goal's text, which learned proofs lack. Leave out one of the two.")
    out.parent.mkdir(parents=True, exist_ok=True)
    embeddings = load_embeddings(encoder, cache_folder()) if encoder else None
    library = Library.load(modules)
    theorems, states, subgoals = choose_theorems(library, library.within(within), settings), {}, {}
    if embeddings:
        library.embed(embeddings, theorems)
        states = library.opening_states(theorems, embeddings.printing)
    else:
        with waiting("Reading the states of proofs"):
            subgoals = read_subgoals(library, theorems)
    start = time.process_time()
    with progress_bar() as bar:
        by_module = (
            questions_of(library, module, rows, subgoals.get(module, []), states, settings)
            for module, rows in bar.track(theorems.items(), description="Reading proofs")
        )
        own = of_learned(library, LearnedProofs(cache_folder()).everything() if learned else [])
        examples = collect_examples(chain(own, chain.from_iterable(by_module)), settings, embeddings)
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
