"""Ranks the definitions that a goal names among its theorems, as candidates for unfolding."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from mallet.select.scope import View


def rank_definitions(view: View, symbols: Mapping[str, Sequence[int]]) -> list[tuple[int, str]]:
    """Takes the feature ids of each definition's symbols. Gives how many theorems rank above each, best first.

    A definition that few theorems mention must be unfolded. One that many mention has lemmas that do its work.
    """
    mentions = {name: view.frequency(np.array(ids)).sum() for name, ids in symbols.items()}
    return sorted((round(2 * math.sqrt(count)), name) for name, count in mentions.items())


def with_definitions(theorems: list[tuple[str, float]], definitions: list[tuple[int, str]]) -> list[tuple[str, float]]:
    """Merges the two rankings. A definition takes the score of the theorem above it, and no name comes twice."""
    merged, scores = list(theorems), [1.0, *(score for _, score in theorems)]
    for above, name in reversed(definitions):
        merged.insert(place := min(above, len(theorems)), (name, scores[place]))
    best = dict(reversed(merged))
    return [(name, best[name]) for name in dict(merged)]
