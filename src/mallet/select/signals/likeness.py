"""Signals that compare a candidate with the leaders: the few candidates that have the most votes."""

import numpy as np

from mallet.arrays import Array, locate, tally, top
from mallet.index.facts import ID_SHIFT, Kind, Zone
from mallet.select.candidates import Candidates
from mallet.select.goal import Goal
from mallet.select.scope import View, rarity
from mallet.select.signals.common import Signals, Statements

LEADERS = 16


def _likeness(items: Array, owners: Array, weights: Array, leaders: Array, count: int) -> Array:
    """The cosine of each candidate with each leader but itself."""
    place = np.full(count, -1)
    place[leaders] = np.arange(len(leaders))
    led = place[owners] >= 0
    vocabulary, columns = np.unique(items[led], return_inverse=True)
    theirs = np.zeros((len(vocabulary), len(leaders)), np.float32)
    theirs[columns, place[owners[led]]] = 1
    places = locate(vocabulary, items)
    known = np.flatnonzero(places >= 0)
    ours = np.zeros((count, len(vocabulary)), np.float32)
    ours[owners[known], places[known]] = weights[known]
    norms = np.sqrt(np.bincount(owners, weights, count) + 1)
    cosines: Array = ours @ theirs / norms[:, None] / norms[leaders]
    cosines[leaders, np.arange(len(leaders))] = 0
    return cosines


def _profile(name: str, cosines: Array, strength: Array) -> Signals:
    return {
        f"{name}_mean": cosines @ strength / (strength.sum() + 1e-6),
        f"{name}_best": (cosines**2 * strength).max(axis=1, initial=0),
    }


def of_statements(view: View, goal: Goal, found: Candidates, statements: Statements, votes: Array) -> Signals:
    leaders = top(votes, LEADERS)
    cosines = _likeness(statements.features, statements.owners, statements.weights, leaders, statements.count)
    signals = _profile("like_leaders", cosines, votes[leaders])

    # What the goal has and its nearest theorem lacks is what a new premise must deal with.
    nearest = view.catalog.features.take(view.theorems[found.neighbours[:1]])[0] >> ID_SHIFT
    explained = locate(nearest, statements.features) >= 0
    shared = statements.shared
    residue = statements.total(statements.weights, shared[~explained[shared]])
    signals |= {"residue": residue / statements.mass, "residue_of_goal": residue / goal.mass}
    # And what only that theorem has marks the premises that will not carry over.
    stale = explained & (statements.marks == 0)
    return signals | {"stale": statements.total(statements.weights, stale)}


def second_round(statements: Statements, goal: Goal, promise: Array) -> Signals:
    """Whether a candidate covers what the leaders leave over, or goes on from where they lead."""
    weight = np.zeros(statements.count, np.float32)
    leaders = top(promise, LEADERS)
    weight[leaders] = promise[leaders] / (promise.max(initial=0) + 1e-6)
    own = weight.take(statements.owners)
    brought = tally(statements.features[own > 0], own[own > 0], statements.features)
    by_others = (brought - own).clip(0, 1)
    reached = np.where(statements.marks > 0, 1, by_others) * statements.weights
    left = statements.zones & Zone.LEFT > 0
    uncovered = statements.total(statements.weights * (1 - by_others), statements.shared)
    return {
        "promise": weight,
        "reached": statements.total(reached) / statements.mass,
        "LEFT_reached": statements.total(reached, left) / (statements.total(statements.weights, left) + 1),
        "SYMBOL_unreached": statements.total(statements.weights - reached, statements.kinds == Kind.SYMBOL),
        "uncovered": uncovered / goal.mass,
    }


def of_names(view: View, goal: Goal, found: Candidates, votes: Array) -> Signals:
    catalog, count = view.catalog, len(found.positions)
    words, owners = catalog.words.take(view.theorems[found.positions])
    weights = np.sqrt(rarity(view.scope.word_frequency.take(words), len(view.theorems)))
    mass = np.bincount(owners, weights, count) + 1
    leaders = top(votes, LEADERS)
    signals = _profile("named_like_leaders", _likeness(words, owners, weights, leaders, count), votes[leaders])
    signals["words"] = np.bincount(owners, minlength=count)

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
