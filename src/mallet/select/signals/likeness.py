"""Signals that compare a candidate with the leaders: the few candidates that have the most votes."""

import numpy as np

from mallet.arrays import Array, distinct, locate, tally, top
from mallet.index.facts import ID_SHIFT, Kind, Zone
from mallet.select.scope import rarity
from mallet.select.signals.common import Case, Signals

LEADERS = 16


def _likeness(items: Array, owners: Array, weights: Array, leaders: Array, count: int) -> Array:
    """The cosine of each candidate with each leader but itself."""
    place = locate(leaders, owners)
    led = (place >= 0).nonzero()[0]
    vocabulary = distinct(items.take(led))
    columns = locate(vocabulary, items)
    theirs = np.zeros((len(vocabulary), len(leaders)), np.float32)
    theirs[columns.take(led), place.take(led)] = 1
    known = (columns >= 0).nonzero()[0]
    ours = np.zeros((count, len(vocabulary)), np.float32)
    ours[owners.take(known), columns.take(known)] = weights.take(known)
    norms = np.sqrt(np.bincount(owners, weights, count) + 1)
    cosines: Array = ours @ theirs / norms[:, None] / norms[leaders]
    cosines[leaders, np.arange(len(leaders))] = 0
    return cosines


def _profile(name: str, case: Case, items: Array, owners: Array, weights: Array) -> Signals:
    leaders = top(case.signals["votes_16"], LEADERS)
    cosines, strength = _likeness(items, owners, weights, leaders, case.count), case.signals["votes_16"][leaders]
    return {
        f"{name}_mean": cosines @ strength / (strength.sum() + 1e-6),
        f"{name}_best": (cosines**2 * strength).max(axis=1, initial=0),
    }


def _words(case: Case) -> tuple[Array, Array, Array]:
    """The words of the candidates' names, with the owner and the weight of each."""
    words, owners = case.view.catalog.words.take(case.rows)
    return words, owners, np.sqrt(rarity(case.view.scope.word_frequency.take(words), len(case.view.theorems)))


def of_statements(case: Case) -> Signals:
    return _profile("like_leaders", case, case.features, case.owners, case.weights)


def of_names(case: Case) -> Signals:
    return _profile("named_like_leaders", case, *_words(case))


def beside_the_nearest(case: Case) -> Signals:
    view, goal, found = case.view, case.goal, case.found
    # What the goal has and its nearest theorem lacks is what a new premise must deal with.
    nearest = view.catalog.features.take(view.theorems[found.neighbours[:1]])[0] >> ID_SHIFT
    explained = locate(nearest, case.features) >= 0
    shared = case.shared
    residue = case.total(case.weights, shared[~explained[shared]])
    signals = {"residue": residue / case.mass, "residue_of_goal": residue / goal.mass}
    # And what only that theorem has marks the premises that will not carry over.
    stale = explained & (case.marks == 0)
    return signals | {"stale": case.total(case.weights, stale)}


def second_round(case: Case) -> Signals:
    """Whether a candidate covers what the leaders leave over, or goes on from where they lead."""
    goal, known = case.goal, case.signals
    promise = (known["votes_16"] + 0.1 * known["cosine"]) * (known["best_side"].clip(0) + 0.2)
    weight = np.zeros(case.count, np.float32)
    leaders = top(promise, LEADERS)
    weight[leaders] = promise[leaders] / (promise.max(initial=0) + 1e-6)
    own = weight.take(case.owners)
    brought = tally(case.features[own > 0], own[own > 0], case.features)
    by_others = (brought - own).clip(0, 1)
    reached = np.where(case.marks > 0, 1, by_others) * case.weights
    left = case.zones & Zone.LEFT > 0
    uncovered = case.total(case.weights * (1 - by_others), case.shared)
    return {
        "promise": weight,
        "reached": case.total(reached) / case.mass,
        "LEFT_reached": case.total(reached, left) / (case.total(case.weights, left) + 1),
        "SYMBOL_unreached": case.total(case.weights - reached, case.kinds == Kind.SYMBOL),
        "uncovered": uncovered / goal.mass,
    }


def of_words(case: Case) -> Signals:
    view, goal, found, catalog, count = case.view, case.goal, case.found, case.view.catalog, case.count
    words, owners, weights = _words(case)
    mass, signals = np.bincount(owners, weights, count) + 1, Signals(words=np.bincount(owners, minlength=count))

    def expectation(rows: Array, strength: Array) -> Array:
        """For each of `words`, the share of `rows` that have it."""
        theirs, users = catalog.words.take(rows)
        shares: Array = tally(theirs, strength[users], words) / (strength.sum() + 1e-9)
        return shares

    near, similar = found.neighbours[:64], found.similar
    strength = goal.cosine[found.neighbours][similar.ranks] ** 2 / (similar.ranks + 3)
    defined = view.definitions(goal.features[goal.kinds == Kind.SYMBOL])
    defined = defined[catalog["is_written"][defined]]
    expected = {
        "near": expectation(view.theorems[near], goal.cosine[near] ** 3),
        "voted": expectation(view.theorems[similar.premises], strength),
        "goal": expectation(defined, np.ones(len(defined))) > 0,
    }
    for name, shares in expected.items():
        signals[f"words_{name}"] = np.bincount(owners, weights * np.sqrt(shares), count) / mass
    surprise = np.exp(-20 * (expected["near"] + expected["voted"] + expected["goal"]))
    return signals | {"words_unexpected": np.bincount(owners, weights * surprise, count)}
