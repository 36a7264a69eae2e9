"""A benchmark's folder. Each trial has a file, so that any worker can store one the moment that it ends."""

import hashlib
import json
from pathlib import Path
from typing import Literal

from pydantic import BaseModel
from pydantic.alias_generators import to_camel

from mallet.bench.theorems import Theorem
from mallet.cache import write_atomically
from mallet.errors import MalletError, reading

Cause = Literal["translation", "no proof", "replay", "time", "crash"]


class Conditions(BaseModel):
    """What all the trials of one folder have in common."""

    format: Literal["mallet-bench"] = "mallet-bench"
    version: Literal[1] = 1
    seconds: int
    states: bool
    #: A state may also be the first of its proof.
    anywhere: bool = False
    imports: list[str]


class Attempt(BaseModel):
    """A work item of a search, as in `MalletTools/Bench/Trial.lean`."""

    rule: str
    #: In log-odds.
    prior: float
    features: dict[str, float]
    millis: float
    #: Whether it proved its goal. Unknown if nothing did, or if the goals that it left were hardly tried.
    won: bool | None


class Trial(BaseModel, alias_generator=to_camel, populate_by_name=True):
    version: Literal[1] = 1
    name: str
    module: str
    contender: str
    #: `no goal` is no failure: the theorem is an axiom, or its proof has no middle.
    outcome: Cause | Literal["proved", "no goal"]
    millis: int
    script: str | None = None
    replay_millis: int | None = None
    detail: str = ""
    #: The build that ran the trial, as `builds.py` names it. Empty for Mallet 0.1.0.
    build: str = ""
    goal: str = ""
    line: int = 0
    #: The size of the theorem's real proof.
    proof_lines: int = 0
    premises: int = 0
    #: Kept only for `mallet train schedule`.
    attempts: list[Attempt] = []


class Results:
    def __init__(self, folder: Path, conditions: Conditions) -> None:
        """Resumes the run in `folder`, if there is one."""
        self.folder, self.conditions = folder.absolute(), conditions
        manifest = folder / "manifest.json"
        if not (folder.exists() and any(folder.iterdir())):
            write_atomically(manifest, conditions.model_dump_json(indent=1).encode())
        with reading(manifest, "that of a Mallet benchmark of version 1", "Give an empty folder as --out."):
            stored = Conditions.model_validate(json.loads(manifest.read_bytes()))
        for name, value in stored:
            if value != getattr(conditions, name):
                raise MalletError(f"{folder} was run with {name} {value}. Resume it so, or give another --out.")

    def _path(self, module: str, name: str, contender: str) -> Path:
        key = hashlib.sha256(json.dumps([module, name, contender]).encode()).hexdigest()[:32]
        return self.folder / "trials" / f"{key}.json"

    def store(self, trial: Trial) -> None:
        write_atomically(self._path(trial.module, trial.name, trial.contender), trial.model_dump_json().encode())

    def find(self, theorem: Theorem, contender: str) -> Trial | None:
        if not (path := self._path(theorem.module, theorem.name, contender)).exists():
            return None
        with reading(path, "a trial of version 1", "Delete it, and it is run again."):
            return Trial.model_validate(json.loads(path.read_bytes()))
