"""What a candidate is, and where the goal stands."""

import numpy as np

from mallet.arrays import tally
from mallet.index.facts import FEATURE_COUNT, Kind, Zone
from mallet.select.goal import TARGET
from mallet.select.signals.common import Case, Signals, scored, share
from mallet.select.signals.overlap import IS_NEEDED_TO_MATCH

# The `distance` of a theorem that is not in the open file.
FAR = 10_000
# Tuned: how many of the last theorems tell what the file is about, and what its last imports are about.
LATEST = 24
LATEST_IMPORTED = 512


def of_candidates(case: Case) -> Signals:
    view, goal, positions, catalog = case.view, case.goal, case.found.positions, case.view.catalog
    signals = scored("cosine", goal.cosine.take(positions)) | scored("coverage", goal.coverage.take(positions))
    signals["distance"] = np.where(positions >= view.first_local, len(view.theorems) - positions, FAR)
    signals["space_in_goal"] = goal.marks(catalog["space"].take(case.rows) % FEATURE_COUNT)
    signals["proof_size"] = catalog.premises.lengths(case.rows)
    for column in ("is_simp", "is_law", "is_trivial", "is_private", "is_written", "hypotheses", "variables"):
        signals[column] = catalog[column].take(case.rows)
    return signals


def of_place(case: Case) -> Signals:
    """In a new file, or in the middle of a proof, the last theorems and the hypotheses say less about the target."""
    view, goal, positions = case.view, case.goal, case.found.positions
    nearest, imported = goal.cosine.take(goal.nearest[:1]).sum() + 1e-6, len(view.scope.theorems)
    of_goal = {
        "file_size": len(view.local_theorems),
        "latest_nearness": goal.cosine[view.first_local :][-LATEST:].sum() / nearest,
        "import_nearness": goal.cosine[:imported][-LATEST_IMPORTED:].sum() / nearest,
        "nearest": nearest,
        "goal_mass": goal.mass,
        "aimed_share": goal.weights @ goal.is_aimed / goal.mass,
    }
    signals = dict(zip(of_goal, np.array(list(of_goal.values()))[:, None].repeat(case.count, 1), strict=True))
    signals["age"] = np.maximum(imported - positions, 0)
    # A module that no other has used was imported for this file's sake.
    signals["module_uses"] = view.scope.module_uses.take(positions, mode="clip")
    signals["far_uses"] = view.scope.far_uses.take(positions, mode="clip")

    # A lemma is about its rarest symbol.
    symbols = (case.kinds == Kind.SYMBOL).nonzero()[0]
    signals["rarest_absent"], signals["rarest_shared"] = rarest = np.zeros((2, case.count))
    cells = case.owners.take(symbols) + case.count * np.sign(case.marks.take(symbols))
    np.maximum.at(rarest.ravel(), cells, case.weights.take(symbols))
    left = ((case.zones & Zone.LEFT > 0) & IS_NEEDED_TO_MATCH.take(case.kinds)).nonzero()[0]
    outside, inside = case.table(np.sign(case.marks & TARGET), 2, left)
    signals["LEFT_in_target"] = share(inside, inside + outside)
    spaces = view.catalog["space_id"]
    last = view.local_theorems[::-1][:LATEST]
    signals["space_of_file"] = tally(spaces.take(last), 1 / (np.arange(len(last)) + 1), spaces.take(case.rows))
    return signals
