"""A signal is a figure that the ranker sees for each candidate. None depends on a particular library."""

import numpy as np

from mallet.arrays import Array
from mallet.index.facts import FEATURE_COUNT
from mallet.select.candidates import Candidates
from mallet.select.goal import Goal
from mallet.select.scope import View
from mallet.select.signals import likeness, overlap, votes
from mallet.select.signals.common import Signals, Statements, rank_of

# The `distance` of a theorem that is not in the open file.
FAR = 10_000


def scored(name: str, scores: Array) -> Signals:
    relative = scores / (scores.max(initial=0) + 1e-6)
    return {name: scores, f"{name}_rank": rank_of(scores), f"{name}_relative": relative}


def compute_signals(view: View, goal: Goal, found: Candidates) -> Signals:
    positions, catalog = found.positions, view.catalog
    rows = view.theorems[positions]
    statements = Statements(view, goal, positions)
    signals = overlap.by_kind(statements, goal) | overlap.by_zone(statements, goal)
    signals |= overlap.matching(statements)
    signals |= scored("cosine", goal.cosine[positions]) | scored("coverage", goal.coverage[positions])
    signals |= votes.direct(view, goal, found) | votes.by_analogy(view, goal, found)
    signals |= likeness.of_statements(view, goal, found, statements, signals["votes_16"])
    signals |= likeness.of_names(view, goal, found, signals["votes_16"])
    promise = (signals["votes_16"] + 0.1 * signals["cosine"]) * (signals["best_side"].clip(0) + 0.2)
    signals |= likeness.second_round(statements, goal, promise)
    signals |= votes.of_crowd(view, goal, found)
    signals |= votes.by_other_measures(view, goal, found, statements.goal_marks)
    signals["distance"] = np.where(positions >= view.first_local, len(view.theorems) - positions, FAR)
    signals["space_in_goal"] = statements.goal_marks[catalog["space"][rows] % FEATURE_COUNT]
    signals["proof_size"] = catalog.premises.lengths(rows)
    for column in ("is_simp", "is_law", "is_trivial", "is_private", "is_written", "hypotheses", "variables"):
        signals[column] = catalog[column][rows]
    return signals


def as_matrix(signals: Signals, names: list[str]) -> Array:
    return np.array([signals[name] for name in names], np.float32).T.copy()
