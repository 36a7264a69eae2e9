"""A second round of candidates. A proof's first step brings symbols that its goal has not. So the likeliest
candidates of the first round, its leaders, point to premises that the goal alone does not."""

from dataclasses import dataclass, replace

import numpy as np

from mallet.arrays import Array, distinct, locate, tally, top
from mallet.index.facts import ID_SHIFT, Kind, kinds_of, zones_of
from mallet.select.candidates import Candidates
from mallet.select.goal import Goal
from mallet.select.scope import View

# Tuned: how many candidates lead, how many stay from the first round, and how many each source adds.
LEADERS = 32
STAYING = 208
REACHED = 96
UNFOLDED = 32
ALIKE = 32
# Tuned: how many of the leaders' features are looked up, and the chance that a proof meets an implied one.
BROUGHT = 256
IMPLIED_CHANCE = 0.2


@dataclass(frozen=True)
class Leads:
    #: The candidates of the first round, and the chance that the proof uses each.
    scouted: Array
    scouted_chances: Array
    #: The likeliest of those.
    leaders: Array
    chances: Array
    #: The features of the leaders, end to end, each with its zones and its leader's chance.
    features: Array
    zones: Array
    says: Array
    #: For each of the view's theorems, how much of it the goal and the leaders cover.
    reach: Array

    def chance_of(self, positions: Array) -> Array:
        """Zero for all but the leaders."""
        chances: Array = np.append(self.chances, 0).take(locate(self.leaders, positions))
        return chances

    def kinship(self, view: View, column: str, positions: Array) -> Array:
        """For each of `positions`, the total chance of the other leaders that have its value in `column`."""
        alike = tally(view.column(column, self.leaders), self.chances, view.column(column, positions))
        others: Array = (alike - self.chance_of(positions)).round(6).clip(0)
        return others


def _reach(goal: Goal, features: Array, says: Array) -> Array:
    brought = distinct(np.concatenate([features, goal.implied]))
    brought = brought[locate(goal.features, brought) < 0]
    chances = tally(features, says, brought) + IMPLIED_CHANCE * (locate(goal.implied, brought) >= 0)
    likeliest = top(chances, BROUGHT)
    return goal.coverage_with(brought.take(likeliest), np.sqrt(chances.take(likeliest).clip(max=1)))


def follow_leads(view: View, goal: Goal, found: Candidates, chances: Array) -> tuple[Candidates, Leads]:
    """Takes the chance of each of the candidates `found`, and gives those of the second round."""
    best = top(chances, STAYING)
    leaders, strength = found.positions.take(best[:LEADERS]), chances.take(best[:LEADERS])
    entries, owners = view.catalog.features.take(view.theorems.take(leaders))
    stated = kinds_of(entries) != Kind.ASSUMED_CLASS
    features, zones, says = entries[stated] >> ID_SHIFT, zones_of(entries[stated]), strength.take(owners[stated])
    leads = Leads(found.positions, chances, leaders, strength, features, zones, says, _reach(goal, features, says))

    reached = top(leads.reach, 16 * REACHED)
    reach = leads.reach.take(reached)
    kinships = (leads.kinship(view, column, reached) for column in ("suffix_id", "module"))
    sources = [
        found.positions.take(best),
        reached[:REACHED],
        reached.take(top(reach * np.log1p(view.library_uses(reached)), REACHED)),
        *(reached.take(top(reach * np.sqrt(kinship), ALIKE)) for kinship in kinships),
        top(goal.unfolded, UNFOLDED),
    ]
    return replace(found, positions=view.citable(distinct(np.concatenate(sources)))), leads
