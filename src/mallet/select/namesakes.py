"""A library repeats its lemmas for one structure after another. The statements then share few symbols, but the names
share words: `AlgEquiv.symm_bijective` is proved as `Equiv.symm_bijective` was."""

import numpy as np

from mallet.arrays import Array, distinct, locate, tally, top
from mallet.index.facts import Kind, Zone
from mallet.select.goal import Goal
from mallet.select.scope import View

# Tuned: how many similar theorems lend their names, and how many words are looked up.
LENDERS = 32
WORDS = 14


def _expected_words(view: View, goal: Goal) -> tuple[Array, Array]:
    """The words that the goal would have in its name, and the chance of each."""
    catalog, lenders = view.catalog, goal.nearest[:LENDERS]
    defined = view.definitions(goal.features[(goal.kinds == Kind.SYMBOL) & (goal.zones != Zone.BINDER)])
    spelt = catalog.words.take(defined[catalog["is_written"].take(defined)])[0]
    lent, owners = catalog.words.take(view.theorems.take(lenders))
    say, words = goal.cosine.take(lenders) ** 4, distinct(np.concatenate([spelt, lent]))
    shares = tally(lent, say.take(owners), words) / (say.sum() + 1e-12)
    return words, np.sqrt(shares) + 0.5 * (locate(spelt, words) >= 0)


def name_likeness(view: View, goal: Goal) -> Array:
    """For each of the view's theorems, the cosine of its name with the name that the goal would have."""
    scope, (words, chances) = view.scope, _expected_words(view, goal)
    chosen = top(chances, WORDS)
    words, weights = words.take(chosen), chances.take(chosen) * scope.word_rarity.take(words.take(chosen))
    positions, which = scope.named.take(words)
    own, owners = view.catalog.words.take(view.extras)
    masses = np.bincount(owners, scope.word_rarity.take(own), len(view.extras)).take(owners)
    masses = np.append(scope.word_mass.take(positions), masses)
    shared = np.append(weights.take(which), np.append(weights, 0).take(locate(words, own)))
    norms = np.sqrt((masses + 10) * (weights.sum() + 1))
    return np.bincount(np.append(positions, len(scope.theorems) + owners), shared / norms, len(view.theorems))
