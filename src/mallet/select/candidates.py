"""The few hundred theorems that are worth ranking, and the votes of earlier proofs for them."""

from dataclasses import dataclass

import numpy as np

from mallet.arrays import Array, top
from mallet.select.goal import Goal
from mallet.select.scope import View

# Tuned: how many candidates each source gives.
NEIGHBOURS = 256
NEAREST = 96
BEST_COVERED = 128
MOST_VOTED = 192
LATEST = 40
LATELY_USED = 96


@dataclass(frozen=True)
class Ballot:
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
    similar: Ballot
    #: The votes of the open file's proofs, latest first.
    recent: Ballot


def find_candidates(view: View, goal: Goal) -> Candidates:
    neighbours = top(goal.cosine, NEIGHBOURS)
    latest = np.arange(len(view.theorems) - 1, view.first_local - 1, -1)
    similar, recent = Ballot(*view.premises(neighbours)), Ballot(*view.premises(latest))
    sources = [
        neighbours[:NEAREST],
        top(goal.coverage, BEST_COVERED),
        similar.winners(goal.cosine[neighbours][similar.ranks] ** 2 / (similar.ranks + 10), MOST_VOTED),
        latest[:LATEST],
        recent.winners(1 / (recent.ranks + 10), LATELY_USED),
    ]
    return Candidates(view.citable(np.unique(np.concatenate(sources))), neighbours, similar, recent)
