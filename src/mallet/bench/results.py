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
Traits = dict[str, float]


class Conditions(BaseModel):
    """What all the trials of one folder have in common."""

    format: Literal["mallet-bench"] = "mallet-bench"
    version: Literal[1] = 1
    seconds: int
    states: bool
    #: A state may also be the first of its proof.
    anywhere: bool = False
    imports: list[str]


class Tally(BaseModel, alias_generator=to_camel, populate_by_name=True):
    """How a rule did in one search, as in `Mallet/Search/Lessons.lean`."""

    millis: float
    moves: int
    expected: float
    wins: int
    is_in_proof: bool


class Verdict(BaseModel):
    won: bool
    #: How much that says, from zero to one.
    weight: float


class Item(BaseModel, alias_generator=to_camel, populate_by_name=True):
    """A work item that ran: a move, or the asking of a rule for its moves."""

    goal: int
    key: str
    traits: Traits
    may_close: bool
    may_open: bool
    closed: bool
    #: What became of the goals or the proposals that it gave, if it gave any.
    verdict: Verdict | None
    #: By the clock; and in heartbeats, its own and those of what it gave.
    millis: float
    work: float
    later: float


class Review(BaseModel):
    """A judgement of a goal's promise."""

    goal: int
    traits: Traits
    verdict: Verdict


class Choice(BaseModel):
    """A step that was tried at a goal of a known proof, with the goals that it was the first to leave."""

    traits: Traits
    goals: list[Traits]
    taken: bool
    #: How many steps it stands for.
    weight: int


class Fork(BaseModel):
    goal: Traits
    choices: list[Choice]


class SearchLog(BaseModel):
    """As in `MalletTools/Bench/Log.lean`."""

    goals: list[Traits]
    items: list[Item]
    reviews: list[Review]
    forks: list[Fork]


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
    #: By the ids of `hammer`'s rules.
    rules: dict[str, Tally] = {}
    #: Kept only for `mallet train schedule`.
    log: SearchLog | None = None


def _read(path: Path) -> Trial:
    with reading(path, "a trial of version 1", "Delete it, and it is run again."):
        return Trial.model_validate(json.loads(path.read_bytes()))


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
        return _read(path) if (path := self._path(theorem.module, theorem.name, contender)).exists() else None

    def everything(self) -> list[Trial]:
        return list(map(_read, sorted(self.folder.glob("trials/*.json"))))
