"""The learned ranker, and its file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import lightgbm
import numpy as np
from pydantic import BaseModel

from mallet.arrays import Array
from mallet.cache import write_atomically
from mallet.errors import MalletError
from mallet.select.candidates import find_candidates
from mallet.select.goal import Goal
from mallet.select.scope import View
from mallet.select.signals import as_matrix, compute_signals

SHIPPED = Path(__file__).with_name("ranker.json")


class _ModelFile(BaseModel):
    format: Literal["mallet-ranker"]
    version: Literal[1]
    trained_on: list[str]
    #: LightGBM's text format: thresholds and leaf values, which cannot run code.
    trees: list[str]


@dataclass(frozen=True)
class Ranking:
    names: list[str]
    #: Between 0 and 1, descending.
    scores: list[float]


class Ranker:
    def __init__(self, booster: lightgbm.Booster) -> None:
        self._booster = booster
        self._signals = booster.feature_name()

    @classmethod
    def load(cls, path: Path = SHIPPED) -> "Ranker":
        try:
            model = _ModelFile.model_validate_json(path.read_bytes())
            return cls(lightgbm.Booster(model_str="\n".join(model.trees)))
        except (OSError, ValueError, lightgbm.basic.LightGBMError) as error:
            raise MalletError(
                f"{path} is not a ranker of version 1. Make one with `mallet train`."
            ) from error

    def save(self, path: Path, trained_on: list[str]) -> None:
        trees = self._booster.model_to_string().split("\n")
        model = _ModelFile(format="mallet-ranker", version=1, trained_on=trained_on, trees=trees)
        write_atomically(path, model.model_dump_json(indent=0).encode())

    def rank(self, view: View, entries: Array, count: int) -> Ranking:
        """The best `count` premises for the goal that has these feature entries."""
        goal = Goal(view, entries)
        found = find_candidates(view, goal)
        if not len(found.positions):
            return Ranking([], [])
        matrix = as_matrix(compute_signals(view, goal, found), self._signals)
        scores = np.asarray(self._booster.predict(matrix, num_threads=1))
        best = np.argsort(scores, kind="stable")[::-1][:count]
        names = [view.catalog.names[row] for row in view.theorems[found.positions[best]]]
        return Ranking(names, (1 / (1 + np.exp(-scores[best]))).round(4).tolist())
