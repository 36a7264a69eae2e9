"""The few hundred theorems that are worth ranking, and the votes of earlier proofs for them."""

from dataclasses import dataclass

import numpy as np

from mallet.arrays import Array, top
from mallet.select.goal import Goal
from mallet.select.scope import NO_ROWS, View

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


@dataclass(frozen=True)
class Votes:
    """Premises that earlier proofs used. Each vote has its voter's rank."""

    premises: Array
    ranks: Array

    def winners(self, weights: Array, count: int) -> Array:
        premises, votes = np.unique(self.premises, return_inverse=True)
        return premises[top(np.bincount(votes, weights, len(premises)), count)]


@dataclass(frozen=True)
class Candidates:
    #: Ascending positions in the view.
    positions: Array
    #: The theorems most like the goal, nearest first, and their votes.
    neighbours: Array
    similar: Votes
    #: A wider set of neighbours, the crowd, and its votes.
    crowd_members: Array
    crowd: Votes
    #: The votes of the open file's proofs, latest first.
    recent: Votes


def find_candidates(view: View, goal: Goal, others: Array = NO_ROWS) -> Candidates:
    members = goal.nearest
    neighbours, crowd = members[:NEIGHBOURS], Votes(*view.premises(members))
    latest = np.arange(len(view.theorems) - 1, view.first_local - 1, -1)
    near = np.searchsorted(crowd.ranks, NEIGHBOURS)
    similar, recent = Votes(crowd.premises[:near], crowd.ranks[:near]), Votes(*view.premises(latest))
    voted = similar.winners(goal.cosine[neighbours][similar.ranks] ** 2 / (similar.ranks + 10), MOST_VOTED)
    covered = top(goal.coverage, 16 * BEST_COVERED)
    sources = [
        others,
        neighbours[:NEAREST],
        covered[:BEST_COVERED],
        covered[top(goal.coverage[covered] * np.log1p(view.library_uses(covered)), POPULAR)],
        voted,
        crowd.winners(goal.coverage[crowd.premises] + 0.01, CROWD_VOTED),
        # Lemmas come in families, and stand side by side.
        (voted[:WITH_SIBLINGS, None] + [-2, -1, 1, 2]).ravel().clip(0, len(view.theorems) - 1),
        latest[:LATEST],
        recent.winners(1 / (recent.ranks + 10), LATELY_USED),
    ]
    return Candidates(view.citable(np.unique(np.concatenate(sources))), neighbours, similar, members, crowd, recent)
