"""The proofs that `hammer` has found, kept so that they vote like a library's own."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from pydantic import BaseModel

from mallet.index.facts import Entry, Fact, Key

# Only the latest proofs vote, so that a query's time is bounded. None is ever deleted.
MAX_VOTERS = 1000
SCHEMA = """
create table if not exists files (file text primary key, imports text not null);
create table if not exists proofs (
    id integer primary key autoincrement, file text not null, line integer not null,
    goal text not null, premises text not null, keys text not null, unique (file, goal)
);
"""


class Place(BaseModel):
    file: str
    module: str
    line: int


class FoundProof(BaseModel):
    place: Place
    imports: list[str]
    goal: list[Entry]
    premises: list[str]
    keys: list[Key]


class LearnedProofs:
    def __init__(self, cache: Path) -> None:
        self.path = cache / "learned-1.sqlite"

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self.path)) as database, database:
            yield database

    def add(self, proof: FoundProof) -> None:
        place = proof.place
        with self._database() as database:
            database.executescript(SCHEMA)
            database.execute("replace into files values (?, ?)", (place.file, json.dumps(proof.imports)))
            database.execute(
                "replace into proofs values (null, ?, ?, ?, ?, ?)",
                (place.file, place.line, *map(json.dumps, (proof.goal, proof.premises, proof.keys))),
            )

    def before(self, place: Place) -> list[int]:
        """The ids of the proofs that are neither further down this file nor in a file that imports it."""
        if not self.path.exists():
            return []
        query = """
            select id from proofs where (file != :file or line < :line)
            and file not in (select file from files where instr(imports, :module))
            order by id desc limit :limit"""
        given = place.model_dump() | {"module": json.dumps(place.module), "limit": MAX_VOTERS}
        with self._database() as database:
            return sorted(number for (number,) in database.execute(query, given))

    def everything(self) -> list[FoundProof]:
        """By file. Their modules are not stored."""
        if not self.path.exists():
            return []
        query = "select file, line, imports, goal, premises, keys from proofs join files using (file) order by file, id"
        with self._database() as database:
            return [
                FoundProof(
                    place=Place(file=file, module="", line=line),
                    **dict(zip(("imports", "goal", "premises", "keys"), map(json.loads, lists), strict=True)),
                )
                for file, line, *lists in database.execute(query)
            ]

    def facts(self, ids: Sequence[int]) -> dict[int, Fact]:
        """The proofs as private theorems, which vote and cannot be cited."""
        if not ids:
            return {}
        query = "select id, goal, keys from proofs where id in (select value from json_each(?))"
        with self._database() as database:
            return {
                number: Fact.of_theorem("", json.loads(goal), json.loads(keys), private=True)
                for number, goal, keys in database.execute(query, [json.dumps(ids)])
            }
