"""The figures that the ranker sees for each candidate. None depends on a particular library."""

import numpy as np

from mallet.arrays import Array, top
from mallet.corpus.facts import FEATURE_COUNT, ID_SHIFT, Kind, Zone, kinds_of, zones_of
from mallet.select.candidates import Ballot, Candidates
from mallet.select.goal import IMPLIED, Goal
from mallet.select.scope import View, rarity

Signals = dict[str, Array]

_ZONE_SETS = np.arange(32)
_IN_ZONE = {zone: (_ZONE_SETS & zone > 0).astype(np.float32) for zone in Zone}


def _tally(keys: Array, weights: Array, wanted: Array) -> Array:
    """For each of `wanted`, the total weight of the equal `keys`."""
    distinct, groups = np.unique(np.append(keys, np.iinfo(np.int32).max), return_inverse=True)
    places = np.searchsorted(distinct, wanted)
    totals: Array = np.bincount(groups[:-1], weights, len(distinct))[places] * (distinct[places] == wanted)
    return totals


def _share(part: Array, whole: Array) -> Array:
    """A ratio, or -1 where there is no whole."""
    return np.where(whole > 0, part / np.maximum(whole, 1e-9), -1)


class _Statements:
    """The candidates' features, end to end."""

    def __init__(self, view: View, goal: Goal, positions: Array) -> None:
        entries, self.owners = view.catalog.features.take(view.theorems[positions])
        self.count = len(positions)
        self.features, self.kinds, self.zones = entries >> ID_SHIFT, kinds_of(entries), zones_of(entries)
        self.goal_marks = goal.marks()
        self.marks = self.goal_marks[self.features]
        self.weights = rarity(view.scope.frequency[self.features], len(view.theorems))
        self.shared = np.flatnonzero((self.marks > 0) & (self.marks != IMPLIED))
        self.weights[self.shared] = goal.weights[np.searchsorted(goal.features, self.features[self.shared])]

    def table(self, classes: Array, width: int, weights: Array, among: Array | slice = slice(None)) -> Array:
        """Sums `weights` by candidate and class."""
        cells = self.owners[among] * width + classes[among]
        return np.bincount(cells, weights[among], self.count * width).reshape(self.count, width)


def _overlap_signals(statements: _Statements, goal: Goal) -> Signals:
    signals: Signals = {}
    status = (statements.marks > 0).astype(np.int32) + (statements.marks == IMPLIED)
    by_kind = statements.table(statements.kinds * 3 + status, 3 * len(Kind), statements.weights)
    for kind in Kind:
        missing, shared, implied = by_kind[:, 3 * kind : 3 * kind + 3].T
        signals[f"{kind.name}_covered"] = _share(shared, missing + shared + implied)
        signals[f"{kind.name}_implied"] = _share(shared + implied, missing + shared + implied)
        signals[f"{kind.name}_missing"] = missing
        signals[f"{kind.name}_of_goal"] = shared / (goal.weights[goal.kinds == kind].sum() + 1)
    signals["mass"] = by_kind.sum(axis=1)

    whole = statements.table(statements.zones, 32, statements.weights)
    own = statements.table(statements.zones, 32, statements.weights, statements.shared)
    alike = statements.table(statements.zones & statements.marks, 32, statements.weights, statements.shared)
    goals = statements.table(statements.marks & 31, 32, statements.weights, statements.shared)
    for zone, inside in _IN_ZONE.items():
        signals[f"{zone.name}_covered"] = _share(own @ inside, whole @ inside)
        signals[f"{zone.name}_alike"] = _share(alike @ inside, whole @ inside)
        signals[f"{zone.name}_of_goal"] = _share(goals @ inside, goal.weights @ inside[goal.zones])
    signals["best_side"] = np.maximum(signals["LEFT_covered"], signals["RIGHT_covered"])
    return signals


