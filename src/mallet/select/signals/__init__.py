"""A signal is a figure that the ranker sees for each candidate. None depends on a particular library."""

from collections.abc import Callable, Collection

import numpy as np

from mallet.arrays import Array
from mallet.errors import MalletError
from mallet.select.leads import Leads
from mallet.select.signals import context, leading, likeness, overlap, votes
from mallet.select.signals.common import Case, Signals

#: Each family of signals, under the name of one of them. A family may read the signals of those before it.
FAMILIES: dict[str, Callable[[Case], Signals]] = {
    "mass": overlap.by_kind,
    "best_side": overlap.by_zone,
    "best_match": overlap.matching,
    "cosine": context.of_candidates,
    "uses": votes.direct,
    "votes_in_step": votes.by_analogy,
    "like_leaders_mean": likeness.of_statements,
    "named_like_leaders_mean": likeness.of_names,
    "residue": likeness.beside_the_nearest,
    "words": likeness.of_words,
    "promise": likeness.second_round,
    "crowd_votes": votes.of_crowd,
    "topic_votes": votes.by_other_measures,
    "aimed_votes": votes.of_polls,
    "file_size": context.of_place,
}
#: The same, for the second round.
LED_FAMILIES: dict[str, Callable[[Case, Leads], Signals]] = {
    "scouted": leading.of_scout,
    "any_gain": leading.of_chains,
}
#: These cost more time than they are worth. Stored rankers still ask for them.
RETIRED = {"like_leaders_mean", "named_like_leaders_mean"}


def compute_signals(case: Case, wanted: Collection[str], leads: Leads | None = None) -> Signals:
    for name, family in FAMILIES.items():
        if name in wanted:
            case.signals |= family(case)
    for name, led in LED_FAMILIES.items():
        if leads and name in wanted:
            case.signals |= led(case, leads)
    return case.signals


def as_columns(signals: Signals, names: list[str]) -> Array:
    if unknown := set(names) - set(signals):
        raise MalletError(f"The ranker needs the signal {min(unknown)}. Make it anew with `mallet train`.")
    return np.concatenate([signals[name] for name in names], dtype=np.float32).reshape(len(names), -1)
