"""The few hundred theorems that are worth ranking, and the votes of earlier proofs for them."""

from dataclasses import dataclass

import numpy as np

from mallet.arrays import Array, distinct, locate, top
from mallet.select.goal import Goal
from mallet.select.namesakes import name_likeness
from mallet.select.scope import View

# Tuned: how many candidates each source gives.
NEIGHBOURS = 256
CROWD_VOTED = 128
NEAREST = 96
BEST_COVERED = 160
MOST_VOTED = 224
LATEST = 40
LATELY_USED = 96
POPULAR = 96
WITH_SIBLINGS = 24
POLLED = 128
OF_A_POLL = 64


@dataclass(frozen=True)
class Votes:
    """Premises that earlier proofs used. Each vote has its voter's rank."""

    premises: Array
    ranks: Array

    def winners(self, weights: Array, count: int) -> Array:
        premises = distinct(self.premises)
        return premises.take(top(np.bincount(locate(premises, self.premises), weights, len(premises)), count))


@dataclass(frozen=True)
class Poll:
    """The theorems that are most like the goal by some measure, the say that each has, and their proofs' votes."""

    #: For each of the view's theorems.
    likeness: Array
    voters: Array
    strength: Array
    votes: Votes

    @classmethod
    def of(cls, view: View, likeness: Array, voters: Array, strength: Array) -> "Poll":
        return cls(likeness, voters, strength / (strength.sum() + 1e-12), Votes(*view.premises(voters)))

    def winners(self, count: int) -> Array:
        return self.votes.winners(self.strength.take(self.votes.ranks), count)


@dataclass(frozen=True)
class Candidates:
    #: Ascending positions in the view.
    positions: Array
    #: The theorems most like the goal, nearest first, and their votes.
    neighbours: Array
    similar: Votes
    #: The votes of a wider set of neighbours: the goal's `nearest`.
    crowd: Votes
    #: The votes of the open file's proofs, latest first.
    recent: Votes
    #: Further polls, by name.
    polls: dict[str, Poll]

    def count(self, votes: Votes, *weights: Array) -> Array:
        """For each way to weigh the votes, the total of each candidate."""
        places = locate(self.positions, votes.premises) + np.intp(1)
        return np.array([np.bincount(places, own, len(self.positions) + 1)[1:] for own in weights])


def _polls(view: View, goal: Goal) -> dict[str, Poll]:
    named = name_likeness(view, goal)
    aiming, namesakes = top(goal.aim, POLLED), top(named, 4 * POLLED)
    fit = named.take(namesakes) ** 4 * (goal.cosine.take(namesakes) + 0.02)
    fitting, fading = top(fit, POLLED), 1 / (np.arange(POLLED) + 8)
    return {
        "aimed": Poll.of(view, goal.aim, aiming, goal.aim.take(aiming) ** 2 * fading[: len(aiming)]),
        "named": Poll.of(view, named, namesakes.take(fitting), fit.take(fitting) * fading[: len(fitting)]),
    }


def find_candidates(view: View, goal: Goal, others: Array, with_polls: bool) -> Candidates:
    neighbours, crowd = goal.nearest[:NEIGHBOURS], Votes(*view.premises(goal.nearest))
    latest = np.arange(len(view.theorems) - 1, view.first_local - 1, -1)
    near = crowd.ranks.searchsorted(NEIGHBOURS)
    similar, recent = Votes(crowd.premises[:near], crowd.ranks[:near]), Votes(*view.premises(latest))
    voted = similar.winners(goal.cosine.take(neighbours).take(similar.ranks) ** 2 / (similar.ranks + 10), MOST_VOTED)
    covered = top(goal.coverage, 16 * BEST_COVERED)
    polls = _polls(view, goal) if with_polls else {}
    sources = [
        others,
        neighbours[:NEAREST],
        covered[:BEST_COVERED],
        covered.take(top(goal.coverage.take(covered) * np.log1p(view.library_uses(covered)), POPULAR)),
        voted,
        crowd.winners(goal.coverage.take(crowd.premises) + 0.01, CROWD_VOTED),
        # Lemmas come in families, and stand side by side.
        (voted[:WITH_SIBLINGS, None] + [-2, -1, 1, 2]).ravel().clip(0, len(view.theorems) - 1),
        latest[:LATEST],
        recent.winners(1 / (recent.ranks + 10), LATELY_USED),
        *(part for poll in polls.values() for part in (poll.voters[:OF_A_POLL], poll.winners(OF_A_POLL))),
    ]
    return Candidates(view.citable(distinct(np.concatenate(sources))), neighbours, similar, crowd, recent, polls)