def _vote_signals(view: View, goal: Goal, found: Candidates) -> Signals:
    positions, count = found.positions, len(found.positions)
    place = np.full(len(view.theorems), count, np.int32)
    place[positions] = np.arange(count)

    def votes(ballot: Ballot, weights: Array) -> Array:
        return np.bincount(place[ballot.premises], weights, count + 1)[:count]

    similar, recent = found.similar, found.recent
    nearness = goal.cosine[found.neighbours]
    strength = nearness[similar.ranks] ** 2
    signals: Signals = {}
    for radius in (1, 4, 16, 64, 256):
        total = np.square(nearness[:radius]).sum() + 1e-6
        signals[f"votes_{radius}"] = votes(similar, strength * (similar.ranks < radius)) / total
    # A short proof's vote says more about each of its premises.
    signals["focused_votes"] = votes(similar, strength**2 / np.bincount(similar.ranks)[similar.ranks])
    best = np.zeros(count + 1)
    best[place[similar.premises][::-1]] = nearness[similar.ranks][::-1]
    signals["nearest_user"] = best[:count]
    signals["nearest_user_relative"] = best[:count] / (nearness[:1].sum() + 1e-6)
    for memory in (2, 12):
        signals[f"recent_{memory}"] = votes(recent, np.exp(-recent.ranks / memory))
    signals["local_uses"] = votes(recent, np.ones(len(recent.ranks)))
    signals["local_votes"] = votes(recent, goal.cosine[::-1][recent.ranks] ** 2)
    signals["uses"] = view.library_uses(positions) + signals["local_uses"]
    signals["votes_per_use"] = votes(similar, strength) / (signals["uses"] + 1)

    # Analogies: `Finset.ext` is likely where the neighbours use `Set.ext`, or other `Finset` lemmas.
    weights = strength / (similar.ranks + 3)
    near_weights = nearness**2 / (np.arange(len(nearness)) + 3)
    for column in ("suffix_id", "space_id", "module"):
        values = view.catalog[column]
        if column == "module":
            values = values.copy()
            values[view.local_theorems] = -1
        wanted = values[view.theorems[positions]]
        voted = _tally(values[view.theorems[similar.premises]], weights, wanted) - votes(similar, weights)
        signals[f"{column}_voted"] = (voted / (weights.sum() + 1e-6)).round(6)
        near = _tally(values[view.theorems[found.neighbours]], near_weights, wanted)
        signals[f"{column}_near"] = near / (near_weights.sum() + 1e-6)
        if column != "suffix_id":
            lately = 1 / (recent.ranks + 5)
            used = _tally(values[view.theorems[recent.premises]], lately, wanted)
            signals[f"{column}_recent"] = used / (lately.sum() + 1e-6)
    return signals


def _profile_signals(
    view: View, goal: Goal, found: Candidates, statements: _Statements, votes: Array
) -> Signals:
    """Likeness to the most voted premises, and to what the nearest theorem leaves unexplained."""
    profile = np.zeros(FEATURE_COUNT, np.float32)
    leaders = top(votes, 16)
    entries, owners = view.catalog.features.take(view.theorems[found.positions[leaders]])
    np.add.at(
        profile, entries >> ID_SHIFT, (votes[leaders] / votes[leaders].sum())[owners].astype(np.float32)
    )
    mass = np.bincount(statements.owners, statements.weights, statements.count) + 1
    likeness = np.bincount(
        statements.owners, profile[statements.features] * statements.weights, statements.count
    )

    explained = view.catalog.features.take(view.theorems[found.neighbours[:1]])[0] >> ID_SHIFT
    shared = statements.shared
    fresh = shared[~np.isin(statements.features[shared], explained)]
    residue = np.bincount(statements.owners[fresh], statements.weights[fresh], statements.count)
    return {"profile": likeness / mass, "residue": residue / mass, "residue_of_goal": residue / goal.mass}


def compute_signals(view: View, goal: Goal, found: Candidates) -> Signals:
    positions = found.positions
    rows = view.theorems[positions]
    statements = _Statements(view, goal, positions)
    signals = _overlap_signals(statements, goal) | _vote_signals(view, goal, found)
    signals |= _profile_signals(view, goal, found, statements, signals["votes_16"])
    for name, scores in (("cosine", goal.cosine[positions]), ("coverage", goal.coverage[positions])):
        signals[name] = scores
        signals[f"{name}_rank"] = np.searchsorted(np.sort(-scores), -scores)
    signals["cosine_relative"] = signals["cosine"] / (signals["cosine"].max(initial=0) + 1e-6)
    signals["distance"] = np.where(positions >= view.first_local, len(view.theorems) - positions, 10_000)
    signals["space_in_goal"] = statements.goal_marks[view.catalog["space"][rows] % FEATURE_COUNT]
    signals["proof_size"] = view.catalog.premises.lengths(rows)
    for column in ("is_simp", "is_law", "is_trivial", "is_private", "hypotheses", "variables"):
        signals[column] = view.catalog[column][rows]
    return signals


def as_matrix(signals: Signals, names: list[str]) -> Array:
    return np.stack([signals[name] for name in names], axis=1, dtype=np.float32, casting="unsafe")
