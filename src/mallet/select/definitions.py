"""Ranks definitions: the bundled ones that a proof may name, and those of the goal that it may unfold."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from mallet.arrays import Array, locate, tally, top
from mallet.index.facts import FEATURE_COUNT, ID_SHIFT, Kind, kinds_of
from mallet.select.scope import NO_ROWS, View, rarity
from mallet.select.selector import Question, Ranking

# Tuned: how many of the ranked premises, and of the file's last theorems, have a say; and how many similar statements.
LEADERS = 32
SPEAKERS = 384
THEOREMS_BETWEEN = 16
#: Fitted by a softmax over the definitions, on the square root of each kind of evidence. One of these must be there.
GROUNDS = {"crowd": 2.5, "premises": 1.0, "latest": 2.0, "lemmas": 6.3, "implied": 1.7, "in_file": 1.7, "home": 1.1}
HINTS = {"mentions": 1.7, "space": 2.4, "words": 3.1}


def _evidence(question: Question, premises: Array, rows: Array) -> dict[str, Array]:
    view, goal, catalog = question.view, question.goal, question.view.catalog
    symbols, fading = catalog["key"][rows] % FEATURE_COUNT, 1 / (np.arange(LEADERS) + 3)
    crowd, leaders = view.theorems[goal.nearest], view.theorems[premises[:LEADERS]]
    nearness = goal.cosine[goal.nearest] / (goal.cosine[goal.nearest[:1]].sum() + 1e-6)

    def in_proofs(theorems: Array, weights: Array) -> Array:
        named, users = catalog.definitions.take(theorems)
        return tally(named, weights[users], symbols)

    entries, speakers = catalog.features.take(crowd[:SPEAKERS])
    spoken = tally(entries >> ID_SHIFT, (kinds_of(entries) == Kind.SYMBOL) * nearness[speakers] ** 2, symbols)
    mentions = view.frequency(symbols)
    words, owners = catalog.words.take(rows)
    theirs, users = catalog.words.take(np.concatenate([leaders, crowd[:LEADERS]]))
    expected = np.sqrt(tally(theirs, np.append(fading[: len(leaders)], fading)[users], words).clip(max=1))
    weights = np.sqrt(rarity(view.scope.word_frequency[words], len(view.theorems)))
    likeness = np.bincount(owners, weights * expected, len(rows)) / (np.bincount(owners, weights, len(rows)) + 1)
    return {
        "crowd": in_proofs(crowd, nearness),
        "premises": in_proofs(leaders, fading),
        "latest": in_proofs(view.local_theorems[::-1][:LEADERS], fading),
        "lemmas": spoken / (mentions + 2),
        "implied": locate(np.append(goal.features, goal.implied), symbols) >= 0,
        "in_file": np.arange(len(rows)) >= len(view.scope.bundled),
        "home": tally(catalog["module"][leaders], fading[: len(leaders)], catalog["module"][rows]),
        "mentions": np.log1p(mentions),
        "space": locate(goal.features, catalog["space"][rows] % FEATURE_COUNT) >= 0,
        "words": likeness**2,
    }


def likely_definitions(question: Question, ranking: Ranking, count: int) -> Array:
    """The rows of the morphisms, equivalences and the like that a proof of the goal may name, best first."""
    if not count or not len(ranking.positions) or not len(rows := question.view.bundled()):
        return NO_ROWS
    evidence = _evidence(question, ranking.positions, rows)
    grounds, hints = (
        np.sqrt([evidence[name] for name in weights]).T @ list(weights.values()) for weights in (GROUNDS, HINTS)
    )
    best: Array = rows[top((grounds > 0) * (grounds + hints), count)]
    return best


def rank_definitions(view: View, symbols: Mapping[str, Sequence[int]], likely: Sequence[str]) -> list[tuple[int, str]]:
    """For a client that takes one list: how many theorems rank above each definition, best first. `symbols` has the
    feature ids of those that the goal names, and `likely` is from `likely_definitions`.

    A definition that few theorems mention must be unfolded. One that many mention has lemmas that do its work.
    """
    mentions = {name: view.frequency(np.array(ids)).sum() for name, ids in symbols.items()}
    named = [(round(2 * math.sqrt(count)), name) for name, count in mentions.items()]
    return sorted(named + [(THEOREMS_BETWEEN * place, name) for place, name in enumerate(likely, 1)])


def with_definitions(theorems: list[tuple[str, float]], definitions: list[tuple[int, str]]) -> list[tuple[str, float]]:
    """Merges the two rankings. A definition takes the score of the theorem above it, and no name comes twice."""
    merged, scores = list(theorems), [1.0, *(score for _, score in theorems)]
    for above, name in reversed(definitions):
        merged.insert(place := min(above, len(theorems)), (name, scores[place]))
    best = dict(reversed(merged))
    return [(name, best[name]) for name in dict(merged)]
