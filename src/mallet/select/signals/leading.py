"""Signals of the second round: how a candidate goes with the leaders of the first."""

import numpy as np

from mallet.arrays import Array, locate, tally
from mallet.index.facts import Kind, Zone
from mallet.select.goal import IMPLIED, TARGET
from mallet.select.leads import IMPLIED_CHANCE, Leads
from mallet.select.signals.common import Case, Signals, scored, share
from mallet.select.signals.overlap import IS_NEEDED_TO_MATCH

ANYWHERE = sum(Zone)
#: The ways in which a candidate can go on from a leader: the leader's zones, and its own that must then match.
CHAINS: dict[str, tuple[int, int]] = {
    "any": (ANYWHERE, ANYWHERE),
    "rewrites": (TARGET, Zone.LEFT),
    "rewrites_back": (TARGET, Zone.RIGHT),
    "discharges": (Zone.HYPOTHESIS, TARGET),
    "consumes": (TARGET, Zone.HYPOTHESIS),
}


def of_scout(case: Case, leads: Leads) -> Signals:
    view, goal, positions = case.view, case.goal, case.found.positions
    chances = np.append(leads.scouted_chances, 0).take(locate(leads.scouted, positions))
    signals = scored("scouted", chances) | {"scouted_total": np.full(case.count, leads.chances.sum())}
    signals |= scored("reach", leads.reach.take(positions)) | scored("unfolded", goal.unfolded.take(positions))
    signals |= {f"{name}_led": leads.kinship(view, name, positions) for name in ("suffix_id", "space_id", "module")}
    signals["leader_above"] = leads.chance_of(positions - 1) * (positions > 0)
    signals["leader_below"] = leads.chance_of(positions + 1)

    # What a leader's proof uses may do as well as the leader, and so may a lemma that rests on it.
    cited, citers = view.premises(leads.leaders)
    signals["cited_by_leaders"] = tally(cited, leads.chances.take(citers), positions)
    cited, citers = view.premises(positions)
    signals["cites_leaders"] = np.bincount(citers, leads.chance_of(cited), case.count)

    words, owners = view.catalog.words.take(case.rows)
    led, leaders = view.catalog.words.take(view.theorems.take(leads.leaders))
    by_others = (tally(led, leads.chances.take(leaders), words) - leads.chance_of(positions).take(owners)).clip(0, 1)
    weights = np.sqrt(view.scope.word_rarity.take(words))
    mass = np.bincount(owners, weights, case.count) + 1
    return signals | {"words_led": np.bincount(owners, weights * np.sqrt(by_others), case.count) / mass}


def of_chains(case: Case, leads: Leads) -> Signals:
    """Whether a candidate could rewrite what a leader leaves, prove what it assumes, or use what it gives."""
    among = IS_NEEDED_TO_MATCH.take(case.kinds).nonzero()[0]
    features, zones, owners, marks = (each.take(among) for each in (case.features, case.zones, case.owners, case.marks))
    weights, own = case.weights.take(among), leads.chance_of(case.found.positions).take(owners)
    in_goal = np.where(marks == IMPLIED, IMPLIED_CHANCE, marks > 0)

    def total(figures: Array) -> Array:
        return np.bincount(owners, weights * figures, case.count)

    signals = Signals()
    for name, (theirs, ours) in CHAINS.items():
        led = tally(leads.features, leads.says * (leads.zones & theirs > 0), features)
        led, counted = (led - own * (zones & theirs > 0)).clip(0, 1), zones & ours > 0
        surprise = -np.log(np.maximum(led, in_goal) + 0.01) * counted
        signals[f"{name}_gain"] = total(np.sqrt(led) * (1 - in_goal) * counted)
        signals[f"{name}_surprise"] = share(total(surprise), total(counted))
        if name == "any":
            signals["symbols_surprise"] = total(surprise * (case.kinds.take(among) == Kind.SYMBOL))
            signals["left_to_it"] = total((in_goal == 1) * (1 - led)) / case.goal.mass
    return signals
