"""Signals from earlier proofs: a proof votes for each premise that it uses."""

import numpy as np

from mallet.arrays import locate, tally
from mallet.index.facts import ID_SHIFT, Kind, kinds_of, zones_of
from mallet.select.goal import IMPLIED
from mallet.select.signals.common import Case, Signals, rank_of, scored

RADII = np.array([1, 4, 16, 64, 256])
SHIFTS = np.arange(5)[:, None]


def direct(case: Case) -> Signals:
    view, goal, found = case.view, case.goal, case.found
    similar, recent, ranks = found.similar, found.recent, found.similar.ranks
    nearness = goal.cosine.take(found.neighbours)
    squares, sizes = nearness**2, np.bincount(ranks).take(ranks)
    strength, fit = squares.take(ranks), goal.coverage.take(similar.premises)
    *within, focused, company, covered = found.count(
        similar,
        *(strength * (ranks < RADII[:, None])),
        # A short proof's vote says more about each of its premises.
        strength**2 / sizes,
        # So does the vote of a proof whose other premises suit the goal, or whose statement the goal covers.
        strength * (np.bincount(ranks, fit).take(ranks) - fit) / sizes,
        (goal.coverage.take(found.neighbours) ** 4).take(ranks),
    )
    signals = {f"votes_{r}": votes / (squares[:r].sum() + 1e-6) for r, votes in zip(RADII, within, strict=True)}
    signals |= {"focused_votes": focused, "focused_rank": rank_of(focused)}
    signals |= {"company_votes": company, "covered_votes": covered}
    best = np.zeros(case.count + 1)
    best[locate(found.positions, similar.premises)[::-1]] = nearness.take(ranks)[::-1]
    signals |= {"nearest_user": best[:-1], "nearest_user_relative": best[:-1] / (nearness[:1].sum() + 1e-6)}
    lately = (np.exp(-recent.ranks / memory) for memory in (2, 12))
    local = found.count(recent, *lately, np.ones(len(recent.ranks)), goal.cosine.take(~recent.ranks) ** 2)
    signals |= dict(zip(("recent_2", "recent_12", "local_uses", "local_votes"), local, strict=True))
    signals["uses"] = view.library_uses(found.positions) + signals["local_uses"]
    return signals | {"votes_per_use": within[-1] / (signals["uses"] + 1)}


def of_crowd(case: Case) -> Signals:
    """Many distant proofs know of the general lemmas that no near statement points to."""
    view, found, crowd = case.view, case.found, case.goal.nearest
    nearness = case.goal.cosine.take(crowd)
    fresh = nearness / np.sqrt(len(view.theorems) - crowd + 30)
    says = (strength / (strength.sum() + 1e-9) for strength in (nearness, fresh, fresh * nearness**2))
    *shares, uses = found.count(found.crowd, *(say.take(found.crowd.ranks) for say in (*says, np.ones(len(crowd)))))
    signals = dict(zip(("crowd_votes", "fresh_votes", "fresh_near_votes"), shares, strict=True))
    return signals | {
        "late_uses": view.scope.late_uses.take(found.positions, mode="clip"),
        "crowd_share_of_uses": uses / (view.library_uses(found.positions) + 3),
        "fresh_votes_rank": rank_of(signals["fresh_votes"]),
    }


def of_polls(case: Case) -> Signals:
    found, signals = case.found, Signals()
    for name, poll in found.polls.items():
        (votes,) = found.count(poll.votes, poll.strength.take(poll.votes.ranks))
        signals |= {f"{name}_votes": votes, f"{name}_votes_per_use": votes / (case.signals["uses"] + 1)}
        signals |= scored(name, poll.likeness.take(found.positions))
    return signals


def by_other_measures(case: Case) -> Signals:
    """The neighbours vote again, weighed by one aspect of their likeness at a time."""
    view, goal, found = case.view, case.goal, case.found
    entries, owners = view.catalog.features.take(view.theorems[found.neighbours])
    marked, kinds = goal.marks(entries >> ID_SHIFT), kinds_of(entries)
    aspects = {
        "aligned": (zones_of(entries) & marked > 0, list(Kind)),
        "topic": (marked > 0, [Kind.SYMBOL, Kind.ASSUMED_CLASS]),
        "pattern": (marked & ~IMPLIED > 0, [Kind.FORM, Kind.SHAPE]),
    }
    says = {}
    for name, (shared, chosen) in aspects.items():
        counted = np.bincount(chosen, minlength=8) > 0
        own = counted.take(kinds)
        both, theirs = (np.bincount(owners, among, len(found.neighbours)) for among in (own & shared, own))
        strength = (both / np.maximum(theirs + counted[goal.kinds].sum() - both, both + 1)) ** 4
        says[f"{name}_votes"] = (strength / (strength.sum() + 1e-9)).take(found.similar.ranks)
    return dict(zip(says, found.count(found.similar, *says.values()), strict=True))


def by_analogy(case: Case) -> Signals:
    """`Finset.ext` is likely where the neighbours use `Set.ext`, or other `Finset` lemmas."""
    view, found = case.view, case.found
    similar, recent, positions = found.similar, found.recent, found.positions
    near = case.goal.cosine.take(found.neighbours) ** 2 / (np.arange(len(found.neighbours)) + 3)
    weights, lately = near.take(similar.ranks), 1 / (recent.ranks + 5)
    weights, near, lately = (own / (own.sum() + 1e-6) for own in (weights, near, lately))
    above_2, above, own_votes, below, below_2 = tally(
        similar.premises + 2, weights, (positions + SHIFTS).ravel()
    ).reshape(5, -1)
    signals = {"votes_above": above + above_2 / 2, "votes_below": below + below_2 / 2}

    voters = np.concatenate([similar.premises, found.neighbours, recent.premises])
    everyone, says = np.concatenate([positions, voters]), np.concatenate([weights, near, lately])
    polls = (np.arange(3) * (case.count + 1) + 1).repeat([len(weights), len(near), len(lately)])
    for column in ("suffix_id", "space_id", "module"):
        values = view.column(column, everyone)
        places = locate(values[: case.count], values)
        totals = np.bincount(places[case.count :] + polls, says, 3 * (case.count + 1)).reshape(3, -1)
        voted, signals[f"{column}_near"], signals[f"{column}_recent"] = totals[:, 1:].take(places[: case.count], 1)
        signals[f"{column}_voted"] = (voted - own_votes).round(6)

    # Families of lemmas run in step: the goal is to its premise as a neighbour above is to its own.
    gaps = len(view.theorems) - found.neighbours.take(similar.ranks)
    return signals | {"votes_in_step": tally(similar.premises + gaps, weights, positions)}
