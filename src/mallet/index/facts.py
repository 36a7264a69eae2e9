"""A table of declarations, as `Mallet/Premise/Fact.lean` describes them."""

import re
import struct
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field, TypeAdapter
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
    # A client of Mallet 0.1.0 sends neither of these.
    is_bundled: bool = False
    definitions: list[Key] = []

    @classmethod
    def of_theorem(
        cls, name: str, features: list[int], premises: list[int], key: int = 0, private: bool = False
    ) -> "Fact":
        """A theorem of which nothing else is known."""
        blank = {field.alias: 0 for field in cls.model_fields.values() if field.is_required()}
        known = {"name": name, "key": key, "features": features, "premises": premises}
        return cls.model_validate(blank | known | {"isTheorem": True, "isPrivate": private})


COLUMNS = {
    **dict.fromkeys(["key", "suffix", "space"], "<i8"),
    **dict.fromkeys(["hypotheses", "variables", "first_line", "last_line"], "<i4"),
    **dict.fromkeys(["is_theorem", "is_private", "is_simp", "is_law", "is_trivial", "is_written", "is_bundled"], "?"),
}
ROW = np.dtype(list(COLUMNS.items()))
LISTS = {"features": "<i4", "premises": "<i8", "definitions": "<i8", "words": "<i4"}
#: The stored arrays: the rows, then the values and offsets of each list. Their lengths come first, and the names last.
STORED = [ROW, *(np.dtype(dtype) for values in LISTS.values() for dtype in (values, "<i8"))]
NAMES = TypeAdapter(list[str], config={"cache_strings": False})
LENGTHS = struct.Struct(f"<{len(STORED)}q")


@dataclass(frozen=True)
class Facts:
    names: list[str]
    rows: Array
    features: Ragged
    premises: Ragged
    definitions: Ragged
    words: Ragged

    @classmethod
    def of(cls, facts: Sequence[Fact]) -> "Facts":
        return cls(
            [fact.name for fact in facts],
            np.array([tuple(getattr(fact, column) for column in COLUMNS) for fact in facts], ROW),
            Ragged.of([fact.features for fact in facts], LISTS["features"]),
            Ragged.of([fact.premises for fact in facts], LISTS["premises"]),
            Ragged.of([fact.definitions for fact in facts], LISTS["definitions"]),
            Ragged.of([words_of(fact.name) for fact in facts], LISTS["words"]),
        )

    def each(self) -> list[Fact]:
        fields = {"name": self.names} | {column: self.rows[column].tolist() for column in COLUMNS}
        fields |= {name: getattr(self, name).lists() for name in LISTS if name in Fact.model_fields}
        return [
            Fact.model_construct(**dict(zip(fields, row, strict=True))) for row in zip(*fields.values(), strict=True)
        ]

    def to_bytes(self) -> bytes:
        """NumPy's own formats are ten times slower to open, and a library has thousands of modules."""
        lists = (getattr(self, name) for name in LISTS)
        arrays = [self.rows, *(array for part in lists for array in (part.values, part.offsets))]
        parts = (array.astype(dtype).tobytes() for array, dtype in zip(arrays, STORED, strict=True))
        return b"".join([LENGTHS.pack(*map(len, arrays)), *parts, NAMES.dump_json(self.names)])

    @classmethod
    def from_bytes(cls, content: bytes) -> "Facts":
        arrays, start = [], LENGTHS.size
        for dtype, length in zip(STORED, LENGTHS.unpack_from(content), strict=True):
            arrays.append(array := np.frombuffer(content, dtype, length, start))
            start += array.nbytes
        return cls(NAMES.validate_json(content[start:]), arrays[0], *map(Ragged, arrays[1::2], arrays[2::2]))
