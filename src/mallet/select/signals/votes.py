"""Signals from earlier proofs: a proof votes for each premise that it uses."""

import numpy as np

from mallet.arrays import Array, locate, tally
from mallet.index.facts import ID_SHIFT, Kind, kinds_of, zones_of
from mallet.select.candidates import Candidates, Votes
from mallet.select.goal import IMPLIED, Goal
from mallet.select.scope import View
from mallet.select.signals.common import Signals, rank_of


def _places(positions: Array, cast: Votes) -> Array:
    """For each vote, the index of its candidate, or the number of candidates if it has none."""
    return locate(positions, cast.premises) % (len(positions) + 1)


def direct(view: View, goal: Goal, found: Candidates) -> Signals:
    positions, count = found.positions, len(found.positions)
    similar, recent = found.similar, found.recent

    def votes(chosen: Array, weights: Array) -> Array:
        return np.bincount(chosen, weights, count + 1)[:count]

    by_similar, by_recent = _places(positions, similar), _places(positions, recent)
    nearness = goal.cosine[found.neighbours]
    strength = nearness[similar.ranks] ** 2
    signals: Signals = {}
    for radius in (1, 4, 16, 64, 256):
        total = np.square(nearness[:radius]).sum() + 1e-6
        signals[f"votes_{radius}"] = votes(by_similar, strength * (similar.ranks < radius)) / total
    # A short proof's vote says more about each of its premises.
    sizes = np.bincount(similar.ranks)[similar.ranks]
    signals["focused_votes"] = votes(by_similar, strength**2 / sizes)
    signals["focused_rank"] = rank_of(signals["focused_votes"])
    # So does the vote of a proof whose other premises suit the goal, or whose statement the goal covers.
    fit = goal.coverage[similar.premises]
    others_fit = (np.bincount(similar.ranks, fit)[similar.ranks] - fit) / sizes
    signals["company_votes"] = votes(by_similar, strength * others_fit)
    signals["covered_votes"] = votes(by_similar, goal.coverage[found.neighbours][similar.ranks] ** 4)
    best = np.zeros(count + 1)
    best[by_similar[::-1]] = nearness[similar.ranks][::-1]
    signals["nearest_user"] = best[:count]
    signals["nearest_user_relative"] = best[:count] / (nearness[:1].sum() + 1e-6)
    for memory in (2, 12):
        signals[f"recent_{memory}"] = votes(by_recent, np.exp(-recent.ranks / memory))
    signals["local_uses"] = votes(by_recent, np.ones(len(recent.ranks)))
    signals["local_votes"] = votes(by_recent, goal.cosine[::-1][recent.ranks] ** 2)
    signals["uses"] = view.library_uses(positions) + signals["local_uses"]
    signals["votes_per_use"] = votes(by_similar, strength) / (signals["uses"] + 1)
    return signals


def of_crowd(view: View, goal: Goal, found: Candidates) -> Signals:
    """Many distant proofs know of the general lemmas that no near statement points to."""
    positions, count, voters = found.positions, len(found.positions), found.crowd.ranks
    places = _places(positions, found.crowd)

    def shares(strength: Array) -> Array:
        votes: Array = np.bincount(places, strength[voters], count + 1)[:count] / (strength.sum() + 1e-9)
        return votes

    nearness, ages = goal.cosine[found.crowd_members], len(view.theorems) - found.crowd_members
    signals = {
        "crowd_votes": shares(nearness),
        "fresh_votes": shares(nearness / np.sqrt(ages + 30)),
        "fresh_near_votes": shares(nearness**3 / np.sqrt(ages + 30)),
        "late_uses": view.scope.late_uses.take(positions, mode="clip"),
        "crowd_share_of_uses": np.bincount(places, minlength=count + 1)[:count] / (view.library_uses(positions) + 3),
    }
    return signals | {"fresh_votes_rank": rank_of(signals["fresh_votes"])}


def by_other_measures(view: View, goal: Goal, found: Candidates, marks: Array) -> Signals:
    """The neighbours vote again, weighed by one aspect of their likeness at a time."""
    count, similar = len(found.positions), found.similar
    entries, owners = view.catalog.features.take(view.theorems[found.neighbours])
    marked, kinds = marks.take(entries >> ID_SHIFT), kinds_of(entries)
    aspects = {
        "aligned": (zones_of(entries) & marked > 0, list(Kind)),
        "topic": (marked > 0, [Kind.SYMBOL, Kind.ASSUMED_CLASS]),
        "pattern": (marked & ~np.uint8(IMPLIED) > 0, [Kind.FORM, Kind.SHAPE]),
    }
    places, signals = _places(found.positions, similar), {}
    for name, (shared, chosen) in aspects.items():
        counted = np.bincount(chosen, minlength=8) > 0
        own = counted.take(kinds)
        both, theirs = (np.bincount(owners[among], None, len(found.neighbours)) for among in (own & shared, own))
        strength = (both / np.maximum(theirs + counted[goal.kinds].sum() - both, both + 1)) ** 4
        signals[f"{name}_votes"] = np.bincount(places, strength[similar.ranks], count + 1)[:count] / (
            strength.sum() + 1e-9
        )
    return signals


def by_analogy(view: View, goal: Goal, found: Candidates) -> Signals:
    """`Finset.ext` is likely where the neighbours use `Set.ext`, or other `Finset` lemmas."""
    similar, recent, positions = found.similar, found.recent, found.positions
    nearness = goal.cosine[found.neighbours]
    weights = nearness[similar.ranks] ** 2 / (similar.ranks + 3)
    weights /= weights.sum() + 1e-6
    near_weights = nearness**2 / (np.arange(len(nearness)) + 3)
    lately = 1 / (recent.ranks + 5)
    own_votes = tally(similar.premises, weights, positions)

    def values(column: str, at: Array) -> Array:
        stored = view.catalog[column][view.theorems[at]]
        # The open file's declarations reach the catalog a few at a time.
        return np.where(at >= view.first_local, -1, stored) if column == "module" else stored

    signals: Signals = {}
    for column in ("suffix_id", "space_id", "module"):
        wanted = values(column, positions)
        voted = tally(values(column, similar.premises), weights, wanted) - own_votes
        signals[f"{column}_voted"] = voted.round(6)
        near = tally(values(column, found.neighbours), near_weights, wanted)
        signals[f"{column}_near"] = near / (near_weights.sum() + 1e-6)
        used = tally(values(column, recent.premises), lately, wanted)
        signals[f"{column}_recent"] = used / (lately.sum() + 1e-6)

    beside = tally(similar.premises, weights, (positions[:, None] + [-2, -1, 1, 2]).ravel()).reshape(-1, 4)
    signals["votes_above"], signals["votes_below"] = beside @ [0.5, 1, 0, 0], beside @ [0, 0, 1, 0.5]
    # Families of lemmas run in step: the goal is to its premise as a neighbour above is to its own.
    gaps = len(view.theorems) - found.neighbours[similar.ranks]
    signals["votes_in_step"] = tally(similar.premises + gaps, weights, positions)
    return signals
