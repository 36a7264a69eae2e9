"""The proofs that `hammer` has found, kept so that they vote like a library's own."""

import json
import secrets
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from mallet.cache import write_atomically
from mallet.errors import MalletError, reason_of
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
#: What reading a damaged store can raise. SQLite's own messages may quote bytes that are not text.
DAMAGE = (sqlite3.DatabaseError, ValueError, TypeError, MemoryError)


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


def _insert(database: sqlite3.Connection, proof: FoundProof, number: int | None = None) -> None:
    place = proof.place
    database.execute("replace into files values (?, ?)", (place.file, json.dumps(proof.imports)))
    database.execute(
        "replace into proofs values (?, ?, ?, ?, ?, ?)",
        (number, place.file, place.line, *map(json.dumps, (proof.goal, proof.premises, proof.keys))),
    )


def _proof_of(file: bytes, line: int, imports: bytes, goal: bytes, premises: bytes, keys: bytes) -> FoundProof:
    lists = {"imports": imports, "goal": goal, "premises": premises, "keys": keys}
    place = {"file": file, "module": "", "line": line}
    return FoundProof.model_validate({"place": place} | {name: json.loads(text) for name, text in lists.items()})


@dataclass
class Survey:
    #: By id. Their modules are not stored.
    whole: dict[int, FoundProof] = field(default_factory=dict)
    #: What is wrong with the rest.
    faults: list[str] = field(default_factory=list)

    def read(self, database: sqlite3.Connection) -> None:
        """Keeps what it has read if it raises. An index may be damaged while the tables are whole, so it uses none."""
        # The first `add` may have been cut short before it made the tables.
        if not database.execute("select count(*) from sqlite_master").fetchone()[0]:
            return
        imports = dict(database.execute("select file, imports from files not indexed"))
        query = "select id, file, line, goal, premises, keys from proofs not indexed"
        for number, file, line, *lists in database.execute(query):
            try:
                self.whole[int(number)] = _proof_of(file, line, imports.get(file, b""), *lists)
            except DAMAGE:
                self.faults.append(f"proof {number} cannot be read")
        verdicts = [verdict.decode(errors="replace") for (verdict,) in database.execute("pragma integrity_check")]
        self.faults += [verdict for verdict in verdicts if verdict != "ok"]


class LearnedProofs:
    def __init__(self, cache: Path) -> None:
        self.path = cache / "learned-1.sqlite"

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self.path)) as database, database:
            # Otherwise one row that is not UTF-8 would end a query.
            database.text_factory = bytes
            yield database

    def _rows(self, query: str, parameters: Sequence[object] | dict[str, object]) -> Iterator[tuple[Any, ...]]:
        """As many as can be read."""
        if self.path.exists():
            with suppress(*DAMAGE), self._database() as database:
                yield from database.execute(query, parameters)

    def add(self, proof: FoundProof) -> None:
        try:
            with self._database() as database:
                database.executescript(SCHEMA)
                _insert(database, proof)
        except DAMAGE as error:
            raise MalletError(f"Cannot add to {self.path} ({reason_of(error)}). Run `mallet doctor`.") from error

    def before(self, place: Place) -> list[int]:
        """The ids of the proofs that are neither further down this file nor in a file that imports it."""
        query = """
            select id from proofs where (file != :file or line < :line) and typeof(id) = 'integer'
            and file not in (select file from files where instr(imports, :module))
            order by id desc limit :limit"""
        given = place.model_dump() | {"module": json.dumps(place.module), "limit": MAX_VOTERS}
        return sorted(number for (number,) in self._rows(query, given))

    def facts(self, ids: Sequence[int]) -> dict[int, Fact]:
        """The proofs as private theorems, which vote and cannot be cited. A damaged one is left out."""
        query = "select id, goal, keys from proofs where id in (select value from json_each(?))"
        found = {}
        for number, goal, keys in self._rows(query, [json.dumps(ids)]) if ids else ():
            with suppress(*DAMAGE):
                found[number] = Fact.of_theorem("", json.loads(goal), json.loads(keys), private=True)
        return found

    def survey(self) -> Survey:
        """Reads every proof, and checks the file that holds them."""
        survey = Survey()
        if not self.path.exists():
            return survey
        try:
            with self._database() as database:
                survey.read(database)
        except DAMAGE as error:
            # These say nothing against the file.
            if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_CANTOPEN", "SQLITE_IOERR")):
                raise MalletError(
                    f"Cannot read {self.path} ({error}). Check its permissions, and try again."
                ) from error
            survey.faults.append(reason_of(error))
        return survey

    def everything(self) -> list[FoundProof]:
        """By file."""
        if (survey := self.survey()).faults:
            raise MalletError(f"{self.path} is damaged ({survey.faults[0]}). Run `mallet doctor`.")
        return sorted(survey.whole.values(), key=lambda proof: proof.place.file)

    def rebuild(self, proofs: dict[int, FoundProof]) -> Path:
        """Makes a new store of `proofs`. Returns where the old one is kept."""
        kept = self.path.with_name(f"{self.path.name}.damaged-{secrets.token_hex(4)}")
        shutil.copy(self.path, kept)
        with closing(sqlite3.connect(":memory:")) as database:
            with database:
                database.executescript(SCHEMA)
                for number, proof in proofs.items():
                    _insert(database, proof, number)
            write_atomically(self.path, database.serialize())
        return kept
