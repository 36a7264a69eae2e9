"""A contender is what a benchmark measures: `hammer` with a selector and options, or a plain tactic."""

import json
from collections.abc import Sequence
from contextlib import suppress
from itertools import product
from pathlib import Path

from pydantic import BaseModel, JsonValue

from mallet.errors import MalletError
from mallet.service.engine.models import MAX_MODELS


class Contender(BaseModel):
    """As in `MalletTools/Bench/Trial.lean`."""

    label: str
    tactic: str | None = None
    selector: str = ""
    settings: dict[str, JsonValue] = {}
    seed: int | None = None
    #: If there is one, its searches are logged for training, and stray from the model's order by this seed.
    practice: int | None = None
    #: If there is one, its goal is from the middle of the proof, and this says which.
    midway: int | None = None
    #: If not, it only tries which steps go the way of the real proof.
    searches: bool = True
    #: Whether its proofs are stored, as those of a call of `hammer` are.
    learns: bool = False

    @property
    def knows_the_proof(self) -> bool:
        return self.selector in ("truth", "naive-truth")


def _read_value(text: str) -> JsonValue:
    with suppress(ValueError):
        value: JsonValue = json.loads(text)
        return value
    return text


def read_sweep(assignments: Sequence[str]) -> dict[str, list[JsonValue]]:
    """The values to try for each option, from `NAME=VALUE,VALUE…`."""
    sweep: dict[str, list[JsonValue]] = {}
    for assignment in assignments:
        name, _, values = (part.strip() for part in assignment.partition("="))
        if not name or not values:
            raise MalletError(f"Write --set {assignment} as NAME=VALUE, or as NAME=VALUE,VALUE for a sweep.")
        if name == "timeout":
            raise MalletError("Give the time limit as --seconds.")
        sweep.setdefault(name, []).extend(_read_value(value.strip()) for value in values.split(","))
    return sweep


def hammers(selectors: Sequence[str], sweep: dict[str, list[JsonValue]], seed: int | None) -> list[Contender]:
    """A contender for each combination of a selector and options."""
    # The engine would keep unloading models, and the shipped ranker stands in for a model that is loading.
    if len(set(selectors)) > MAX_MODELS:
        raise MalletError(f"Give at most {MAX_MODELS} selectors at once. Run the others next, with the same --out.")
    contenders = []
    for selector, *values in product(selectors, *sweep.values()):
        assert isinstance(selector, str)
        settings = dict(zip(sweep, values, strict=True))
        words = ["hammer", *(f"({name} := {json.dumps(settings[name])})" for name in sorted(settings))]
        words += [f"with {selector}"] * (selector != "shipped") + [f"at seed {seed}"] * (seed is not None)
        model = "" if selector == "shipped" else str(Path(selector).resolve()) if Path(selector).exists() else selector
        contenders.append(Contender(label=" ".join(words), selector=model, settings=settings, seed=seed))
    return contenders
