"""Fits the blind network: what comes of a kind of move at a goal that has resisted, whatever that goal is."""

import re

from mallet.train.weights import Example, Lessons, Weights, known_traits

#: A move's kind and its place among its rule's moves; how sure the selector and the policy are; what has failed here;
#: how that kind has done in this search.
SEEN = re.compile(
    r"bias|(move|ask|rule) .*|is a (step|closer)|asks|rank|round|width|premise score|found|aptness of the step"
    r"|closed a sibling|\S+ (failed|again)|kin failed here|its \w+|simp [a-z ]+"
)
# Tuned: the trait of 30 ms of work at a goal. Before that, any tactic gets the credit for the easy goals.
RESISTED = 0.7


def fit_blind(lessons: Lessons, earlier: Weights, afresh: bool, seed: int) -> Weights:
    def is_lesson(each: Example) -> bool:
        return "goal" not in each.traits and each.traits.get("work here", 0) >= RESISTED

    late = [[list(filter(is_lesson, search)) for search in source] for source in lessons]
    return earlier.fitted(late, set(filter(SEEN.fullmatch, known_traits(late))), afresh, seed)
