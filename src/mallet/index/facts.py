"""A table of declarations, as `Mallet/Premise/Fact.lean` describes them."""

import io
import json
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import chain
from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field
from pydantic.alias_generators import to_camel

from mallet.arrays import Array, Ragged

# A feature entry is `id << 8 | kind << 5 | zones`. A constant's id is its key modulo FEATURE_COUNT.
FEATURE_COUNT = 1 << 21
ID_SHIFT = 8
KIND_SHIFT = 5
WORD_COUNT = 1 << 16
WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W_]")

Entry = Annotated[int, Field(ge=0, lt=FEATURE_COUNT << ID_SHIFT)]
Key = Annotated[int, Field(ge=0, lt=1 << 52)]
Text = Annotated[str, Field(max_length=1 << 20)]
Count = Annotated[int, Field(ge=0, lt=1 << 31)]


class Kind(IntEnum):
    SYMBOL = 0
    PAIR = 1
    SHAPE = 2
    SKELETON = 3
    ASSUMED_CLASS = 4
    PLACE = 5
    FORM = 6


class Zone(IntEnum):
    HYPOTHESIS = 1
    LEFT = 2
    RIGHT = 4
    BINDER = 8
    CONCLUSION = 16


def kinds_of(entries: Array) -> Array:
    return (entries >> KIND_SHIFT) & 7


def zones_of(entries: Array) -> Array:
    return entries & ((1 << KIND_SHIFT) - 1)


def words_of(name: str) -> list[int]:
    """Hashes of the words in a name's last component: `mul`, `le` and `iff` in `Nat.mul_le_iff`."""
    words = WORD.findall(name.rpartition(".")[2])
    return sorted({zlib.crc32(word.lower().encode()) % WORD_COUNT for word in words})


class Fact(BaseModel, alias_generator=to_camel):
    name: Text
    key: Key
    suffix: Key
    space: Key
    is_theorem: bool
    is_private: bool
    is_simp: bool
    is_law: bool
    is_trivial: bool
    is_written: bool
    hypotheses: Count
    variables: Count
    first_line: Count
    last_line: Count
    features: list[Entry]
    premises: list[Key]

    @classmethod
    def of_theorem(
        cls, name: str, features: list[int], premises: list[int], key: int = 0, private: bool = False
    ) -> "Fact":
        """A theorem of which nothing else is known."""
        blank = {field.alias: 0 for field in cls.model_fields.values()}
        known = {"name": name, "key": key, "features": features, "premises": premises}
        return cls.model_validate(blank | known | {"isTheorem": True, "isPrivate": private})


COLUMNS = {
    **dict.fromkeys(["key", "suffix", "space"], "<i8"),
    **dict.fromkeys(["hypotheses", "variables", "first_line", "last_line"], "<i4"),
    **dict.fromkeys(["is_theorem", "is_private", "is_simp", "is_law", "is_trivial", "is_written"], "?"),
}
ROW = np.dtype(list(COLUMNS.items()))


@dataclass(frozen=True)
class Facts:
    names: list[str]
    rows: Array
    features: Ragged
    premises: Ragged
    words: Ragged

    @classmethod
    def of(cls, facts: Sequence[Fact]) -> "Facts":
        return cls(
            [fact.name for fact in facts],
            np.array([tuple(getattr(fact, column) for column in COLUMNS) for fact in facts], ROW),
            Ragged.of([fact.features for fact in facts], np.int32),
            Ragged.of([fact.premises for fact in facts], np.int64),
            Ragged.of([words_of(fact.name) for fact in facts], np.int32),
        )

    def each(self) -> list[Fact]:
        parts = zip(self.names, self.rows.tolist(), self.features.lists(), self.premises.lists(), strict=True)
        return [
            Fact.model_construct(
                name=name, features=features, premises=premises, **dict(zip(COLUMNS, row, strict=True))
            )
            for name, row, features, premises in parts
        ]

    def to_bytes(self) -> bytes:
        """Eight arrays in NumPy's own format, end to end. An `.npz` is several times slower to open."""
        names = np.frombuffer(json.dumps(self.names).encode(), np.uint8)
        stream = io.BytesIO()
        ragged = (vars(part).values() for part in (self.features, self.premises, self.words))
        for array in chain((names, self.rows), *ragged):
            np.save(stream, array)
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Facts":
        stream = io.BytesIO(content)
        names, rows, *ragged = (np.load(stream, allow_pickle=False) for _ in range(8))
        return cls(json.loads(names.tobytes()), rows, *map(Ragged, ragged[::2], ragged[1::2]))
