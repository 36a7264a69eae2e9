"""The goals that a ranker learns from: statements, states in the middle of proofs, and what `hammer` has proved."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

import numpy as np
from pydantic import BaseModel

from mallet.arrays import Array
from mallet.errors import MalletError
from mallet.lean.toolchain import components_of, read_each
from mallet.select.learned import FoundProof
from mallet.select.library import Library
from mallet.select.scope import NO_ROWS, View
from mallet.select.selector import Question

SUBGOALS_PER_PROOF = 2


class Subgoal(BaseModel):
    """As in `MalletTools/Dataset/Subgoals.lean`."""

    features: list[int]
    premises: list[int]


class _Proof(BaseModel):
    name: str
    subgoals: list[Subgoal]


#: Each with the row of its theorem.
Subgoals = list[tuple[int, Subgoal]]


def read_subgoals(library: Library, theorems: Mapping[str, Sequence[int]]) -> dict[str, Subgoals]:
    """Takes rows by module."""

    def read(modules: Sequence[str]) -> Iterator[tuple[str, Subgoals]]:
        rows = {library.catalog.names[row]: (module, row) for module in modules for row in theorems[module]}
        found: dict[str, Subgoals] = {module: [] for module in modules}
        for line in library.toolchain.run("subgoals", modules=modules, theorems=list(rows), count=SUBGOALS_PER_PROOF):
            proof = _Proof.model_validate_json(line)
            module, row = rows[proof.name]
            found[module] += [(row, subgoal) for subgoal in proof.subgoals]
        yield from found.items()

    subgoals = {}
    # Modules that cannot be imported together are mostly siblings, which sorting keeps in one half.
    for module, outcome in read_each(read, sorted(module for module in theorems if theorems[module])):
        if isinstance(outcome, MalletError):
            raise outcome
        subgoals[module] = outcome
    return subgoals


def _cited(view: View, keys: Sequence[int]) -> Array:
    positions = view.positions_of(view.catalog.numbering.known(np.array(keys, np.int64)))
    visible: Array = positions[positions >= 0]
    return visible


def _asked(view: View, features: Sequence[int], keys: Sequence[int]) -> Question:
    return Question(view, np.array(features, np.int32), truth=_cited(view, keys))


def in_place(library: Library, module: str, subgoals: Subgoals) -> Iterator[Question]:
    """Each with what preceded its theorem."""
    for row, subgoal in subgoals:
        view = View(library.scope_of(module), library.above(module, library.catalog["first_line"][row]))
        yield _asked(view, subgoal.features, subgoal.premises)


def as_a_user(library: Library, module: str, subgoals: Subgoals) -> Iterator[Question]:
    """A user imports far more than a goal needs: here, all that does not rest on `module`. Two goals in three have
    nothing above them in their file, and are left out if they need something from there."""
    others: dict[str, None] = {}
    for header in library.headers:
        if header.module != module and all(other in others for other in header.imports):
            others[header.module] = None
    scope, own = library.scope(others), set(library.catalog["key"][library.modules[module]].tolist())
    for number, (row, subgoal) in enumerate(subgoals):
        above = library.above(module, library.catalog["first_line"][row]) if number % 3 == 2 else NO_ROWS
        if number % 3 == 2 or own.isdisjoint(subgoal.premises):
            yield _asked(View(scope, above), subgoal.features, subgoal.premises)


def of_learned(library: Library, proofs: Sequence[FoundProof]) -> Iterator[Question]:
    """Leaves out the proofs inside a theorem that is held out, and those whose imports are not in the library."""
    by_path = {"/" + "/".join(components_of(module)) + ".lean": module for module in library.modules}
    catalog = library.catalog
    for file, group in groupby(proofs, lambda proof: proof.place.file):
        own = list(group)
        module = by_path.get(max((path for path in by_path if file.endswith(path)), key=len, default=""))
        if not library.imports.keys() >= set(own[0].imports):
            continue
        scope = library.scope(other for other in own[0].imports if other != module)
        held_out = np.setdiff1d(library.theorems(module), library.bucket(module, "train")) if module else NO_ROWS
        for proof in own:
            line = proof.place.line
            if not ((catalog["first_line"][held_out] <= line) & (line <= catalog["last_line"][held_out])).any():
                yield _asked(View(scope, library.above(module, line) if module else NO_ROWS), proof.goal, proof.keys)
