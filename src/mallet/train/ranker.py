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
from mallet.select.ranker import RankerFile, Scout, candidate_signals
from mallet.select.selector import Question
from mallet.select.signals import FAMILIES, LED_FAMILIES, RETIRED, as_columns
from mallet.train.questions import Subgoals, as_a_user, in_place, of_learned, read_subgoals

try:
    with needing_extra("data"):
        import lightgbm
except OSError as error:
    raise MalletError(f"LightGBM needs OpenMP: Debian's `libgomp1`, or Homebrew's `libomp`. ({error})") from error


@dataclass(frozen=True)
class Growth:
    trees: int
    leaves: int
    learning_rate: float
    #: How much more a premise counts than another candidate. It moves the trees' care from the first ranks to the 32nd.
    emphasis: float = 1
    most_goals: int | None = None


@dataclass(frozen=True)
class Settings:
    """The defaults are tuned."""

    #: A cap keeps the long, repetitive modules from outvoting the rest.
    queries_per_module: int = 40
    #: Of a larger library a sample is taken, so that all of Mathlib takes minutes too.
    most_modules: int = 1000
    #: How many states from the middle of proofs come with each statement.
    subgoals: float = 0.5
    #: The share of modules whose states are asked as a user would meet them.
    as_a_user: float = 0.5
    #: Long proofs are not what a hammer finds.
    max_premises: int = 16
    #: How many of the likeliest unused candidates are kept, and what share of the others.
    hard_negatives: int = 40
    easy_negatives: float = 0.1
    scout: Growth = Growth(trees=56, leaves=32, learning_rate=0.2, most_goals=5000)
    ranker: Growth = Growth(trees=300, leaves=48, learning_rate=0.09, emphasis=16)
    seed: int = 0

    def chance(self, module: str) -> random.Random:
        """What is drawn from a module does not depend on the others."""
        return random.Random(f"{self.seed} {module}")

    def suits(self, question: Question) -> bool:
        return question.truth is not None and 0 < len(question.truth) <= self.max_premises


@dataclass(frozen=True)
class Examples:
    signals: list[str]
    #: For each query, its candidates' signals, which of them its proof used, and how much each counts.
    matrices: list[Array]
    labels: list[Array]
    weights: list[Array]


def choose_theorems(library: Library, modules: Iterable[str], settings: Settings) -> dict[str, list[int]]:
    """The modules come in a random order, in which those with few proofs tend to be late."""
    chosen, order = {}, {}
    for module in modules:
        rows, chance = library.bucket(module, "train"), settings.chance(module)
        if len(rows := rows[library.catalog.premises.lengths(rows) > 0]):
            chosen[module] = chance.sample(rows.tolist(), min(len(rows), settings.queries_per_module))
            order[module] = chance.expovariate(len(chosen[module]))
    return {module: chosen[module] for module in sorted(order, key=order.__getitem__)[: settings.most_modules]}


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


def collect_examples(
    questions: Iterable[Question], settings: Settings, embeddings: Embeddings | None, scout: Scout | None
) -> Examples:
    """Most candidates are plainly of no use, so a sample of those stands for them all."""
    matrices, labels, weights, names = [], [], [], []
    for question in questions:
        assert question.truth is not None
        positions, signals = candidate_signals(question, embeddings, (FAMILIES | LED_FAMILIES).keys() - RETIRED, scout)
        if (used := np.isin(positions, question.truth)).any():
            names, draw = list(signals), np.random.default_rng([settings.seed, question.entries.sum()])
            is_hard = signals["scouted_rank" if scout else "focused_rank"] < settings.hard_negatives
            rates = np.where(used | is_hard, 1, settings.easy_negatives)
            kept = draw.random(len(used)) < rates
            matrices.append(as_columns(signals, names).T[kept])
            labels.append(used[kept])
            # Recall is a mean over goals, in which a premise of a long proof counts for less.
            weights.append(3 / (len(question.truth) + 1) / rates[kept])
    if not labels:
        raise MalletError("These modules have no proofs to learn from. Name modules that have theorems.")
    return Examples(names, matrices, labels, weights)


def fit(examples: Examples, growth: Growth, seed: int, on_tree: Callable[[], None] = lambda: None) -> list[str]:
    """The lines of LightGBM's model. With no emphasis, it gives the log-odds that a proof uses a candidate."""
    labels = np.concatenate(examples.labels)
    weights = np.concatenate(examples.weights) * np.where(labels, growth.emphasis, 1)
    dataset = lightgbm.Dataset(np.concatenate(examples.matrices), labels, weight=weights, feature_name=examples.signals)
    parameters = {
        "objective": "binary",
        "num_leaves": growth.leaves,
        "learning_rate": growth.learning_rate,
        "min_data_in_leaf": min(100, len(examples.labels)),
        "lambda_l2": min(30, len(examples.labels) / 100),
        "max_delta_step": 2,
        "feature_fraction": 0.3,
        "max_bin": 63,
        "seed": seed,
        "deterministic": True,
        "force_col_wise": True,
        "verbosity": -1,
    }
    booster = lightgbm.train(parameters, dataset, growth.trees, callbacks=[lambda _: on_tree()])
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
    proofs = LearnedProofs(cache_folder()).everything() if learned else []

    def learn(name: str, growth: Growth, scout: Scout | None) -> tuple[list[str], int]:
        with progress_bar() as bar:
            by_module = (
                questions_of(library, module, rows, subgoals.get(module, []), states, settings)
                for module, rows in bar.track(theorems.items(), description=f"Reading proofs for the {name}")
            )
            questions = filter(settings.suits, chain(chain.from_iterable(by_module), of_learned(library, proofs)))
            examples = collect_examples(islice(questions, growth.most_goals), settings, embeddings, scout)
            fitting = bar.add_task(f"Fitting the {name}", total=growth.trees)
            return fit(examples, growth, settings.seed, lambda: bar.advance(fitting)), len(examples.labels)

    scout, _ = learn("scout", settings.scout, None)
    trees, goals = learn("ranker", settings.ranker, Scout(scout))
    file = RankerFile(
        trained_on=modules,
        training_seconds=round(time.process_time() - start),
        encoder=os.path.relpath(encoder, out.parent) if encoder and Path(encoder).exists() else encoder,
        trees=trees,
        scout=scout,
        checksum=RankerFile.checksum_of(trees + scout),
    )
    write_atomically(out, file.model_dump_json(indent=0).encode())
    return goals
