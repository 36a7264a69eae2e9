"""How much a candidate's statement has in common with the goal."""

import numpy as np

from mallet.index.facts import Kind, Zone
from mallet.select.goal import IMPLIED, Goal
from mallet.select.signals.common import Signals, Statements, share

_IN_ZONE = {zone: (np.arange(32) & zone > 0).astype(np.float32) for zone in Zone}
# A pattern can match a term only if the term has all of its features of these kinds.
_IS_NEEDED_TO_MATCH = np.isin(np.arange(8), [Kind.SYMBOL, Kind.PAIR, Kind.PLACE])


def by_kind(statements: Statements, goal: Goal) -> Signals:
    signals: Signals = {}
    status = (statements.marks > 0).astype(np.int32) + (statements.marks == IMPLIED)
    table = statements.table(statements.kinds * 3 + status, 3 * len(Kind))
    for kind in Kind:
        missing, shared, implied = table[:, 3 * kind : 3 * kind + 3].T
        signals[f"{kind.name}_covered"] = share(shared, missing + shared + implied)
        signals[f"{kind.name}_implied"] = share(shared + implied, missing + shared + implied)
        signals[f"{kind.name}_missing"] = missing
        signals[f"{kind.name}_of_goal"] = shared / (goal.weights[goal.kinds == kind].sum() + 1)
    return signals | {"mass": statements.mass}


def by_zone(statements: Statements, goal: Goal) -> Signals:
    signals: Signals = {}
    whole = statements.table(statements.zones, 32)
    own = statements.table(statements.zones, 32, statements.shared)
    alike = statements.table(statements.zones & statements.marks, 32, statements.shared)
    goals = statements.table(statements.marks & 31, 32, statements.shared)
    for zone, inside in _IN_ZONE.items():
        signals[f"{zone.name}_covered"] = share(own @ inside, whole @ inside)
        signals[f"{zone.name}_alike"] = share(alike @ inside, whole @ inside)
        signals[f"{zone.name}_of_goal"] = share(goals @ inside, goal.weights @ inside[goal.zones])
    return signals | {"best_side": np.maximum(signals["LEFT_covered"], signals["RIGHT_covered"])}


def matching(statements: Statements) -> Signals:
    """Whether each part of a candidate could match a subterm of the goal: at once, or after unfolding."""
    signals: Signals = {}
    needed = _IS_NEEDED_TO_MATCH.take(statements.kinds)
    whole, absent, hidden = (
        statements.table(statements.zones, 32, np.flatnonzero(needed & among))
        for among in (True, statements.marks == 0, statements.marks == IMPLIED)
    )
    for zone in (Zone.LEFT, Zone.RIGHT, Zone.HYPOTHESIS):
        inside = _IN_ZONE[zone]
        blocked = (absent + hidden) @ inside
        signals[f"{zone.name}_blocked"] = blocked
        signals[f"{zone.name}_absent"] = absent @ inside
        signals[f"{zone.name}_matched"] = np.where(blocked > 0, -1, whole @ inside)
    return signals | {"best_match": np.maximum(signals["LEFT_matched"], signals["RIGHT_matched"])}
