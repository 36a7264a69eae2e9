"""How much a candidate's statement has in common with the goal."""

import numpy as np

from mallet.arrays import Array
from mallet.index.facts import Kind, Zone
from mallet.select.goal import IMPLIED
from mallet.select.signals.common import Case, Signals, share

KINDS, ZONES = list(Kind.__members__), list(Zone.__members__)
#: For each zone, the sets of zones that include it.
_IN_ZONE = (np.arange(32) & np.array(list(Zone))[:, None] > 0).astype(float)
# A pattern can match a term only if the term has all of its features of these kinds.
IS_NEEDED_TO_MATCH = np.isin(np.arange(8), [Kind.SYMBOL, Kind.PAIR, Kind.PLACE])


def _named(parts: list[str], **tables: Array) -> Signals:
    return {f"{part}_{name}": row for name, table in tables.items() for part, row in zip(parts, table, strict=True)}


def by_kind(case: Case) -> Signals:
    goal, status = case.goal, np.sign(case.marks) + case.marks // IMPLIED
    missing, shared, implied = case.table(status * len(Kind) + case.kinds, 3 * len(Kind)).reshape(3, len(Kind), -1)
    covered, reached = share(np.array([shared, shared + implied]), missing + shared + implied)
    of_goal = shared / (np.bincount(goal.kinds, goal.weights, len(Kind))[: len(Kind), None] + 1)
    return _named(KINDS, covered=covered, implied=reached, missing=missing, of_goal=of_goal) | {"mass": case.mass}


def by_zone(case: Case) -> Signals:
    own, alike, goals = (
        _IN_ZONE @ case.table(zones, 32, case.shared) for zones in (case.zones, case.zones & case.marks, case.marks)
    )
    covered, alike = share(np.array([own, alike]), _IN_ZONE @ case.table(case.zones, 32))
    of_goal = share(goals, (_IN_ZONE.take(case.goal.zones, 1) @ case.goal.weights)[:, None])
    signals = _named(ZONES, covered=covered, alike=alike, of_goal=of_goal)
    return signals | {"best_side": np.maximum(signals["LEFT_covered"], signals["RIGHT_covered"])}


def matching(case: Case) -> Signals:
    """Whether a candidate's hypotheses and sides could match a subterm of the goal: at once, or after unfolding."""
    status, needed = np.sign(case.marks) + case.marks // IMPLIED, IS_NEEDED_TO_MATCH.take(case.kinds).nonzero()[0]
    absent, present, hidden = _IN_ZONE[:3, :8] @ case.table(status * 8 + (case.zones & 7), 24, needed).reshape(3, 8, -1)
    blocked = absent + hidden
    signals = _named(ZONES[:3], blocked=blocked, absent=absent, matched=np.where(blocked > 0, -1, present))
    return signals | {"best_match": np.maximum(signals["LEFT_matched"], signals["RIGHT_matched"])}
